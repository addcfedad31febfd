package rpc

// MethodAgentHandoff gives an agent's work to a new agent of another CLI, and answers with that.
const MethodAgentHandoff = "agent/handoff"

// HandoffParams says whose work goes to which CLI.
type HandoffParams struct {
	Agent string `json:"agent"`
	// To is a kind or a profile, and Name is for the new agent.
	To   string `json:"to"`
	Name string `json:"name,omitempty"`
	// Text is added to the brief.
	Text string `json:"text,omitempty"`
	// Env is the new agent's, and defaults to that of the client's process.
	Env Env `json:"env,omitempty"`
	// Force overrides the refusal maybeInUse: the session is open outside agentd, and may go on by itself.
	Force bool `json:"force,omitempty"`
}
