package rpc

// The requests about an agent's files.
const (
	MethodAgentDiff    = "agent/diff"
	MethodAgentFile    = "agent/file"
	MethodAgentCompare = "agent/compare"
)

// The limits of those requests.
const (
	// MaxDiffFiles is the most files that a diff lists.
	MaxDiffFiles = 20_000
	// MaxContentBytes is the largest patch or file that is given.
	MaxContentBytes = 32 << 20
)

// Changes counts changed files, and the lines added to and removed from them.
type Changes struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// DiffParams asks what an agent changed. With none of Turn, All and Branch, that is what is to review.
type DiffParams struct {
	Agent string `json:"agent"`
	Turn  int    `json:"turn,omitempty"`
	All   bool   `json:"all,omitempty"`
	// Branch asks for all that the work tree has changed since it left Base, whoever changed it.
	Branch bool   `json:"branch,omitempty"`
	Base   string `json:"base,omitempty"`
	// Paths keeps only those files and folders. They are absolute, or from the work tree's root.
	Paths []string `json:"paths,omitempty"`
	// Patch and Hunks ask for more than the list of files.
	Patch bool `json:"patch,omitempty"`
	Hunks bool `json:"hunks,omitempty"`
}

// Diff is the result of agent/diff.
type Diff struct {
	// Root is the work tree, on the agent's machine.
	Root  string       `json:"root"`
	Files []FileChange `json:"files"`
	// Changes counts all files, also those past MaxDiffFiles, where Truncated is true.
	Changes   Changes  `json:"changes"`
	Truncated bool     `json:"truncated"`
	Patch     *Content `json:"patch,omitempty"`
	// Through is the latest ended turn that it covers. Running is true if it also covers one that has not ended.
	Through int  `json:"through,omitempty"`
	Running bool `json:"running"`
	// Approximate and Shared are true if they are of any turn in it.
	Approximate bool `json:"approximate"`
	Shared      bool `json:"shared"`
	// Notes say, for people, what it lacks or may wrongly hold.
	Notes []string `json:"notes,omitempty"`
}

// FileChange is one file of a diff. Its paths are from the work tree's root.
type FileChange struct {
	Path    string     `json:"path"`
	OldPath string     `json:"oldPath,omitempty"`
	Status  FileStatus `json:"status"`
	Added   int        `json:"added"`
	Removed int        `json:"removed"`
	Binary  bool       `json:"binary"`
	// Skipped is true for a file or folder that a checkpoint left out for its size. It has no contents.
	Skipped bool `json:"skipped"`
	// OldBlob and NewBlob name its two sides for agent/file. A side that does not exist, or is a submodule, has none.
	OldBlob string `json:"oldBlob,omitempty"`
	NewBlob string `json:"newBlob,omitempty"`
	// The modes are git's: 100644, 100755, 120000 for a link and 160000 for a submodule.
	OldMode string `json:"oldMode,omitempty"`
	NewMode string `json:"newMode,omitempty"`
	Hunks   []Hunk `json:"hunks,omitempty"`
}

// FileStatus says what became of a file.
type FileStatus string

// What can become of a file.
const (
	FileAdded    FileStatus = "added"
	FileModified FileStatus = "modified"
	FileDeleted  FileStatus = "deleted"
	FileRenamed  FileStatus = "renamed"
)

// Hunk is a run of changed lines, with no context. On a side with no lines, the start is the line before.
type Hunk struct {
	OldStart int `json:"oldStart"`
	OldLines int `json:"oldLines"`
	NewStart int `json:"newStart"`
	NewLines int `json:"newLines"`
	// Text is the first added line, or else the first removed one, cut to 200 bytes.
	Text string `json:"text"`
}

// FileParams names one side of a changed file by its Blob, or else by its Path a file as it is now.
type FileParams struct {
	Agent string `json:"agent"`
	Blob  string `json:"blob,omitempty"`
	// Path is absolute, or from the work tree's root. It must lie in the work tree.
	Path string `json:"path,omitempty"`
	// MaxBytes lowers the size over which the file is refused as tooLarge.
	MaxBytes int `json:"maxBytes,omitempty"`
}

// CompareParams names the two sides of a changed file. The result is their unified diff, with three lines of context.
type CompareParams struct {
	Agent   string `json:"agent"`
	OldBlob string `json:"oldBlob"`
	NewBlob string `json:"newBlob"`
}

// Content is bytes: Text if they are UTF-8 with no NUL, and otherwise Base64.
type Content struct {
	Text   string `json:"text,omitempty"`
	Base64 string `json:"base64,omitempty"`
	Size   int    `json:"size"`
	// Binary is true if there is a NUL in it. Base64 without Binary is text in another encoding.
	Binary bool `json:"binary"`
}
