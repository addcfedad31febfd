package checkpoint

import (
	"context"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"agentd/internal/git"
)

// carry returns the old side of a change, with the edits that have since made its new side into
// later. A diff from there does not show those edits. Clean is false if some could not be carried
// over, because they are to the very lines of the change.
//
// A merge by git would refuse edits that are merely next to those lines.
func carry(ctx context.Context, g git.Git, change Change, later Entry) (old Entry, clean bool, err error) {
	old = change.Old
	isFile := func(e Entry) bool { return strings.HasPrefix(e.Mode, "100") }
	switch {
	case later == change.New || later == old:
		return old, true, nil
	case old == change.New:
		return later, true, nil
	case !isFile(old) || !isFile(change.New) || !isFile(later):
		return old, false, nil
	case old.Mode == change.New.Mode:
		old.Mode = later.Mode
	}
	own, err := fragments(ctx, g, old.ID, change.New.ID)
	if err != nil {
		return old, false, err
	}
	others, err := fragments(ctx, g, change.New.ID, later.ID)
	if err != nil {
		return old, false, err
	}
	text, err := Blob(ctx, g, old.ID)
	if err != nil || strings.Contains(text, "\x00") {
		// What is too large, or no text, stays as it is.
		return old, false, ctx.Err()
	}
	text, clean = applyApart(text, own, others)
	old.ID, err = g.Reading(text).Run(ctx, "hash-object", "-w", "--no-filters", "--stdin")
	return old, clean, err
}

// lineRange counts from 0, and does not include its end.
type lineRange struct{ start, end int64 }

func rangeOf(position, lines int64) lineRange {
	if lines > 0 {
		position--
	}
	return lineRange{position, position + lines}
}

// meets is also true of two insertions at one place, since either may have put back what the other took out.
func (a lineRange) meets(b lineRange) bool { return a == b || a.start < b.end && b.start < a.end }

// applyApart applies to a text those of the others' fragments that do not meet its own. The others' count lines as they are after its own.
func applyApart(text string, own, others []*gitdiff.TextFragment) (result string, clean bool) {
	lines := slices.Collect(strings.Lines(text))
	var out strings.Builder
	var copied, shift int64
	clean = true
	for _, other := range others {
		at := rangeOf(other.OldPosition, other.OldLines)
		for ; len(own) > 0; own = own[1:] {
			if passed := rangeOf(own[0].NewPosition, own[0].NewLines); passed.meets(at) || passed.end > at.start {
				break
			}
			shift += own[0].OldLines - own[0].NewLines
		}
		if len(own) > 0 && rangeOf(own[0].NewPosition, own[0].NewLines).meets(at) {
			// An edit that only takes the change back does not show.
			clean = clean && linesOf(other, gitdiff.OpAdd) == linesOf(own[0], gitdiff.OpDelete) && linesOf(other, gitdiff.OpDelete) == linesOf(own[0], gitdiff.OpAdd)
			continue
		}
		out.WriteString(strings.Join(lines[copied:at.start+shift], ""))
		copied = at.end + shift
		if out.Len() > 0 && !strings.HasSuffix(out.String(), "\n") {
			out.WriteByte('\n')
		}
		out.WriteString(linesOf(other, gitdiff.OpAdd))
	}
	out.WriteString(strings.Join(lines[copied:], ""))
	return out.String(), clean
}

func linesOf(fragment *gitdiff.TextFragment, op gitdiff.LineOp) string {
	var text strings.Builder
	for _, line := range fragment.Lines {
		if line.Op == op {
			text.WriteString(line.Line)
		}
	}
	return text.String()
}

// fragments compares two blobs as text, with no context.
func fragments(ctx context.Context, g git.Git, oldBlob, newBlob string) ([]*gitdiff.TextFragment, error) {
	// Git compares blobs only with its porcelain, which the user's settings would otherwise steer.
	patch, err := limited(ctx, withoutIndex(g), "diff", "--unified=0", "--inter-hunk-context=0", "--text", "--no-color", "--no-ext-diff",
		"--no-textconv", "--no-relative", "--src-prefix=a/", "--dst-prefix=b/", oldBlob, newBlob, "--")
	if err != nil {
		return nil, err
	}
	files, _, err := gitdiff.Parse(strings.NewReader(patch))
	if err != nil || len(files) == 0 {
		return nil, err
	}
	return files[0].TextFragments, nil
}
