package display

import (
	"fmt"
	"strings"

	"agentd/rpc"
)

// Undo returns what an undo or a redo did, or would do: its files, and then its notes.
func (s Style) Undo(undo *rpc.Undo, redo bool) string {
	verb, would := "Undid", "Would undo"
	if redo {
		verb, would = "Redid", "Would redo"
	}
	if undo.DryRun {
		verb = would
	}
	var b strings.Builder
	if len(undo.Files) > 0 {
		b.WriteString(s.Paint(Bold, fmt.Sprintf("%s turn %d in %s:", verb, undo.Turn, Count(len(undo.Files), "file"))) + "\n")
	}
	for _, file := range undo.Files {
		counts := s.Paint(Green, fmt.Sprintf("+%d", file.Added)) + " " + s.Paint(Red, fmt.Sprintf("-%d", file.Removed))
		if file.Binary {
			counts = "binary"
		}
		if file.Merged {
			counts += s.Paint(Yellow, ", keeping later edits")
		}
		fmt.Fprintf(&b, "  %-8s  %s  %s\n", Line(file.Status), Text(rpc.PrintablePath(file.Path)), counts)
	}
	for _, note := range undo.Notes {
		b.WriteString(Text(note) + "\n")
	}
	if undo.Message != "" {
		b.WriteString("Message " + Line(undo.Message) + " tells the agent.\n")
	}
	return b.String()
}
