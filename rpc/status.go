package rpc

// AgentStatus is an agent's state in the one word that lists show.
type AgentStatus string

// The statuses of an agent. Done, failed and interrupted last until someone looks or writes.
const (
	AgentWorking     AgentStatus = "working"
	AgentWaiting     AgentStatus = "waiting"
	AgentDone        AgentStatus = "done"
	AgentFailed      AgentStatus = "failed"
	AgentInterrupted AgentStatus = "interrupted"
	AgentIdle        AgentStatus = "idle"
	AgentStarting    AgentStatus = "starting"
	AgentShell       AgentStatus = "shell"
	AgentExited      AgentStatus = "exited"
	AgentUnknown     AgentStatus = "unknown"
)

// Ending is how an agent's program ended.
type Ending string

// The endings. The first two are deliberate, and the others are not.
const (
	// EndingStopped was asked for with agent/stop.
	EndingStopped Ending = "stopped"
	// EndingQuit is the program's own exit with code 0, or a person's Ctrl+C.
	EndingQuit Ending = "quit"
	// EndingKilled is a signal from outside agentd.
	EndingKilled Ending = "killed"
	// EndingCrashed is any other exit code.
	EndingCrashed Ending = "crashed"
	// EndingLost means that the holder went away with the program, as at a reboot.
	EndingLost Ending = "lost"
)

// Failure is why work failed.
type Failure struct {
	Kind FailureKind `json:"kind"`
	// Text is the CLI's own message, or what a plan's check came to.
	Text string `json:"text,omitempty"`
}

// FailureKind sorts failures.
type FailureKind string

// FailureOther is a failure of no particular kind.
const FailureOther FailureKind = "other"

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
	// EventStuck is a message that only a person can unblock.
	EventStuck EventType = "stuck"
	// EventExited is an ending that was not deliberate.
	EventExited EventType = "exited"
)
