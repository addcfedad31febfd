package store

// Delegation is an agent's place among agents that ask agents. The zero value is an agent that a person alone directs.
type Delegation struct {
	// Delegate is true if it was started to ask other agents.
	Delegate bool `json:"delegate,omitempty"`
	// HelperOf is the id of the agent that it works for, and Depth counts those above it. They may have been removed.
	HelperOf string `json:"helperOf,omitempty"`
	Depth    int    `json:"depth,omitempty"`
}

// Guarded reports whether the agent gets the MCP server, and the guards apply to it.
func (d Delegation) Guarded() bool { return d.Delegate || d.HelperOf != "" }
