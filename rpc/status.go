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

// Word returns the agent's Status. For an agent from a daemon of before that field, it works it out.
func (a *Agent) Word() AgentStatus {
	if a.Status == "" {
		return a.deriveStatus()
	}
	return a.Status
}

// Summarize sets Status and NeedsYou from the other fields.
func (a *Agent) Summarize() {
	if a.Turn == TurnError && a.Failure == nil {
		a.Failure = &Failure{Kind: FailureOther}
	}
	a.Status = a.deriveStatus()
	switch a.Status {
	case AgentWaiting, AgentDone, AgentFailed, AgentInterrupted:
		a.NeedsYou = true
	case AgentExited:
		a.NeedsYou = a.Stuck != "" || (a.Unseen && a.Ending.Unintended())
	default:
		a.NeedsYou = a.Stuck != ""
	}
}

func (a *Agent) deriveStatus() AgentStatus {
	switch {
	case a.Process == ProcessExited:
		return AgentExited
	case a.Process == ProcessShell:
		return AgentShell
	case a.Activity == ActivityWaiting:
		return AgentWaiting
	case a.Activity == ActivityWorking, a.Doing == DoingChecking:
		return AgentWorking
	case a.Process == ProcessStarting, a.HeldBy == HoldStarting:
		return AgentStarting
	case a.Activity != ActivityIdle:
		return AgentUnknown
	case !a.Unseen:
		return AgentIdle
	case a.Turn == TurnError, a.Failure != nil:
		return AgentFailed
	case a.Turn == TurnInterrupted:
		return AgentInterrupted
	}
	return AgentDone
}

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

// Unintended reports whether the program ended without anyone having asked for it.
func (e Ending) Unintended() bool { return e == EndingKilled || e == EndingCrashed || e == EndingLost }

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
