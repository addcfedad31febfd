package worktree

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentd/internal/git"
)

// keptFolder is where removed work goes: under refs/ for files and commits, and in the git directory for whole repositories.
const keptFolder = "agentd/removed"

// keep puts all that a removal would destroy into the repository that stays, and returns where.
func keep(ctx context.Context, all []work) (kept []string, err error) {
	top := all[0]
	// Git has made the name of a worktree's git directory fit for a ref.
	label := filepath.Base(top.gitDir) + time.Now().UTC().Format("-20060102-150405-") + strings.ToLower(rand.Text()[:4])
	for i, w := range all {
		if w.root == "" || w.changes == "" && w.operation == "" && (w.doomed || len(w.orphans) == 0) {
			continue
		}
		// Two checkouts in the worktree may share a repository.
		ref := "refs/" + keptFolder + "/" + label
		if i > 0 {
			ref += "-" + strconv.Itoa(i)
		}
		if err := w.record(ctx, ref); err != nil {
			return nil, err
		}
		if w.common == top.common {
			kept = append(kept, ref)
		} else if !w.doomed {
			kept = append(kept, ref+" of "+w.common)
		}
	}
	for _, w := range all {
		hasWork := func(other work) bool {
			return other.common == w.common && (other.changes+other.operation+other.unmerged != "" || len(other.orphans) > 0)
		}
		if !w.doomed || w.gitDir != w.common || !slices.ContainsFunc(all, hasWork) {
			continue
		}
		target, err := w.copyInto(ctx, filepath.Join(top.common, keptFolder, label))
		if err != nil {
			return nil, err
		}
		kept = append(kept, target)
	}
	return kept, nil
}

// KeepFiles puts the files of the checkout at root into git, as a removal would, and returns where.
func (g Git) KeepFiles(ctx context.Context, root string) (kept []string, err error) {
	r, err := g.repositoryAt(ctx, filepath.Join(root, ".git"), root)
	if err != nil {
		return nil, err
	}
	w, err := r.findWork(ctx)
	if err != nil {
		return nil, err
	}
	return keep(ctx, []work{w})
}

// FilesCommit returns a commit on top of HEAD of the files at root as they are. No ref leads to it.
func (g Git) FilesCommit(ctx context.Context, root string) (string, error) {
	w := work{repository: repository{git: g.in(root), root: root}}
	index, err := w.readIndex(ctx)
	if err != nil {
		return "", err
	}
	_, files, err := w.writeTrees(ctx, index)
	if err != nil {
		return "", err
	}
	return w.commitTree(ctx, files, "The files of "+root, []string{"HEAD"})
}

// record points a ref at a commit of the files as they are. Its parents are HEAD, what was
// staged, and the commits that nothing else leads to.
func (w *work) record(ctx context.Context, ref string) error {
	parents := slices.Concat(strings.Fields(w.head), w.orphans)
	index, err := w.readIndex(ctx)
	if err != nil {
		return err
	}
	staged, files, err := w.writeTrees(ctx, index)
	if err != nil {
		return err
	}
	if staged != "" && staged != files {
		commit, err := w.commitTree(ctx, staged, "What was staged in "+w.root, strings.Fields(w.head))
		if err != nil {
			return err
		}
		parents = append(parents, commit)
	}
	commit, err := w.commitTree(ctx, files, "The files of "+w.root+" when it was removed", parents)
	if err == nil {
		_, err = w.git.plain().run(ctx, "update-ref", ref, commit, "")
	}
	return err
}

func (w *work) commitTree(ctx context.Context, tree, subject string, parents []string) (string, error) {
	return git.Git(w.git).CommitTree(ctx, tree, subject, parents...)
}

// copyInto makes a bare copy of the repository in a folder, and returns its path. A fetch would
// leave out stashes, logs and large files, and cannot take a shallow history.
func (w *work) copyInto(ctx context.Context, folder string) (string, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	target, err := os.MkdirTemp(folder, filepath.Base(w.name)+"-*.git")
	if err != nil {
		return "", err
	}
	// Unlike os.CopyFS, cp gets past the socket of git's file monitor.
	if out, err := exec.CommandContext(ctx, "cp", "-Rp", w.common+"/.", target).CombinedOutput(); err != nil {
		return "", errors.Join(fmt.Errorf("copying %s: %w: %.500s", w.common, err, out), os.RemoveAll(target))
	}
	git := w.git.at(target, "")
	for _, file := range []string{"config", "config.worktree"} {
		_, _ = git.run(ctx, "config", "--file", file, "--unset-all", "core.worktree") // It fails where that is not set.
	}
	_, err = git.run(ctx, "config", "--file", "config", "core.bare", "true")
	return target, err
}
