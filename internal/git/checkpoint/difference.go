package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"agentd/internal/git"
	"agentd/rpc"
)

// Difference is what some spans changed.
type Difference struct {
	// Mixed are the files that also show edits from between the spans.
	Mixed []string

	git      git.Git
	from, to string
	skipped  []Change
	paths    []string
}

// Only keeps the files at or under these paths, which are from the root. With none, it keeps all.
func (d Difference) Only(paths []string) Difference {
	if len(paths) == 0 || slices.Contains(paths, ".") {
		return d
	}
	outside := func(file string) bool {
		return !slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(file+"/", path+"/") })
	}
	d.paths, d.Mixed = paths, slices.DeleteFunc(slices.Clone(d.Mixed), outside)
	d.skipped = slices.DeleteFunc(slices.Clone(d.skipped), func(c Change) bool { return outside(c.Path) })
	return d
}

// withoutIndex saves git the reading of an index that a comparison of objects does not need.
func withoutIndex(g git.Git) git.Git { return quiet(g).With("GIT_INDEX_FILE=", "GIT_DIFF_OPTS=") }

func (d Difference) run(ctx context.Context, format ...string) (string, error) {
	return limited(ctx, withoutIndex(d.git).With("GIT_LITERAL_PATHSPECS=1"),
		slices.Concat([]string{"diff-tree", "-r", "--find-renames", "--ignore-submodules=none"}, format, []string{d.from, d.to, "--"}, d.paths)...)
}

// Files lists the changed files in the order of their paths.
func (d Difference) Files(ctx context.Context) ([]rpc.FileChange, error) {
	out, err := d.run(ctx, "-z", "--raw", "--numstat")
	if err != nil {
		return nil, err
	}
	files, err := parseFiles(git.Fields(out))
	for _, change := range d.skipped {
		files = append(files, rpc.FileChange{Path: change.Path, Status: statusOf(change), Skipped: true})
	}
	slices.SortFunc(files, func(a, b rpc.FileChange) int { return strings.Compare(a.Path, b.Path) })
	return files, err
}

func statusOf(change Change) rpc.FileStatus {
	switch {
	case !change.Old.Exists():
		return rpc.FileAdded
	case !change.New.Exists():
		return rpc.FileDeleted
	}
	return rpc.FileModified
}

// parseFiles reads git's raw list, and then its counts of the same files in the same order. A rename has two paths in both.
func parseFiles(fields []string) ([]rpc.FileChange, error) {
	files := []rpc.FileChange{}
	next := func() (field string) {
		if len(fields) > 0 {
			field, fields = fields[0], fields[1:]
		}
		return field
	}
	for len(fields) > 0 && strings.HasPrefix(fields[0], ":") {
		change, status, err := parseRaw(next())
		if err != nil {
			return nil, err
		}
		file := rpc.FileChange{
			Path: next(), Status: statusOf(change),
			OldBlob: change.Old.Blob(), NewBlob: change.New.Blob(), OldMode: change.Old.Mode, NewMode: change.New.Mode,
		}
		if status == 'R' {
			file.OldPath, file.Path, file.Status = file.Path, next(), rpc.FileRenamed
		}
		files = append(files, file)
	}
	for i := range files {
		file, counts := &files[i], strings.SplitN(next(), "\t", 3)
		if len(counts) != 3 {
			return nil, fmt.Errorf("git did not count the lines of %q", file.Path)
		}
		file.Added, _ = strconv.Atoi(counts[0])
		file.Removed, _ = strconv.Atoi(counts[1])
		if file.Binary = counts[0] == "-"; file.Status == rpc.FileRenamed {
			_, _ = next(), next()
		}
	}
	return files, nil
}

// Total adds up a list of files.
func Total(files []rpc.FileChange) rpc.Changes {
	total := rpc.Changes{Files: len(files)}
	for _, file := range files {
		total.Added, total.Removed = total.Added+file.Added, total.Removed+file.Removed
	}
	return total
}

// Patch returns what git apply takes. It lacks the skipped files.
func (d Difference) Patch(ctx context.Context) (string, error) {
	return d.run(ctx, "--patch", "--binary")
}

// Hunks returns the hunks of each file, by its path.
func (d Difference) Hunks(ctx context.Context) (map[string][]rpc.Hunk, error) {
	patch, err := d.run(ctx, "--patch", "--unified=0")
	if err != nil {
		return nil, err
	}
	parsed, _, err := gitdiff.Parse(strings.NewReader(patch))
	hunks := map[string][]rpc.Hunk{}
	for _, file := range parsed {
		// A file that has become a link is in the patch twice.
		path := cmp.Or(file.NewName, file.OldName)
		hunks[path] = append(hunks[path], hunksOf(file.TextFragments)...)
	}
	return hunks, err
}

func hunksOf(fragments []*gitdiff.TextFragment) (hunks []rpc.Hunk) {
	const textBytes = 200
	for _, f := range fragments {
		first := f.Lines[max(0, slices.IndexFunc(f.Lines, func(line gitdiff.Line) bool { return line.Op == gitdiff.OpAdd }))].Line
		hunks = append(hunks, rpc.Hunk{
			OldStart: int(f.OldPosition), OldLines: int(f.OldLines), NewStart: int(f.NewPosition), NewLines: int(f.NewLines),
			Text: strings.ToValidUTF8(strings.TrimRight(first[:min(len(first), textBytes)], "\r\n"), ""),
		})
	}
	return hunks
}

// Blob returns the contents of a file in a tree.
func Blob(ctx context.Context, g git.Git, id string) (string, error) {
	return BlobUpTo(ctx, g, id, rpc.MaxContentBytes)
}

// BlobUpTo is Blob with a lower limit for ErrTooLarge.
func BlobUpTo(ctx context.Context, g git.Git, id string, limit int) (string, error) {
	return limitedTo(ctx, g, limit, "cat-file", "blob", id)
}

// Compare returns the unified diff of two blobs, whatever the user has set for git diff.
func Compare(ctx context.Context, g git.Git, oldID, newID string) (string, error) {
	return limited(ctx, withoutIndex(g).Setting("diff.suppressBlankEmpty=false"), "diff", "--unified=3", "--inter-hunk-context=0",
		"--diff-algorithm=myers", "--text", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", oldID+"^{blob}", newID+"^{blob}", "--")
}

// ErrTooLarge is the error for a patch or a file over rpc.MaxContentBytes.
var ErrTooLarge = errors.New("it is over the limit of 32 MiB")

// limited returns git's output byte for byte, and ends git once that is too much.
func limited(ctx context.Context, g git.Git, args ...string) (string, error) {
	return limitedTo(ctx, g, rpc.MaxContentBytes, args...)
}

func limitedTo(ctx context.Context, g git.Git, limit int, args ...string) (string, error) {
	out := boundedBuffer{limit: limit}
	_, err := g.Stream(ctx, &out, args...)
	if out.full {
		return "", ErrTooLarge
	}
	return out.text.String(), err
}

type boundedBuffer struct {
	text  strings.Builder
	limit int
	full  bool
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if b.full = b.text.Len()+len(data) > b.limit; b.full {
		return 0, ErrTooLarge
	}
	// Grow doubles the room. Write would add a quarter, and so copy a large file five times over.
	b.text.Grow(len(data))
	return b.text.Write(data)
}
