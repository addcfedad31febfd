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

// MethodDaemonAsAgent puts a connection under the guards, as those from below a delegating agent are anyway.
const MethodDaemonAsAgent = "daemon/asAgent"

// Caller is the agent that the daemon takes a connection for.
type Caller struct {
	// ID is that of a managed agent, or else stands for the process that started the client.
	ID      string `json:"id"`
	Name    string `json:"name"`
	Project string `json:"project"`
}

// SignatureStart begins the line that the daemon adds to an agent's message, to say who sent it.
const SignatureStart = "\n\n[This message is from the agent "

// Open reports whether the message may yet go in, or its turn runs.
func (m *Message) Open() bool { return m.Status.Pending() || m.Turn == TurnRunning }
