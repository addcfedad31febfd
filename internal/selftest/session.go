package selftest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"agentd/aca"
	"agentd/internal/client"
	"agentd/internal/selftest/model"
	"agentd/rpc"
)

// agentName is the name of a session's one agent.
const agentName = "selftest"

// session is one agent with its own home, daemon and model.
type session struct {
	*scratch
	ctx     context.Context
	cli     *aca.CLI
	program program
	options Options
	setup   aca.Offline
	model   *model.Server
	conn    *rpc.Conn
	// changed has a value once the daemon has told of a change.
	changed chan struct{}
	// daemon is the pid below which the holder and the CLI run.
	daemon int

	recorders sync.WaitGroup
	// recordings has one for each run of the CLI.
	recordings []*bytes.Buffer
	last       Check

	started, wasReady bool
	// sent are the texts that the model must get, in order.
	sent []string
	// guards belong to the running check. Each returns what harm has been done, or nothing.
	guards []func() string
}

func openSession(ctx context.Context, cli *aca.CLI, p program, options Options, untrusted bool) (*session, error) {
	scratch, err := newScratch(p)
	if err != nil {
		return nil, err
	}
	s := &session{scratch: scratch, ctx: ctx, cli: cli, program: p, options: options, changed: make(chan struct{}, 1)}
	if s.model, err = model.Start(); err != nil {
		return nil, s.clear(fmt.Errorf("starting the scripted model: %w", err))
	}
	s.ModelURL = s.model.URL
	if s.setup, err = s.install(cli, untrusted); err == nil {
		err = s.connect()
	}
	if err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

// connect has agentd start its own daemon, which then has only the scratch environment.
func (s *session) connect() error {
	_, err := s.agentd("list")
	if err != nil {
		return err
	}
	s.conn, err = client.ConnectRunning(s.paths, func(context.Context, *rpc.Request) (any, error) {
		select {
		case s.changed <- struct{}{}:
		default:
		}
		return nil, nil
	})
	if err != nil {
		return err
	}
	var status rpc.DaemonStatus
	err = errors.Join(s.call(rpc.MethodDaemonStatus, nil, &status), s.call(rpc.MethodAgentSubscribe, rpc.SubscribeParams{}, &rpc.Subscription{}))
	s.daemon = status.PID
	return err
}

// agentd runs a command to its end even after Ctrl+C, so that none leaves a daemon half started.
func (s *session) agentd(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), busyShare*s.options.Patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, s.options.Agentd, args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.Work, s.env.Pairs(), &syscall.SysProcAttr{Setsid: true}
	output, err := cmd.CombinedOutput()
	text := strings.TrimRight(string(output), "\n")
	if err != nil {
		err = fmt.Errorf("agentd %s: %w: %s", args[0], err, text)
	}
	return text, err
}

func (s *session) call(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(s.ctx, busyShare*s.options.Patience)
	defer cancel()
	return s.conn.Call(ctx, method, params, result)
}

// try runs a check. It begins and ends at a ready agent, unless it is about the start itself.
func (s *session) try(c check) (result Check) {
	defer func() {
		switch end := recover().(type) {
		case nil:
		case verdict:
			result = Check(end)
		default:
			panic(end)
		}
		if result.Name = c.name; (!result.Passed || result.NotOffered && s.started && !s.lacks(c.name)) && s.ctx.Err() == nil {
			result.Evidence = s.evidence()
		}
		s.last = result
	}()
	s.guards = nil
	if s.lacks(c.name) {
		s.notOffered(s.cli.Name + " has no such question")
	}
	if !s.started {
		s.started = true
		s.must(rpc.MethodAgentStart, rpc.StartParams{
			Name: agentName, Kind: s.cli.Kind, Command: append([]string{s.program.path}, s.setup.Args...),
			Cwd: s.Work, Env: s.env, Cols: 120, Rows: 40,
		}, &rpc.Agent{})
		s.record()
	}
	if !c.atStart {
		s.awaitReady()
	}
	why := c.run(s)
	s.awaitReady()
	s.checkPrompts()
	return Check{Passed: true, Why: why}
}

func (s *session) close() error {
	var extras map[string]string
	if s.conn != nil {
		extras = s.extras()
		// The holder ends the CLI's descendants too, whatever their environment.
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		_ = s.conn.Call(ctx, rpc.MethodAgentRemove, rpc.RemoveParams{Agent: agentName}, &rpc.Agent{})
		cancel()
		_ = s.conn.Close()
	}
	s.model.Close()
	err := s.clear(nil)
	s.recorders.Wait()
	return errors.Join(err, s.keep(extras))
}
