// Package git runs the git program. Every git command of agentd goes through it.
package git

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"agentd/rpc"
)

// Env returns env less what would point git at another checkout than the one that it runs in, as inside a hook.
func Env(env rpc.Env) rpc.Env {
	env = maps.Clone(env)
	for _, name := range [...]string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_IMPLICIT_WORK_TREE", "GIT_NAMESPACE",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_QUARANTINE_PATH",
	} {
		delete(env, name)
	}
	return env
}

// Git is one git program, as run in one directory. Its methods that return a Git change only the copy.
type Git struct {
	Program string
	Dir     string
	Env     rpc.Env
	// pinned are variables that name the repository or the index, and input is git's stdin.
	pinned   []string
	settings []string
	input    string
	adjust   func(*exec.Cmd)
}

// In runs git in another directory.
func (g Git) In(dir string) Git {
	g.Dir = dir
	return g
}

// At names a repository outright, so that git neither takes the one around it nor needs the
// work tree that its settings name. With no root, only commands that need no files make sense.
func (g Git) At(gitDir, root string) Git {
	g.Dir, g.pinned = cmp.Or(root, gitDir), nil
	return g.With("GIT_DIR="+gitDir, "GIT_WORK_TREE="+g.Dir)
}

// With adds NAME=value pairs to git's environment.
func (g Git) With(variables ...string) Git {
	g.pinned = slices.Concat(g.pinned, variables)
	return g
}

// Setting overrides git's configuration with key=value pairs.
func (g Git) Setting(settings ...string) Git {
	g.settings = slices.Clip(g.settings)
	for _, setting := range settings {
		g.settings = append(g.settings, "-c", setting)
	}
	return g
}

// Plain makes git look at every file, and run no hook.
func (g Git) Plain() Git {
	return g.Setting("core.sparseCheckout=false", "core.splitIndex=false", "core.ignoreStat=false", "core.fsmonitor=", "core.safecrlf=false", "core.hooksPath=/dev/null")
}

// Reading gives git its stdin.
func (g Git) Reading(input string) Git {
	g.input = input
	return g
}

// Adjusting has each command changed just before it starts.
func (g Git) Adjusting(adjust func(*exec.Cmd)) Git {
	g.adjust = adjust
	return g
}

// Run returns git's output, less the last line end.
func (g Git) Run(ctx context.Context, args ...string) (string, error) {
	var stdout strings.Builder
	if _, err := g.Stream(ctx, &stdout, args...); err != nil {
		return "", err
	}
	return strings.TrimSuffix(stdout.String(), "\n"), nil
}

// Stream writes git's output, byte for byte, and returns its exit code: -1 if it did not exit by itself.
// Any code but 0 comes with an error.
func (g Git) Stream(ctx context.Context, stdout io.Writer, args ...string) (code int, err error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, g.Program, slices.Concat(g.settings, args)...)
	// Without its optional locks, git status leaves the index to the agent. Some of git's words are read.
	cmd.Env = slices.Concat(Env(g.Env).Pairs(), g.pinned, []string{"GIT_OPTIONAL_LOCKS=0", "LANGUAGE=en", "GIT_TERMINAL_PROMPT=0"})
	cmd.Dir, cmd.Stdout, cmd.Stderr = g.Dir, stdout, &stderr
	if g.input != "" {
		cmd.Stdin = strings.NewReader(g.input)
	}
	// Asked politely, git takes its locks and a half-made worktree away again.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, 5*time.Second
	if g.adjust != nil {
		g.adjust(cmd)
	}
	// A file is given to git as it is. Anything else is filled from a pipe, which is cut after WaitDelay.
	copied := &copier{Writer: stdout}
	if _, isFile := stdout.(*os.File); stdout != nil && !isFile {
		cmd.Stdout = copied
	}
	err = cmd.Run()
	switch code = cmd.ProcessState.ExitCode(); {
	case ctx.Err() != nil:
		return -1, ctx.Err()
	case code != 0:
		return code, rpc.Errorf(rpc.CodeFailed, "gitFailed", "git %s failed: %.2000s", subcommand(args), cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	case copied.err != nil:
		return -1, rpc.Errorf(rpc.CodeFailed, "gitFailed", "the output of git %s was not read whole: %v", subcommand(args), copied.err)
	}
	return 0, nil
}

// copier remembers why git's output did not reach its end.
type copier struct {
	io.Writer
	err error
}

func (c *copier) ReadFrom(pipe io.Reader) (n int64, err error) {
	n, c.err = io.Copy(c.Writer, pipe)
	return n, c.err
}

func subcommand(args []string) string {
	for args[0] == "-c" {
		args = args[2:]
	}
	return args[0]
}

// Commit returns the id of the commit that ref names, or "".
func (g Git) Commit(ctx context.Context, ref string) string {
	id, _ := g.Run(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", ref+"^{commit}")
	return id
}

// CommitTree makes an unsigned commit in agentd's own name, since the person may have set none for git. It moves no ref.
func (g Git) CommitTree(ctx context.Context, tree, subject string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-m", subject, tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return g.With("GIT_AUTHOR_NAME=agentd", "GIT_AUTHOR_EMAIL=agentd@localhost", "GIT_COMMITTER_NAME=agentd", "GIT_COMMITTER_EMAIL=agentd@localhost").Run(ctx, args...)
}

// Fields splits the output of a command that was given -z.
func Fields(out string) []string {
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 })
}
