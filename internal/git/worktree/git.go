// Package worktree makes, reuses and removes the git worktrees in which agents run.
package worktree

import (
	"context"
	"strings"

	"agentd/internal/git"
	"agentd/internal/git/gitplace"
	"agentd/rpc"
)

// Env is git.Env.
func Env(env rpc.Env) rpc.Env { return git.Env(env) }

// Git is a client's git, with the methods of this package. The package git runs it.
type Git git.Git

func (g Git) in(dir string) Git            { return Git(git.Git(g).In(dir)) }
func (g Git) at(gitDir, root string) Git   { return Git(git.Git(g).At(gitDir, root)) }
func (g Git) with(variables ...string) Git { return Git(git.Git(g).With(variables...)) }
func (g Git) reading(input string) Git     { return Git(git.Git(g).Reading(input)) }
func (g Git) plain() Git                   { return Git(git.Git(g).Plain()) }

func (g Git) run(ctx context.Context, args ...string) (string, error) {
	return git.Git(g).Run(ctx, args...)
}

func (g Git) commit(ctx context.Context, ref string) string { return git.Git(g).Commit(ctx, ref) }

// checkout is an entry of git's list of worktrees.
type checkout struct {
	path, branch  string
	locked, stale bool
	// unfinished is true while git checks its files out, and for good if git was killed then.
	unfinished bool
}

// checkouts returns the repository's worktrees, the main one first.
func (g Git) checkouts(ctx context.Context) ([]checkout, error) {
	out, err := g.run(ctx, "worktree", "list", "--porcelain")
	if err != nil {
		return nil, rpc.Errorf(rpc.CodeRefused, "noRepository", "%s is not in a git repository that can be used: %v", g.Dir, err)
	}
	all := parseCheckouts(out, g.Dir)
	// For a submodule, or a git directory that lies apart, git lists that directory in place of the main checkout.
	if place := gitplace.Of(g.Dir); place.Repository != "" {
		all[0].path = place.Project
	}
	return all, nil
}

// parseCheckouts reads the list that git gave in a directory. It returns one checkout at least.
func parseCheckouts(out, dir string) (all []checkout) {
	for entry := range strings.SplitSeq(out, "\n\n") {
		var c checkout
		for line := range strings.SplitSeq(entry, "\n") {
			switch key, value, _ := strings.Cut(line, " "); key {
			case "worktree":
				c.path = gitplace.Resolve(dir, value)
			case "branch":
				c.branch = strings.TrimPrefix(value, "refs/heads/")
			case "locked":
				c.locked, c.unfinished = true, value == "initializing"
			case "prunable":
				c.stale = true
			}
		}
		all = append(all, c)
	}
	return all
}

// Contains reports whether dir is root or lies under it.
func Contains(root, dir string) bool { return strings.HasPrefix(dir+"/", root+"/") }
