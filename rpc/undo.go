package rpc

// The requests that take a turn's changes out of the files, and put them back.
const (
	MethodAgentUndo = "agent/undo"
	MethodAgentRedo = "agent/redo"
)

// UndoParams takes a turn's changes out of the files.
type UndoParams struct {
	Agent string `json:"agent"`
	// Turn defaults to the latest that changed files and is not undone.
	Turn int `json:"turn,omitempty"`
	// Paths limits it to some files or folders, from the work tree's root or absolute.
	Paths []string `json:"paths,omitempty"`
	// DryRun changes nothing, and gives the result or the refusal that the real thing would.
	DryRun bool `json:"dryRun,omitempty"`
	// Force overrides the refusals approximate and shared. Nothing overrides a conflict.
	Force bool `json:"force,omitempty"`
	// Tell also queues a message that tells the agent.
	Tell bool `json:"tell,omitempty"`
	// Expect is the Token of a dry run. It is refused if it would now do anything else.
	Expect string `json:"expect,omitempty"`
}

// RedoParams takes back an agent's latest undo. The fields are as in UndoParams.
type RedoParams struct {
	Agent  string `json:"agent"`
	DryRun bool   `json:"dryRun,omitempty"`
	Tell   bool   `json:"tell,omitempty"`
	Expect string `json:"expect,omitempty"`
}

// Undo is what an undo or a redo did, or would do.
type Undo struct {
	Turn   int        `json:"turn"`
	DryRun bool       `json:"dryRun"`
	Files  []UndoFile `json:"files"`
	// Token stands for exactly these changes to the files.
	Token string `json:"token"`
	// Notes are sentences to show with the files: what is left as it is, and what to beware of.
	Notes []string `json:"notes"`
	// Tell is a text that tells the agent, for a client that offers to send it afterwards.
	Tell string `json:"tell"`
	// Message is the id of the message that told the agent.
	Message string `json:"message,omitempty"`
}

// UndoFile is what happens to one file.
type UndoFile struct {
	// Path is from the work tree's root.
	Path string `json:"path"`
	// Status is added, modified or deleted. It and the counts are of the undo, not of the turn.
	Status  string `json:"status"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary"`
	// Merged is true if the file was edited since, and keeps those edits.
	Merged bool `json:"merged"`
}
