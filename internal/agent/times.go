package agent

import (
	"time"

	"agentd/rpc"
)

// trackTimes notes which messages are ahead of their time. Until then they are not in line:
// later messages pass them, and a turn that goes wrong does not pause them.
func (a *Agent) trackTimes() {
	for _, m := range a.queue.waiting {
		m.early = m.Status == rpc.StatusQueued && !m.At.IsZero() && !a.reached(m.At)
	}
}

func timeGate(_ *Agent, m *message) rpc.Hold {
	if m.AtReset {
		return holdIf(m.early, rpc.HoldLimit)
	}
	return holdIf(m.early, rpc.HoldTime)
}

// inLineBefore reports whether m goes ahead of a message that was accepted before it. A message joins
// the line at its time, but one that waits for a reset keeps its place, since all behind it wait for that too.
func (m *message) inLineBefore(earlier *message) bool {
	joined := m.CreatedAt
	if !m.AtReset && m.At.After(joined) {
		joined = m.At
	}
	return !earlier.AtReset && earlier.At.After(joined)
}

// ResetTime returns when the limit that has stopped the agent ends, or says why that is not known.
func (a *Agent) ResetTime() (time.Time, error) {
	failure, name := a.failure(), a.record.Name
	switch {
	case !failure.IsLimit():
		return time.Time{}, rpc.Errorf(rpc.CodeRefused, "noReset", "no reset is known, because %s has not hit a limit; give a time such as 15:30 or +2h", name)
	case failure.ResetsAt.IsZero():
		return time.Time{}, rpc.Errorf(rpc.CodeRefused, "noReset", "%s has hit a limit, but has not said when it resets; give a time such as 15:30 or +2h", name)
	}
	return failure.ResetsAt.UTC().Truncate(time.Microsecond), nil
}
