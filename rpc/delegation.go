package rpc

// The limits of delegation.
const (
	// MaxDepth is how many helpers may stand below one another.
	MaxDepth = 2
	// MaxHelpers is how many running helpers one agent may have.
	MaxHelpers = 8
	// MaxExchange is how many messages two agents may send each other with no person's word between.
	MaxExchange = 20
)

// StopParams ends an agent.
type StopParams struct {
	Agent string `json:"agent"`
	// Helpers also ends the agents that it started, and theirs.
	Helpers bool `json:"helpers,omitempty"`
}

// RunningHelpers returns the agents that run as helpers of the one with that id, or of its helpers.
func RunningHelpers(agents []Agent, id string) (running []Agent) {
	starters := map[string]bool{id: true}
	for range MaxDepth {
		for _, a := range agents {
			if starters[a.HelperOf] && a.HelperOf != "" && !starters[a.ID] {
				if starters[a.ID] = true; a.Process != ProcessExited {
					running = append(running, a)
				}
			}
		}
	}
	return running
}
