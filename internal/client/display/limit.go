package display

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"agentd/rpc"
)

// nearlyUsed is the percentage from which a list shows a limit's use.
const nearlyUsed = 80

// Reset says when the limit that has stopped an agent ends, and whether it goes on then. It is empty for any other agent.
func Reset(a *rpc.Agent, now time.Time) string {
	// A menu waits for a person, however long.
	continues := !a.ContinuesAt.IsZero() && a.Activity != rpc.ActivityWaiting
	switch {
	case !a.Failure.IsLimit():
		return ""
	case continues && a.ContinuesAt.After(now):
		return "continues at " + Clock(a.ContinuesAt, now)
	case continues:
		return "continues shortly"
	case a.Failure.Lifted:
		return "limit has reset"
	case !a.Failure.ResetsAt.IsZero():
		return "resets at " + Clock(a.Failure.ResetsAt, now)
	}
	return ""
}

// Limits says how much of each limit is used, and when it resets.
func Limits(limits []rpc.Limit, now time.Time) string {
	parts := make([]string, len(limits))
	for i, limit := range limits {
		if parts[i] = limitUse(limit); !limit.ResetsAt.IsZero() {
			parts[i] += " until " + Clock(limit.ResetsAt, now)
		}
	}
	return strings.Join(parts, ", ")
}

// nearestLimit returns the use of the fullest limit, if that is nearly used up.
func nearestLimit(limits []rpc.Limit) string {
	if len(limits) == 0 {
		return ""
	}
	if fullest := slices.MaxFunc(limits, func(a, b rpc.Limit) int { return a.UsedPercent - b.UsedPercent }); fullest.UsedPercent >= nearlyUsed {
		return limitUse(fullest)
	}
	return ""
}

func limitUse(limit rpc.Limit) string {
	const hour, day = 60, 24 * 60
	window := ""
	switch minutes := limit.Minutes; {
	case minutes >= day:
		window = fmt.Sprintf("%dd ", (minutes+day/2)/day)
	case minutes >= hour:
		window = fmt.Sprintf("%dh ", (minutes+hour/2)/hour)
	case minutes > 0:
		window = fmt.Sprintf("%dm ", minutes)
	}
	return fmt.Sprintf("%slimit %d%%", window, limit.UsedPercent)
}

// failure gives the CLI's words for a failure, after its kind.
func failure(f *rpc.Failure) string {
	switch {
	case f == nil:
		return ""
	case f.Kind == rpc.FailureOther || f.Kind == rpc.FailureLimit:
		return f.Text
	}
	return strings.TrimSuffix(string(f.Kind)+": "+f.Text, ": ")
}
