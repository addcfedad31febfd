package rpc

// AgentEvent is something that a person may want to hear of.
type AgentEvent struct {
	Seq  uint64    `json:"seq"`
	Type EventType `json:"type"`
	// Text says it in a sentence that starts with the agent's name. It may quote the agent.
	Text  string `json:"text"`
	Agent Agent  `json:"agent"`
}

// EventType sorts events.
type EventType string

// The types of event.
const (
	// EventWaiting is a new question, also one that cannot be read.
	EventWaiting EventType = "waiting"
	// EventFinished is a completed turn. A plan's task is finished once its check has passed.
	EventFinished EventType = "finished"
	// EventFailed is a failed turn or check.
	EventFailed EventType = "failed"
	// EventLimited is a limit that has stopped the agent. It comes in place of EventFailed.
	EventLimited EventType = "limited"
	// EventReset is the end of that limit, for an agent that does not go on unasked.
	EventReset EventType = "reset"
	// EventStuck is a message that only a person can unblock.
	EventStuck EventType = "stuck"
	// EventExited is an ending that was not deliberate.
	EventExited EventType = "exited"
)
