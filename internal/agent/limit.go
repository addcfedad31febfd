package agent

import (
	"cmp"
	"strings"
	"time"

	"agentd/aca"
	"agentd/rpc"
	"agentd/store"
)

// RetryKey starts the key of a message that repeats another, whose id follows.
const RetryKey = "retry:"

// limit is what follows in the present step from the stored limit.
type limit struct {
	// failure is set while the latest turn stands stopped by it.
	failure *rpc.Failure
	// holds is true while messages wait for it.
	holds       bool
	continuesAt time.Time

	// workedSince is true once the turn has been seen to work again.
	workedSince bool
	// liftedAt is when this daemon first saw that the reset had come, and askedAt when it last emitted GoOn.
	liftedAt, askedAt time.Time
}

// trackLimit follows the usage limit that has stopped the latest turn, if one has.
func (a *Agent) trackLimit() {
	l, stored := &a.limit, &a.record.State.Limit
	found, onScreen := a.refusal()
	if found.IsLimit() {
		a.noteLimit(*found, onScreen)
	}
	l.failure, l.holds, l.continuesAt = nil, false, time.Time{}
	sameTurn := !stored.At.IsZero() && stored.Turn == a.record.State.Latest.Number
	if stopped := found.IsLimit() || a.record.State.Turn == rpc.TurnError; !stopped || !sameTurn {
		l.workedSince = l.workedSince || a.heardFrom()
		a.withdrawGoOn("")
		return
	}
	a.withdrawGoOn(a.goOnKey())
	failure := stored.Failure
	failure.Lifted = !failure.ResetsAt.IsZero() && a.reached(failure.ResetsAt)
	l.failure, l.workedSince = &failure, false
	if failure.Lifted && l.liftedAt.IsZero() {
		l.liftedAt = a.now
	}
	if !a.running() {
		return
	}
	a.planToGoOn()
	l.holds = !stored.Overruled && (!l.continuesAt.IsZero() || (!failure.ResetsAt.IsZero() && !failure.Lifted))
}

// refusal says why the latest turn has failed or stands still, from the transcript or else from the screen.
func (a *Agent) refusal() (found *rpc.Failure, onScreen bool) {
	view := &a.report.View
	// A CLI may open a menu about a limit, or sleep through it, before it ends the turn.
	stopped := a.record.State.Turn == rpc.TurnError || view.Question != nil || view.GoesOn
	recorded, isRecorded := a.recordedTurn()
	switch {
	case !stopped:
		return nil, false
	case isRecorded && recorded.State == rpc.TurnError && (recorded.Failure != "" || view.Failure == ""):
		return recorded.Why(), false
	case view.Failure != "" && a.running():
		said := aca.Diagnose(view.Failure, a.now)
		return &said, true
	}
	return nil, false
}

// noteLimit stores a limit. The first reset that is told stands, since "in 5 minutes" counts from then.
func (a *Agent) noteLimit(found rpc.Failure, onScreen bool) {
	stored, latest := &a.record.State.Limit, &a.record.State.Latest
	again := a.limit.workedSince && onScreen && !a.now.Before(stored.Failure.ResetsAt)
	if stored.At.IsZero() || stored.Turn != latest.Number || again {
		if onScreen && !found.ResetsAt.IsZero() && found.ResetsAt.Second() == 0 {
			// A time on the screen leaves the seconds out, and a try that is too early may open a menu.
			found.ResetsAt = found.ResetsAt.Add(time.Minute - time.Second)
		}
		next := store.Limit{Turn: latest.Number, At: a.stamp(), Failure: found}
		// A turn that agentd or a person started to go on after the limit carries on the same message's work.
		wentOn := stored.Turn == latest.Number-1 && (stored.Sent || latest.Message == "")
		if wentOn {
			next.Message = stored.Message
		}
		if wentOn && stored.Sent && a.now.Sub(latest.StartedAt) < workedAfter {
			next.Tries = stored.Tries + 1
		}
		*stored, a.limit = next, limit{}
	} else if !onScreen {
		found.ResetsAt = cmp.Or(stored.Failure.ResetsAt, found.ResetsAt)
		stored.Failure = found
	}
	stored.Message = cmp.Or(stored.Message, latest.Message)
}

// limitGate keeps a limit from using messages up. Those by which a person asks for a try pass it.
func limitGate(a *Agent, m *message) rpc.Hold {
	passes := m.When != rpc.WhenReady || m.Command || a.takesWorkUp(m) || isGoOn(m)
	return holdIf(a.limit.holds && (m.Paused || !passes), rpc.HoldLimit)
}

// takesWorkUp reports whether a message is a person's own way to go on after the limit.
func (a *Agent) takesWorkUp(m *message) bool {
	return m.AtReset || (m.CreatedAt.After(a.record.State.Limit.At) && (!m.At.IsZero() || strings.HasPrefix(m.Key, RetryKey)))
}

// failure says why the latest turn, or the check after it, failed.
func (a *Agent) failure() *rpc.Failure {
	switch text := a.record.State.Check.Failure; {
	case text != "":
		return &rpc.Failure{Kind: rpc.FailureOther, Text: text}
	case a.limit.failure != nil:
		return a.limit.failure
	case a.record.State.Turn != rpc.TurnError:
		return nil
	}
	found, _ := a.refusal()
	return found
}

// limits says how much of its plan the agent has used, without the windows that have ended since the CLI told.
func (a *Agent) limits() (current []rpc.Limit) {
	told := a.session.Limits
	if told == nil {
		told = a.report.Status.Limits[:]
	}
	for _, l := range told {
		if l != (rpc.Limit{}) && a.running() && (l.ResetsAt.IsZero() || !a.passed(l.ResetsAt)) {
			current = append(current, l)
		}
	}
	return current
}
