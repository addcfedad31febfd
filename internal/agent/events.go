package agent

import (
	"fmt"

	"agentd/internal/client/display"
	"agentd/rpc"
)

// EventOf returns what a change amounts to for a person, if anything. Before is empty for an
// agent that is new to this daemon, whose past is no news.
func EventOf(before, after *rpc.Agent) *rpc.AgentEvent {
	event := func(sort rpc.EventType, text string) *rpc.AgentEvent {
		return &rpc.AgentEvent{Type: sort, Text: display.Line(after.Name + " " + text), Agent: *after}
	}
	known := before.ID != ""
	wasAtWork := before.Turn == rpc.TurnRunning || before.Doing == rpc.DoingChecking
	switch {
	case known && after.Word() == rpc.AgentLimited && !before.Failure.IsLimit():
		return event(rpc.EventLimited, "has hit a limit"+whatFollows(after))
	case after.Question != nil && (before.Question == nil || before.Question.ID != after.Question.ID):
		return event(rpc.EventWaiting, fmt.Sprintf("asks: %.200s", after.Question.Text))
	case after.Unreadable && !before.Unreadable:
		return event(rpc.EventWaiting, "asks something that agentd cannot read; open its terminal to answer")
	case known && !after.Managed && after.Activity == rpc.ActivityWaiting && before.Activity != rpc.ActivityWaiting:
		return event(rpc.EventWaiting, "asks something in its own terminal")
	case known && after.Failure != nil && before.Failure == nil:
		return event(rpc.EventFailed, "failed"+whyItFailed(after))
	case known && after.Ending.Unintended() && before.Process != rpc.ProcessExited:
		return event(rpc.EventExited, "has exited: "+display.Ending(after))
	case wasAtWork && after.Turn == rpc.TurnCompleted && after.Doing != rpc.DoingChecking && after.Failure == nil:
		return event(rpc.EventFinished, "has finished")
	case before.Word() == rpc.AgentLimited && after.Word() != rpc.AgentLimited && after.Failure.IsLimit() && after.Failure.Lifted:
		return event(rpc.EventReset, "can go on: its limit has reset")
	case known && after.Stuck != before.Stuck && remedies[after.Stuck] != "":
		return event(rpc.EventStuck, "has a message that cannot go in: "+remedies[after.Stuck])
	}
	return nil
}

func whatFollows(a *rpc.Agent) (text string) {
	if reset := display.Reset(a, a.LastActivity); reset != "" {
		text = " (" + reset + ")"
	}
	if a.Question != nil {
		return text + fmt.Sprintf(", and asks: %.200s", a.Question.Text)
	}
	return text + whyItFailed(a)
}

func whyItFailed(a *rpc.Agent) string {
	switch {
	case a.Ending.Unintended():
		return ": " + display.Ending(a)
	case a.Failure.Text != "":
		return fmt.Sprintf(": %.200s", a.Failure.Text)
	}
	return ""
}

// remedies say what to do about a stuck message. An exit is an event of its own, or was asked for.
var remedies = map[rpc.Hold]string{
	rpc.HoldDraft:    "a draft is in the input box; send or clear it",
	rpc.HoldPaused:   "the queue is paused, because a turn was interrupted or failed; continue it, or cancel the message",
	rpc.HoldUnknown:  "its screen is not understood; open its terminal and close any menu, or run agentd selftest",
	rpc.HoldStarting: "it has not shown its input box yet; open its terminal to see why, or run agentd selftest",
}
