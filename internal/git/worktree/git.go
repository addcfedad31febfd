// Package worktree makes, reuses and removes the git worktrees in which agents run.
package worktree

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"agentd/internal/git/gitplace"
	"agentd/rpc"
)

// repositoryEnv names the variables that tie git to one checkout, as they do inside a hook.
var repositoryEnv = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_IMPLICIT_WORK_TREE", "GIT_NAMESPACE",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_QUARANTINE_PATH",
}

// Env returns env less what would point git at another checkout than the one that it runs in.
func Env(env rpc.Env) rpc.Env {
	env = maps.Clone(env)
	for _, name := range repositoryEnv {
		delete(env, name)
	}
	return env
}

// Git is a client's git, as run in one directory.
type Git struct {
	Program string
	Dir     string
	Env     rpc.Env
	// pinned are variables that name the repository or the index, and input is git's stdin.
	pinned []string
	input  string
}

func (g Git) in(dir string) Git {
	g.Dir = dir
	return g
}

// at names a repository outright, so that git neither takes the one around it nor needs the
// work tree that its settings name. With no root, only commands that need no files make sense.
func (g Git) at(gitDir, root string) Git {
	g.Dir, g.pinned = cmp.Or(root, gitDir), nil
	return g.with("GIT_DIR="+gitDir, "GIT_WORK_TREE="+g.Dir)
}

func (g Git) with(variables ...string) Git {
	g.pinned = slices.Concat(g.pinned, variables)
	return g
}

func (g Git) reading(input string) Git {
	g.input = input
	return g
}

// run returns git's output, less the last line end.
func (g Git) run(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, g.Program, args...)
	// Without its optional locks, git status leaves the index to the agent. Some of git's words are read.
	cmd.Env = slices.Concat(Env(g.Env).Pairs(), g.pinned, []string{"GIT_OPTIONAL_LOCKS=0", "LANGUAGE=en", "GIT_TERMINAL_PROMPT=0"})
	cmd.Stdin = strings.NewReader(g.input)
	cmd.Dir, cmd.Stdout, cmd.Stderr = g.Dir, &stdout, &stderr
	// Asked politely, git takes a half-made worktree away again.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, 5*time.Second
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case cmd.ProcessState == nil || !cmd.ProcessState.Success():
		return "", rpc.Errorf(rpc.CodeFailed, "gitFailed", "git %s failed: %.2000s", subcommand(args), cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return strings.TrimSuffix(stdout.String(), "\n"), nil
}

func subcommand(args []string) string {
	for args[0] == "-c" {
		args = args[2:]
	}
	return args[0]
}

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
	var all []checkout
	for entry := range strings.SplitSeq(out, "\n\n") {
		var c checkout
		for line := range strings.SplitSeq(entry, "\n") {
			switch key, value, _ := strings.Cut(line, " "); key {
			case "worktree":
				c.path = realPath(g.Dir, value)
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
	// For a submodule, or a git directory that lies apart, git lists that directory in place of the main checkout.
	if place := gitplace.Of(g.Dir); place.Repository != "" {
		all[0].path = place.Project
	}
	return all, nil
}

// commit returns the id of the commit that ref names, or "".
func (g Git) commit(ctx context.Context, ref string) string {
	id, _ := g.run(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", ref+"^{commit}")
	return id
}

// Contains reports whether dir is root or lies under it.
func Contains(root, dir string) bool { return strings.HasPrefix(dir+"/", root+"/") }
