package rpc

// The words that may stand for a message's time.
const (
	// AtReset is when the limit that has stopped the agent ends.
	AtReset = "reset"
	AtNow   = "now"
)

// CapabilityAt is in InitializeResult.Capabilities if a message can have a time. An older daemon would send it at once.
const CapabilityAt = "agent/send.at"

// ErrNoAt is the refusal for a daemon without CapabilityAt.
func ErrNoAt() *Error {
	return Errorf(CodeVersion, "daemonBehind", "the daemon is too old to hold a message until a time; upgrade agentd and run agentd daemon restart, which stops no agent")
}
