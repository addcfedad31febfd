package claude

import (
	"testing"

	"agentd/aca"
	"agentd/aca/internal/acatest"
)

func TestRefusals(t *testing.T) {
	acatest.CheckFailures(t, New(), "refusals-inline-40x24", "auth", "limit 03:49:44")
}

func TestARequestThatIsMadeAgainIsNoticed(t *testing.T) {
	for name, want := range map[string]int{"errors-fullscreen-120x40": 5, "compact-clear-fullscreen-120x40": 0, "interrupt-fullscreen-120x40": 0} {
		read, session, resent := newReader(name), &aca.Session{}, 0
		for _, line := range recordedLines(t, name) {
			if _ = read([]byte(line), session); session.Resent && isMainRequest([]byte(line)) {
				resent++
			}
		}
		if resent != want || session.Resent {
			t.Errorf("%s has %d, want %d; at its end, Resent is %v", name, resent, want, session.Resent)
		}
	}
}

func TestAStatusLineIsToldOfTheLimits(t *testing.T) {
	status, err := readStatus([]byte(`{"rate_limits":{"five_hour":{"used_percentage":81.6,"resets_at":1798597194}}}`))
	if hours, week := status.Limits[0], status.Limits[1]; err != nil || hours.UsedPercent != 82 || hours.ResetsAt.Unix() != 1798597194 || week.Minutes != 0 {
		t.Errorf("got %+v, %v", status, err)
	}
}
