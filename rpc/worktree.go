package rpc

// Worktree asks for an agent to start in the git worktree of a branch.
type Worktree struct {
	Branch string `json:"branch"`
	// Base is where a branch that does not exist yet starts. The default is HEAD.
	Base string `json:"base,omitempty"`
	// Setup holds shell commands, which run there before the agent starts.
	Setup []string `json:"setup,omitempty"`
}

// SetupOutput is a piece of what a worktree's set-up prints.
type SetupOutput struct {
	// Name is that of the agent that is being started.
	Name   string `json:"name"`
	Branch string `json:"branch"`
	Text   string `json:"text"`
}
