package worktree

import (
	"context"
	"slices"
	"strings"
)

// vetCase refuses a new branch whose name, or a folder in it, differs from another's only in case.
// Git keeps a branch in a file, so on macOS the two would be one, and a commit to either would move both.
// A repository travels, so this holds on Linux too.
func (g Git) vetCase(ctx context.Context, branch string) error {
	listed, _ := g.run(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
	others := strings.Split(listed, "\n")
	if slices.Contains(others, branch) {
		return nil
	}
	for _, other := range others {
		if partsAtCase(branch, other) {
			return invalidBranch("%.80q differs from the branch %s in letter case, which git on macOS ignores; spell it the same, or use another name", branch, other)
		}
	}
	return nil
}

// partsAtCase reports whether the first part in which two names differ is the same but for case.
func partsAtCase(a, b string) bool {
	as, bs := strings.Split(a, "/"), strings.Split(b, "/")
	for i := range min(len(as), len(bs)) {
		if as[i] != bs[i] {
			return strings.EqualFold(as[i], bs[i])
		}
	}
	return false
}
