package rpc

import "time"

// AgentStatus is an agent's state in the one word that lists show.
type AgentStatus string

// The statuses of an agent. Done, failed and interrupted last until someone looks or writes.
// Limited lasts until the reset, or until the agent works again.
const (
	AgentWorking     AgentStatus = "working"
	AgentWaiting     AgentStatus = "waiting"
	AgentDone        AgentStatus = "done"
	AgentFailed      AgentStatus = "failed"
	AgentInterrupted AgentStatus = "interrupted"
	AgentLimited     AgentStatus = "limited"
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
	case AgentLimited:
		a.NeedsYou = a.Stuck != "" || a.Activity == ActivityWaiting || (a.ContinuesAt.IsZero() && (a.Unseen || a.Activity == ActivityWorking))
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
	case a.Failure.IsLimit() && (!a.Failure.Lifted || (!a.ContinuesAt.IsZero() && a.Activity != ActivityWaiting)):
		return AgentLimited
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
	// ResetsAt is when a limit ends, where the CLI has said so.
	ResetsAt time.Time `json:"resetsAt,omitzero"`
	// Lifted is true, in an agent's state, once that time has passed.
	Lifted bool `json:"lifted,omitempty"`
}

// IsLimit reports whether there is a failure, and it is a limit.
func (f *Failure) IsLimit() bool { return f != nil && f.Kind == FailureLimit }

// FailureKind sorts failures.
type FailureKind string

// The kinds of failure.
const (
	// FailureLimit is a plan, quota or credit that is used up.
	FailureLimit FailureKind = "limit"
	// FailureAuth is a key or a login that was refused.
	FailureAuth FailureKind = "auth"
	// FailureOverloaded is a busy server, or a passing 429 that outlasted the CLI's retries.
	FailureOverloaded FailureKind = "overloaded"
	// FailureContext is a conversation that is too long for the model.
	FailureContext FailureKind = "context"
	FailureOther   FailureKind = "other"
)

// Limit says how much of one of a plan's limits is used.
type Limit struct {
	// Minutes is the length of its window: 300 for five hours.
	Minutes     int       `json:"minutes,omitempty"`
	UsedPercent int       `json:"usedPercent"`
	ResetsAt    time.Time `json:"resetsAt,omitzero"`
}
