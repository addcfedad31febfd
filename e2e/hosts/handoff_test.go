package hosts

import (
	"fmt"
	"testing"
	"time"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestATimeAndAHandoffOnAnotherMachine(t *testing.T) {
	t.Parallel()
	zone, err := time.LoadLocation("Asia/Kathmandu")
	if err != nil {
		t.Skip("SKIPPED:", err)
	}
	far, near := testrig.New(t), testrig.New(t)
	far.Env["TZ"] = "America/New_York"
	far.WriteFile(far.AgentdHome+"/config.toml", fmt.Sprintf("[agents.other]\nkind = 'practice'\ncommand = %q\nargs = ['practice']\n", far.Binary))
	configure(t, near, prefixTo(far, "lab"))
	old := far.StartFakeWith(rpc.StartParams{Name: "api"}, fake.Faults{})
	awaitNames(near, "lab/api")

	near.Env["TZ"] = zone.String()
	want := time.Now().Add(3 * time.Hour).Truncate(time.Minute).In(zone)
	var sent rpc.Message
	if near.RunJSON(&sent, "send", "lab/api", "later", "--at", want.Format("15:04")); !sent.At.Equal(want) {
		t.Errorf("it is held until %v, want %v", sent.At, want)
	}
	var next rpc.Agent
	if near.RunJSON(&next, "handoff", "lab/api", "--to", "other"); next.Name != "lab/api-other" || next.StartedBy != "lab/"+old.ID || next.Queued != 1 {
		t.Errorf("the new agent is %+v", next)
	}
}
