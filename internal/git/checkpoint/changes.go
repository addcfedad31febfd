package checkpoint

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"agentd/internal/git"
)

const modeSubmodule = "160000"

// Entry is what a tree has at a path. The zero value is nothing.
type Entry struct{ Mode, ID string }

// Exists is false where the tree has nothing.
func (e Entry) Exists() bool { return e.Mode != "" }

// Skipped is true of a marker for something that was left out.
func (e Entry) Skipped() bool {
	return e.Mode == modeSubmodule && strings.HasPrefix(e.ID, markerPrefix)
}

// Blob returns the id of the contents of a file or link, and "" for anything else.
func (e Entry) Blob() string {
	if e.Mode == modeSubmodule {
		return ""
	}
	return e.ID
}

func entryOf(mode, id string) Entry {
	if mode == "000000" {
		return Entry{}
	}
	return Entry{mode, id}
}

// Change is a path at which two trees differ.
type Change struct {
	Path     string
	Old, New Entry
}

// Span is two trees, as at the start and the end of a turn.
type Span struct {
	From, To string
	// Without are files whose changes do not count, as after their undo.
	Without []string
}

// Equal reports whether two spans hold the same changes.
func (s Span) Equal(other Span) bool {
	return s.From == other.From && s.To == other.To && slices.Equal(s.Without, other.Without)
}

// Changes compares two trees, and looks for no renames. Skipped are the files and folders that
// either tree leaves out, and that differ. A folder's path ends in a slash.
func Changes(ctx context.Context, g git.Git, from, to string) (known, skipped []Change, err error) {
	lists, err := compare(ctx, g, []Span{{From: from, To: to}})
	if err != nil {
		return nil, nil, err
	}
	known, skipped = setSkippedApart(lists[0])
	return known, skipped, nil
}

// compare lists the changes of each span, with one run of git.
func compare(ctx context.Context, g git.Git, spans []Span) ([][]Change, error) {
	var input strings.Builder
	for _, span := range spans {
		input.WriteString(span.From + " " + span.To + "\n")
	}
	out, err := withoutIndex(g).Reading(input.String()).Run(ctx, "diff-tree", "--stdin", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none")
	if err != nil {
		return nil, err
	}
	return parseSpans(out, spans)
}

// parseSpans reads each span's two trees, and the raw list of its changes that follows them.
func parseSpans(out string, spans []Span) ([][]Change, error) {
	lists := make([][]Change, len(spans))
	for i, span := range spans {
		var found bool
		// Git only warns of a tree that it does not have.
		if out, found = strings.CutPrefix(out, span.From+" "+span.To); !found {
			return nil, fmt.Errorf("the repository no longer has the tree %.12s or %.12s", span.From, span.To)
		}
		for out = strings.TrimPrefix(out, "\n"); strings.HasPrefix(out, ":"); {
			var facts, path string
			facts, out, _ = strings.Cut(out, "\x00")
			path, out, _ = strings.Cut(out, "\x00")
			change, _, err := parseRaw(facts)
			if err != nil {
				return nil, err
			}
			change.Path = path
			lists[i] = append(lists[i], change)
		}
	}
	return lists, nil
}

// parseRaw reads the part before the paths in git's raw format.
func parseRaw(facts string) (change Change, status byte, err error) {
	raw, err := git.ParseRaw(facts)
	return Change{Old: entryOf(raw.OldMode, raw.OldID), New: entryOf(raw.NewMode, raw.NewID)}, raw.Status, err
}
