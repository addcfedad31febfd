package daemon

import (
	"testing"
	"time"
)

func TestOnlyALimitThatEndedDuringAFreezeIsPutOff(t *testing.T) {
	var a agent
	now := time.Now()
	earlier, due := now.Add(-time.Hour), now.Add(-time.Minute)
	if a.overslept.check(now, now); !a.passed(now) {
		t.Error("a punctual refresh put its limit off")
	}
	a.overslept.check(due, now.Add(time.Hour))
	if !a.passed(earlier) || a.passed(due) || !a.wakeAt.After(now) {
		t.Errorf("after a freeze the agent wakes at %v, with %+v", a.wakeAt, a.overslept)
	}
}
