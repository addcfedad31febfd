package hosts

import (
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestAHostWhoseShellGreets(t *testing.T) {
	t.Parallel()
	far, near := testrig.New(t), testrig.New(t)
	configure(t, near, strings.Replace(prefixTo(far, "lab"), "[\"env\"", `["sh", "-c", 'printf "Welcome: {lab}\nno new mail"; exec "$@"', "sh", "env"`, 1))
	far.StartFakeWith(rpc.StartParams{Name: "api"}, fake.Faults{}).Send("hello").AwaitReply()
	awaitNames(near, "lab/api")
	if screen := near.Try("peek", "lab/api"); !strings.Contains(screen.Stdout, "hello") {
		t.Errorf("peek: %+v", screen)
	}
}
