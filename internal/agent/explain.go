package agent

import (
	"cmp"
	"fmt"
	"strings"

	"agentd/internal/state"
	"agentd/rpc"
)

// Explain returns the evidence behind the state. The caller adds the agent.
func (a *Agent) Explain() rpc.Explanation {
	view := &a.report.View
	motion := "not needed: the screen's words decide"
	if view.Moving {
		motion = "text keeps changing"
	} else if view.Mute {
		motion = "the screen is still"
	}
	return rpc.Explanation{Why: a.verdict.Why, Evidence: []rpc.Evidence{
		{Source: "process", Says: a.explainProcess()},
		{Source: "screen", Says: explainScreen(view)},
		{Source: "signal", Says: fmt.Sprintf("%s; per-pid file: %s", cmp.Or(view.Signal, "none"), cmp.Or(a.session.signal, "none"))},
		{Source: "motion", Says: motion},
		{Source: "transcript", Says: a.explainTranscript()},
		{Source: "queue", Says: a.explainQueue()},
	}}
}

func (a *Agent) explainProcess() string {
	says := fmt.Sprintf("%s, read as %s", a.report.Process, a.report.Kind)
	if flags := a.report.LeftOut; len(flags) > 0 {
		says += "; started without " + strings.Join(flags, " and ") + ", which it rejects"
	}
	switch {
	case !a.link.exists:
		return says + "; it has no holder"
	case !a.link.connected:
		return fmt.Sprintf("%s; its holder (pid %d) does not answer", says, a.link.pid)
	}
	return fmt.Sprintf("%s; pid %d, held by pid %d", says, a.report.PID, a.link.pid)
}

func explainScreen(view *state.View) string {
	says := []string{"input box: " + string(cmp.Or(view.Box, "none"))}
	add := func(shown bool, words string) {
		if shown {
			says = append(says, words)
		}
	}
	add(view.Starting, "starting up")
	add(view.Turn, "a turn")
	add(view.Background, "background work")
	add(view.Menu, "a menu")
	add(view.Question != nil, "a question")
	add(!view.Finished, "no finished redraw")
	add(view.Why != "", view.Why)
	return strings.Join(says, "; ")
}

func (a *Agent) explainTranscript() string {
	if a.session.binding.Path == "" {
		return "none: " + a.bindingWhy()
	}
	return fmt.Sprintf("the latest turn is %s, with %d unfinished tool calls", a.session.Latest().State, len(a.session.Calls))
}

func (a *Agent) explainQueue() string {
	says := fmt.Sprintf("%d waiting", len(a.queue.waiting))
	if a.queue.paused() {
		says += "; paused until agentd continue, or the end of a new turn"
	}
	if delivery := a.report.Delivery; delivery.ID != "" {
		says += strings.TrimSuffix(fmt.Sprintf("; last offer %s: %s, %s", delivery.ID, delivery.Outcome, delivery.Reason), ", ")
	}
	return says
}

func (a *Agent) bindingWhy() string {
	if !a.session.followed {
		return "no transcript is known for a program of the kind " + a.report.Kind
	}
	return cmp.Or(a.session.why, "it has not been looked for yet")
}

// Trace returns the agent's binding and how it was made.
func (a *Agent) Trace() rpc.Trace {
	binding := a.session.binding
	return rpc.Trace{Transcript: binding, Agent: a.record.ID, Bound: binding.SessionID != "", Roots: a.record.State.Roots, Why: a.bindingWhy()}
}
