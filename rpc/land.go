package rpc

// The methods that bring an agent's work onto a branch and clear up after it.
const (
	MethodAgentLand  = "agent/land"
	MethodAgentPrune = "agent/prune"
	// MethodAgentLandProgress is a notification with LandProgress, for the client whose agent/land is under way.
	MethodAgentLandProgress = "agent/landProgress"
)

// LandParams asks for the work in an agent's worktree to be brought onto a branch.
type LandParams struct {
	Agent string `json:"agent"`
	// Into is the target. The default is the branch that the worktree started from.
	Into string `json:"into,omitempty"`
	// Squash makes one commit of all the work.
	Squash bool `json:"squash,omitempty"`
	// Message is that of the commit that the landing makes, if it makes one.
	Message string `json:"message,omitempty"`
	// Check is a shell command that must pass first. The default is the project's, unless NoCheck is set.
	Check   string `json:"check,omitempty"`
	NoCheck bool   `json:"noCheck,omitempty"`
	// Keep leaves the agent and its worktree.
	Keep bool `json:"keep,omitempty"`
	// Fix gives a conflict or a failed check to the agent and tries again, three times at most.
	Fix bool `json:"fix,omitempty"`
	// DryRun changes nothing, and says what would be done.
	DryRun bool `json:"dryRun,omitempty"`
	// Env is for git and the check, and defaults to that of the client's process.
	Env Env `json:"env,omitempty"`
}

// Landing is what a landing did or, in a dry run, would do.
type Landing struct {
	// Agent is the agent's id.
	Agent    string `json:"agent"`
	Name     string `json:"name"`
	Branch   string `json:"branch"`
	Into     string `json:"into"`
	Worktree string `json:"worktree"`
	// Commits are those that the target gained or, in a dry run, those that the branch has now. The oldest is first.
	Commits []LandedCommit `json:"commits"`
	// Uncommitted are the paths of what was left to commit, and Message is for that commit or the squashed one.
	Uncommitted []string `json:"uncommitted"`
	Message     string   `json:"message,omitempty"`
	Check       string   `json:"check,omitempty"`
	// Untrusted is true in a dry run whose Check is the project's, and needs project/trust first.
	Untrusted bool `json:"untrusted"`
	// Conflicts are the paths in which a dry run foresees a conflict.
	Conflicts []string `json:"conflicts,omitempty"`
	// Steps say in sentences what a dry run found to do, for a client to show as they are.
	Steps []string `json:"steps,omitempty"`
	// Commit is where the target is now. A dry run has none.
	Commit string `json:"commit,omitempty"`
	// Fixes counts the messages that Fix sent.
	Fixes int `json:"fixes"`
	// Removed is true once the agent and its worktree have gone.
	Removed bool `json:"removed"`
	// Recovered says what became of an earlier landing that was cut short.
	Recovered string `json:"recovered,omitempty"`
	// Warning says why they stay although the work has landed, or where something of the worktree was kept.
	Warning string `json:"warning,omitempty"`
}

// LandedCommit is one commit of a Landing.
type LandedCommit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
}

// LandProgress has either a sentence about a step that begins, or a piece of the check's output.
type LandProgress struct {
	// Agent is the agent's id.
	Agent  string   `json:"agent"`
	Name   string   `json:"name"`
	Step   LandStep `json:"step"`
	Text   string   `json:"text,omitempty"`
	Output string   `json:"output,omitempty"`
}

// LandStep is a step of a landing.
type LandStep string

// The steps, in their usual order.
const (
	LandRecover LandStep = "recover"
	LandWait    LandStep = "wait"
	LandCommit  LandStep = "commit"
	LandRebase  LandStep = "rebase"
	LandCheck   LandStep = "check"
	LandFix     LandStep = "fix"
	LandMerge   LandStep = "merge"
	LandRemove  LandStep = "remove"
)

// PruneParams asks for the exited agents whose work has been merged to be removed, with their worktrees.
type PruneParams struct {
	DryRun bool   `json:"dryRun,omitempty"`
	Env    Env    `json:"env,omitempty"`
	Host   string `json:"host,omitempty"`
}

// PruneResult lists the exited agents that have a worktree.
type PruneResult struct {
	// Removed are those that went or, in a dry run, would go.
	Removed []Pruned `json:"removed"`
	Kept    []Pruned `json:"kept"`
}

// Pruned is one agent of a PruneResult.
type Pruned struct {
	// Agent is the agent's id.
	Agent    string `json:"agent"`
	Name     string `json:"name"`
	Branch   string `json:"branch,omitempty"`
	Worktree string `json:"worktree"`
	// Why says why it stays, or where something of its worktree was kept.
	Why string `json:"why,omitempty"`
}
