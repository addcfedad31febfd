package worktree

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"agentd/internal/git/gitplace"
)

// index is a checkout's index without the marks that make git overlook a file. Both lists end each item with a NUL.
type index struct {
	entries string
	// absent are the paths that a sparse checkout leaves out.
	absent string
	// covered are the submodules that are not checked out, but have files in their folders.
	covered string
	// hidesFiles is true if there are files whose changes git status would not show.
	hidesFiles bool
}

func (r repository) readIndex(ctx context.Context) (index, error) {
	out, err := r.git.run(ctx, "ls-files", "--stage", "-v", "-z")
	var x index
	var entries, absent strings.Builder
	for line := range strings.FieldsFuncSeq(out, func(c rune) bool { return c == 0 }) {
		tag, entry, _ := strings.Cut(line, " ")
		_, path, _ := strings.Cut(entry, "\t")
		full := filepath.Join(r.root, path)
		entries.WriteString(entry + "\x00")
		skipped, assumedUnchanged := strings.EqualFold(tag, "S"), tag != strings.ToUpper(tag)
		switch {
		case skipped && !exists(full):
			absent.WriteString(path + "\x00")
		case strings.HasPrefix(entry, "160000 ") && holdsLooseFiles(full):
			x.covered, x.hidesFiles = x.covered+path+"\x00", true
		case skipped || assumedUnchanged:
			x.hidesFiles = true
		}
	}
	x.entries, x.absent = entries.String(), absent.String()
	return x, err
}

func holdsLooseFiles(folder string) bool {
	files, _ := os.ReadDir(folder)
	return len(files) > 0 && gitplace.Of(folder).Checkout != folder
}

// writeTrees stores what is staged and what is on disk, but for ignored files and other
// repositories. It works on an index of its own. Staged is empty while there are conflicts.
func (r repository) writeTrees(ctx context.Context, x index) (staged, files string, err error) {
	folder, err := os.MkdirTemp("", "agentd-index")
	if err != nil {
		return "", "", err
	}
	defer os.RemoveAll(folder)
	git := r.git.with("GIT_INDEX_FILE=" + filepath.Join(folder, "index"))
	// After a failure, the later steps do nothing.
	step := func(input string, args ...string) (out string) {
		if err == nil {
			out, err = git.reading(input).plain().run(ctx, args...)
		}
		return out
	}
	step(x.entries, "update-index", "-z", "--index-info")
	if step("", "ls-files", "--unmerged") == "" {
		staged = step("", "write-tree")
	}
	step(x.absent, "update-index", "--skip-worktree", "-z", "--stdin")
	step(x.covered, "update-index", "--force-remove", "-z", "--stdin")
	step("", "add", "--update")
	// A nested repository is listed as a folder. Git cannot add one that has no commit.
	var untracked strings.Builder
	for path := range strings.SplitAfterSeq(step("", "ls-files", "--others", "--exclude-standard", "-z"), "\x00") {
		if !strings.HasSuffix(path, "/\x00") {
			untracked.WriteString(path)
		}
	}
	step(untracked.String(), "update-index", "--add", "--replace", "-z", "--stdin")
	files = step("", "write-tree")
	return staged, files, err
}
