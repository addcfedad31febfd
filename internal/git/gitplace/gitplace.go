// Package gitplace tells which repository and branch a directory is in. It reads git's
// files itself, which is quicker than running git and takes no lock.
package gitplace

import (
	"os"
	"path/filepath"
	"strings"
)

// WorktreesSuffix is added to a project's path for the folder of the worktrees that agentd adds to it.
const WorktreesSuffix = ".worktrees"

// Place is where a directory stands.
type Place struct {
	// Project is the repository's root, shared by its worktrees, or else the directory.
	Project string
	// Checkout is the root of the work tree, and empty outside one.
	Checkout string
	// Branch is empty outside a repository, and the start of the commit's id on a detached head.
	Branch   string
	Detached bool
	// Repository is the git directory that all the worktrees share.
	Repository string
	// Linked is true in a worktree other than the main one.
	Linked bool
}

// Of returns the place of an absolute directory. One that has gone has only a project.
func Of(dir string) Place {
	if !filepath.IsAbs(dir) {
		return Place{Project: dir}
	}
	real, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return Place{Project: projectOfGone(dir)}
	}
	for folder := range upwards(real) {
		if gitDir := gitDirOf(folder); isGitDir(gitDir) {
			return placeOf(gitDir, folder)
		} else if gitDir != "" && gitDir != filepath.Join(folder, ".git") {
			break // Git too stops at a link to a repository that has gone.
		}
		if isGitDir(folder) {
			return placeOf(folder, "")
		}
	}
	return Place{Project: dir}
}

func projectOfGone(dir string) string {
	for folder := range upwards(filepath.Dir(dir)) {
		if folder = strings.TrimSuffix(folder, WorktreesSuffix); exists(folder) {
			if place := Of(folder); place.Repository != "" {
				return place.Project
			}
			break
		}
	}
	return dir
}

// placeOf describes a git directory that was reached through the .git in holder, or with no holder from inside.
func placeOf(gitDir, holder string) Place {
	place := Place{Repository: commonDirOf(gitDir), Checkout: holder}
	place.Linked = place.Repository != gitDir
	place.Branch, place.Detached = headOf(gitDir)
	core := readCore(place.Repository)
	switch {
	case core.bare:
		if !place.Linked {
			place.Checkout = ""
		}
	case core.worktree != "":
		if place.Project = Resolve(place.Repository, core.worktree); !place.Linked {
			place.Checkout = place.Project
		}
		return place
	case !place.Linked && holder != "":
		place.Project = holder
		return place
	}
	place.Project = ownerOf(place.Repository, holder, core.bare)
	return place
}

// ownerOf returns the folder whose .git is the repository, or else the repository. Git keeps no
// way back from a separate git directory, so the folder is looked for near one of its worktrees.
func ownerOf(repository, worktree string, bare bool) string {
	parent := filepath.Dir(repository)
	if gitDirOf(parent) == repository {
		return parent
	}
	if bare || worktree == "" {
		return repository
	}
	for folder := range upwards(worktree) {
		if folder = strings.TrimSuffix(folder, WorktreesSuffix); gitDirOf(folder) == repository {
			return folder
		}
	}
	siblings, _ := os.ReadDir(filepath.Dir(worktree))
	for _, sibling := range siblings {
		if folder := filepath.Join(filepath.Dir(worktree), sibling.Name()); sibling.IsDir() && gitDirOf(folder) == repository {
			return folder
		}
	}
	return repository
}

func headOf(gitDir string) (branch string, detached bool) {
	const shortID = 8
	head := readLine(filepath.Join(gitDir, "HEAD"))
	if head == reftableHead {
		head = headInTables(filepath.Join(gitDir, "reftable"))
	}
	if ref, ok := strings.CutPrefix(head, symbolic); ok {
		return strings.TrimPrefix(ref, "refs/heads/"), false
	}
	return head[:min(len(head), shortID)], head != ""
}
