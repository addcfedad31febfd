package claude

import (
	"testing"

	"agentd/aca/internal/acatest"
)

func TestRefusals(t *testing.T) {
	acatest.CheckFailures(t, New(), "refusals-inline-40x24", "auth", "limit 03:49:44")
}

func TestAStatusLineIsToldOfTheLimits(t *testing.T) {
	status, err := readStatus([]byte(`{"rate_limits":{"five_hour":{"used_percentage":81.6,"resets_at":1798597194}}}`))
	if hours, week := status.Limits[0], status.Limits[1]; err != nil || hours.UsedPercent != 82 || hours.ResetsAt.Unix() != 1798597194 || week.Minutes != 0 {
		t.Errorf("got %+v, %v", status, err)
	}
}
