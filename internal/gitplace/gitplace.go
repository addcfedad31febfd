// Package gitplace tells which repository and branch a directory is in. It reads git's
// files itself, which is quicker than running git and takes no lock.
package gitplace

import (
	"os"
	"path/filepath"
	"strings"
)

// Place is where a directory stands.
type Place struct {
	// Project is the repository's root, shared by its worktrees, or else the directory.
	Project string
	// Checkout is the root of the work tree, and empty outside one.
	Checkout string
	// Branch is empty outside a repository, and the start of the commit's id on a detached head.
	Branch string
}

// Of returns the place of an absolute directory.
func Of(dir string) Place {
	for root := dir; filepath.IsAbs(root); root = filepath.Dir(root) {
		gitDir := filepath.Join(root, ".git")
		if target, ok := strings.CutPrefix(readLine(gitDir), "gitdir: "); ok {
			gitDir = resolve(root, target)
		}
		if head := readLine(filepath.Join(gitDir, "HEAD")); head != "" {
			return Place{Project: projectOf(root, gitDir), Checkout: root, Branch: branchOf(head)}
		}
		if root == filepath.Dir(root) {
			break
		}
	}
	return Place{Project: dir}
}

func projectOf(root, gitDir string) string {
	common := readLine(filepath.Join(gitDir, "commondir"))
	if common == "" {
		return root
	}
	if common = resolve(gitDir, common); filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	return common
}

func branchOf(head string) string {
	const shortID = 8
	branch, ok := strings.CutPrefix(head, "ref: refs/heads/")
	switch {
	case !ok:
		return head[:min(len(head), shortID)]
	case branch == ".invalid":
		// A reftable repository keeps its head elsewhere.
		return ""
	}
	return branch
}

func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

func readLine(path string) string {
	const maxSize = 8 << 10
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSize {
		return ""
	}
	data, _ := os.ReadFile(path)
	return strings.TrimSpace(string(data))
}
