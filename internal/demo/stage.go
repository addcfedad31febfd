// Package demo shows what agentd does, by running its real commands on a practice agent.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"agentd/internal/client"
	"agentd/internal/client/display"
	"agentd/internal/system/home"
	"agentd/rpc"
)

// patience bounds each step, so that a fault ends the demo with an error.
const patience = 30 * time.Second

// stage is where the story plays. After the first error its steps do nothing.
type stage struct {
	ctx   context.Context
	out   io.Writer
	style display.Style
	pace  time.Duration

	root, work string
	paths      home.Paths
	hasGit     bool
	// holder is the pid of the agent's holder, once that is known.
	holder   int
	chapters int
	err      error
}

// Run tells the story, and pauses for pace after each command so that a person can follow.
// However it ends, it leaves no process and no file.
func Run(ctx context.Context, out io.Writer, pace time.Duration) error {
	root, err := os.MkdirTemp("", "agentd-demo-")
	if err != nil {
		return err
	}
	s := &stage{ctx: ctx, out: out, style: display.StyleOf(out), pace: pace}
	if s.err = s.furnish(root); s.err == nil {
		s.tell()
	}
	if ctx.Err() != nil {
		s.err = errors.New("the demo was interrupted")
	}
	if err := errors.Join(s.err, s.clear(), os.RemoveAll(root)); err != nil {
		return err
	}
	s.print("\nThe agent, the daemon and the temporary home are gone. Now try your own CLI:\n\n  agentd run claude\n")
	return s.err
}

func (s *stage) furnish(root string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if s.root, err = filepath.EvalSymlinks(root); err != nil {
		return err
	}
	s.work, s.paths = filepath.Join(s.root, "shop"), home.In(filepath.Join(s.root, "home"))
	err = errors.Join(os.Mkdir(s.work, 0o700), os.Symlink(self, filepath.Join(s.root, "agentd")),
		os.WriteFile(filepath.Join(s.work, settingsFile), []byte(settings), 0o600))
	s.hasGit = err == nil && s.makeRepository() == nil
	return err
}

// makeRepository fails on a machine with no git that works.
func (s *stage) makeRepository() error {
	git, err := exec.LookPath("git")
	if err != nil {
		return err
	}
	const gitconfig = "[user]\nname = You\nemail = you@example.com\n[init]\ndefaultBranch = main\n[core]\npager = cat\n"
	err = errors.Join(os.Symlink(git, filepath.Join(s.root, "git")), os.WriteFile(filepath.Join(s.root, ".gitconfig"), []byte(gitconfig), 0o600))
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "--message", "Open the shop"}} {
		if err == nil {
			err = s.execute(io.Discard, "git", args...)
		}
	}
	return err
}

func (s *stage) stopped() bool { return s.err != nil || s.ctx.Err() != nil }

func (s *stage) print(text string) {
	if !s.stopped() {
		_, s.err = io.WriteString(s.out, text)
	}
}

func (s *stage) pause() {
	if s.stopped() {
		return
	}
	select {
	case <-time.After(s.pace):
	case <-s.ctx.Done():
	}
}

func (s *stage) chapter(title string) {
	s.chapters++
	s.print("\n" + s.style.Paint(display.Bold, fmt.Sprintf("%d. %s", s.chapters, title)) + "\n")
}

func (s *stage) say(text string) {
	s.print(s.style.Paint(display.Faint, "# "+text) + "\n")
	s.pause()
}

func (s *stage) touch(path string) {
	if !s.stopped() {
		s.err = os.WriteFile(path, nil, 0o600)
	}
}

// run shows a command of agentd and runs it.
func (s *stage) run(args ...string) { s.runProgram("agentd", args...) }

func (s *stage) runProgram(program string, args ...string) {
	shown := slices.Clone(args)
	for i, arg := range shown {
		if strings.Contains(arg, " ") {
			shown[i] = strconv.Quote(arg)
		}
	}
	s.print(s.style.Paint(display.Cyan, "$ "+program+" "+strings.Join(shown, " ")) + "\n")
	if !s.stopped() {
		s.err = s.execute(s.out, program, args...)
	}
	s.pause()
}

// execute runs a command to its end even after Ctrl+C, so that none leaves a daemon half started.
func (s *stage) execute(out io.Writer, program string, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, filepath.Join(s.root, program), args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.work, out, &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// None of the person's own environment, which could lead to their agents or transcripts.
	cmd.Env = []string{"HOME=" + s.root, home.Variable + "=" + s.paths.Home, "PATH=" + s.root + ":/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM=1"}
	for _, name := range []string{"TERM", "NO_COLOR"} {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s %s: %w: %s", program, args[0], err, strings.TrimSpace(stderr.String()))
	}
	return nil
}

// await waits until the agent and its latest message are in a state, and returns the agent.
func (s *stage) await(what string, holds func(rpc.Agent, rpc.Message) bool) (agent rpc.Agent) {
	if s.stopped() {
		return agent
	}
	ctx, cancel := context.WithTimeout(s.ctx, patience)
	defer cancel()
	changed := make(chan struct{}, 1)
	conn, err := client.ConnectRunning(s.paths, func(context.Context, *rpc.Request) (any, error) {
		select {
		case changed <- struct{}{}:
		default:
		}
		return nil, nil
	})
	if err == nil {
		defer func() { _ = conn.Close() }()
		err = conn.Call(ctx, rpc.MethodAgentSubscribe, rpc.SubscribeParams{}, &rpc.Subscription{})
	}
	for err == nil {
		var list rpc.MessageList
		agent = rpc.Agent{}
		err = errors.Join(
			conn.Call(ctx, rpc.MethodMessageList, rpc.MessageListParams{Agent: name}, &list),
			conn.Call(ctx, rpc.MethodAgentGet, rpc.AgentParams{Agent: name}, &agent))
		var latest rpc.Message
		if n := len(list.Messages); n > 0 {
			latest = list.Messages[n-1]
		}
		if err == nil && holds(agent, latest) {
			return agent
		}
		select {
		case <-changed:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	s.err = fmt.Errorf("waiting for %s: %w", what, err)
	return agent
}
