package codex

import (
	"testing"

	"agentd/aca/internal/acatest"
)

func TestRefusals(t *testing.T) {
	acatest.CheckFailures(t, New(), "v0.142.3-refusals", "limit 03:58:59")
	limits := acatest.CheckFailures(t, New(), "refusals-80x24", "limit 03:49:44").Limits
	if len(limits) != 2 || limits[0].UsedPercent != 100 || limits[1].Minutes != 7*24*60 {
		t.Errorf("the limits are %+v", limits)
	}
}
