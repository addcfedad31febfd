package display

import (
	"fmt"
	"strconv"
	"strings"

	"agentd/rpc"
)

// Changes returns a count such as "+42 -7 in 3 files", or "" if there is nothing to count.
func Changes(c *rpc.Changes) string {
	if c == nil || c.Files == 0 {
		return ""
	}
	return fmt.Sprintf("+%d -%d in %s", c.Added, c.Removed, Count(c.Files, "file"))
}

// turnChanges returns what a turn did to the files, and how far that can be trusted.
func turnChanges(turn rpc.TurnSummary) string {
	text := Changes(turn.Changes)
	if turn.NoCheckpoint != "" && text == "" {
		return "no checkpoint"
	}
	for _, mark := range [...]struct {
		applies bool
		word    string
	}{{turn.Approximate, "approximate"}, {turn.Shared, "shared"}, {turn.Undone, "undone"}} {
		if mark.applies {
			text += ", " + mark.word
		}
	}
	return strings.TrimPrefix(text, ", ")
}

// Stat returns the list of agentd diff --stat.
func (s Style) Stat(diff rpc.Diff) string {
	rows := make([][]Cell, len(diff.Files))
	for i, file := range diff.Files {
		added, removed, path := Cell{"+" + strconv.Itoa(file.Added), Green}, Cell{"-" + strconv.Itoa(file.Removed), Red}, file.Path
		switch {
		case file.Skipped:
			added, removed = Cell{"skipped", Yellow}, Cell{}
		case file.Binary:
			added, removed = Cell{Text: "binary"}, Cell{}
		}
		if file.OldPath != "" {
			path = file.OldPath + " → " + path
		}
		rows[i] = []Cell{{Text: string(file.Status)}, added, removed, {Text: path}}
	}
	text := s.Table([]Column{{Title: "STATUS"}, {Title: "ADDED"}, {Title: "REMOVED"}, {Title: "FILE"}}, rows)
	if diff.Truncated {
		text += fmt.Sprintf("and %d more\n", diff.Changes.Files-len(diff.Files))
	}
	return text + Changes(&diff.Changes) + "\n"
}

// PatchColors are the escape sequences that start each sort of line. An empty one leaves it plain.
type PatchColors struct{ Meta, Frag, Old, New, Context string }

// Patch makes a patch fit for a person: coloured, with no control characters, and without the data of binary files.
func Patch(patch string, colors PatchColors) string {
	var out strings.Builder
	var inHunk, inBinary bool
	for line := range strings.Lines(patch) {
		color := colors.Meta
		switch {
		case strings.HasPrefix(line, "diff --git "):
			inHunk, inBinary = false, false
		case inBinary:
			continue
		case line == "GIT binary patch\n":
			inBinary, line = true, "Binary files differ"
		case strings.HasPrefix(line, "@@"):
			inHunk, color = true, colors.Frag
		case inHunk && line[0] == '+':
			color = colors.New
		case inHunk && line[0] == '-':
			color = colors.Old
		case inHunk:
			color = colors.Context
		}
		// A carriage return stays visible, since it may be all that changed.
		if line = Text(strings.TrimSuffix(line, "\n")); color != "" {
			line = color + line + "\x1b[m"
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}
