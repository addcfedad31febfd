package conversation

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"agentd/aca"
	"agentd/rpc"
)

// Tied is what an approval's own tool call says of it.
type Tied struct {
	Diff    []rpc.FileDiff
	Command string
	Plan    string
}

// Tie finds the pending call that an approval is about.
func Tie(session *aca.Session, q *rpc.Question) Tied {
	if q.Kind == rpc.QuestionPlan {
		return Tied{Plan: ownPlan(session)}
	}
	var about aca.Subject
	if i := slices.IndexFunc(session.Calls, func(call aca.Call) bool { return call.Subject != nil }); i >= 0 && q.Kind == rpc.QuestionApproval {
		_ = contain(func() { about = session.Calls[i].Subject(q) })
	}
	return Tied{Diff: ownDiff(session, about), Command: wholeCommand(session, about)}
}

// ownDiff returns the whole change that an edit's approval would allow. It returns nothing unless
// one pending call can be told from all others as the one that is asked about.
func ownDiff(session *aca.Session, about aca.Subject) []rpc.FileDiff {
	if about.Files == "" {
		return nil
	}
	listing := readListing(about.Listing)
	var changes [][]rpc.FileDiff
	for _, call := range session.Calls {
		unnamed := func(edit aca.Edit) bool { return !namesFile(session, about, absolute(session, edit.Path)) }
		if len(call.Edits) == 0 {
			// The question may be about this call, and only a listing could show that it is not.
			if about.Unsure || call.Doing == rpc.DoingWriting && len(listing) == 0 {
				return nil
			}
		} else if !slices.ContainsFunc(call.Edits, unnamed) {
			changes = append(changes, apply(session, call.Edits))
		}
	}
	if len(listing) > 0 {
		changes = slices.DeleteFunc(changes, func(change []rpc.FileDiff) bool { return len(change) != 1 || !listing.fits(change[0]) })
	}
	exact := func(change []rpc.FileDiff) bool { return namesExactly(session, about.Files, change) }
	if !slices.ContainsFunc(changes, func(change []rpc.FileDiff) bool { return change == nil }) {
		changes = prefer(changes, exact)
	}
	changes = prefer(changes, func(change []rpc.FileDiff) bool { return len(listing) > 0 && listing.isAllOf(change[0]) })
	if changes = slices.CompactFunc(changes, slices.Equal); len(changes) != 1 {
		return nil
	}
	if several := strings.Contains(about.Files, "\n") && !about.Unsure; several && !exact(changes[0]) {
		// The call changes only some of the files that are asked about.
		return nil
	}
	return changes[0]
}

// prefer returns the changes that pass a test, or all if none does.
func prefer(changes [][]rpc.FileDiff, passes func([]rpc.FileDiff) bool) [][]rpc.FileDiff {
	if !slices.ContainsFunc(changes, passes) {
		return changes
	}
	return slices.DeleteFunc(changes, func(change []rpc.FileDiff) bool { return !passes(change) })
}

// namesFile is names, unless the question's path leads to another file that ends alike.
func namesFile(session *aca.Session, about aca.Subject, path string) bool {
	if shown, err := os.Stat(absolute(session, about.Files)); err == nil {
		file, err := os.Stat(path)
		return err == nil && os.SameFile(shown, file)
	}
	return names(about.Files, path)
}

// namesExactly reports whether a text is the paths of a change's files and no more, in any order.
func namesExactly(session *aca.Session, text string, change []rpc.FileDiff) bool {
	rest := aca.Squeeze(text)
	longestFirst := func(a, b rpc.FileDiff) int { return len(b.Path) - len(a.Path) }
	for _, diff := range slices.SortedFunc(slices.Values(change), longestFirst) {
		path := aca.Squeeze(diff.Path)
		if relative, err := filepath.Rel(session.Cwd, diff.Path); err == nil && !strings.Contains(rest, path) {
			path = aca.Squeeze(relative)
		}
		if !strings.Contains(rest, path) {
			return false
		}
		rest = strings.Replace(rest, path, "", 1)
	}
	return rest == ""
}

// listing is the numbered rows of a change as a dialog shows it, without any spaces.
type listing []listedRow

type listedRow struct{ number, sign, text string }

var numberedRow = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^ *(\d+) ([-+]?)(.*)$`) })

func readListing(text string) (l listing) {
	for _, match := range numberedRow().FindAllStringSubmatch(text, -1) {
		l = append(l, listedRow{match[1], match[2], strings.TrimSuffix(aca.Squeeze(match[3]), "…")})
	}
	return l
}

// fits reports whether each row could be from this change.
func (l listing) fits(diff rpc.FileDiff) bool {
	removed, added := changedLines(diff)
	before, after := aca.Squeeze(diff.Before), aca.Squeeze(diff.After)
	return !slices.ContainsFunc(l, func(row listedRow) bool {
		within := func(line string) bool { return strings.Contains(line, row.text) }
		switch whole := row.number + row.sign + row.text; {
		case row.sign == "-" && slices.ContainsFunc(removed, within), row.sign == "+" && slices.ContainsFunc(added, within):
			return false
		case row.sign == "" || diff.Before == "":
			// A new file is listed without signs.
			return !strings.Contains(after, row.sign+row.text) && !strings.Contains(before, row.text)
		default:
			// The rest of a wrapped line may look like a row.
			return !strings.Contains(after, whole) && !strings.Contains(before, whole)
		}
	})
}

// isAllOf reports whether the listing shows each line that a change adds, whole.
func (l listing) isAllOf(diff rpc.FileDiff) bool {
	_, added := changedLines(diff)
	return !slices.ContainsFunc(added, func(line string) bool {
		return line != "" && !slices.ContainsFunc(l, func(row listedRow) bool {
			return row.sign != "-" && row.text == line || diff.Before == "" && row.sign+row.text == line
		})
	})
}

// changedLines returns the lines from a change's first to its last, before and after, without any spaces.
func changedLines(diff rpc.FileDiff) (removed, added []string) {
	removed, added = slices.Collect(strings.Lines(diff.Before)), slices.Collect(strings.Lines(diff.After))
	for len(removed) > 0 && len(added) > 0 && removed[0] == added[0] {
		removed, added = removed[1:], added[1:]
	}
	for len(removed) > 0 && len(added) > 0 && removed[len(removed)-1] == added[len(added)-1] {
		removed, added = removed[:len(removed)-1], added[:len(added)-1]
	}
	for _, lines := range [][]string{removed, added} {
		for i, line := range lines {
			lines[i] = aca.Squeeze(line)
		}
	}
	return removed, added
}

// wholeCommand returns the whole of the command that an approval shows a part of, if just one
// pending call has that part. A subagent's calls are not known, so there must be no subagent.
func wholeCommand(session *aca.Session, about aca.Subject) (whole string) {
	shown := aca.Squeeze(about.Command)
	for _, call := range session.Calls {
		has := shown != "" && hasParts(aca.Squeeze(call.Command), shown)
		if call.Doing == rpc.DoingSpawning || has && whole != "" && whole != call.Command {
			return ""
		}
		if has {
			whole = call.Command
		}
	}
	if len(whole) > maxDiff {
		return ""
	}
	return whole
}

// hasParts reports whether a command has, in their order, the parts that are shown between ellipses.
func hasParts(command, shown string) (has bool) {
	for part := range strings.SplitSeq(shown, "…") {
		if _, command, has = strings.Cut(command, part); !has {
			break
		}
	}
	return has && strings.Trim(shown, "…") != ""
}
