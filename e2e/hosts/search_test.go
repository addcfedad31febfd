package hosts

import (
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/claudelog"
	"agentd/rpc"
)

func TestSearchAndUsageOnAHost(t *testing.T) {
	t.Parallel()
	far, near := testrig.New(t), testrig.New(t)
	session := claudelog.New(t, far.Home, 1, "/api", 0)
	session.Write(session.Prompt("the needle") + session.Finish("found it"))
	configure(t, near, prefixTo(far, "lab"))

	var hits []rpc.SearchHit
	if near.RunJSON(&hits, "search", "needle", "--host", "lab", "--project", "/api"); len(hits) != 1 || !strings.HasPrefix(hits[0].Agent, "lab/") {
		t.Fatalf("found %+v", hits)
	}
	if log := near.Run("log", hits[0].Agent); !strings.Contains(log, "found it") {
		t.Errorf("the hit's log is %q", log)
	}
	for _, whose := range []string{hits[0].Agent, "--host=lab"} {
		var rows []rpc.UsageRow
		if near.RunJSON(&rows, "usage", whose); len(rows) != 1 || rows[0].Output != 40 {
			t.Errorf("usage %s gave %+v", whose, rows)
		}
	}
}
