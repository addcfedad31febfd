package holder

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"agentd/aca"
	"agentd/internal/system/sock"
	"agentd/rpc"
)

// Spawn starts a detached holder from the agentd binary, and returns once the agent's process
// runs. The caller waits for the returned process when the holder has gone.
func Spawn(binary, kind string, spec Spec) (*os.Process, error) {
	input, err := json.Marshal(spec)
	if err != nil {
		return nil, err
	}
	spec.Files.Remove()
	stdin, feed, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _, _ = stdin.Close(), feed.Close() }()
	command := exec.Command(binary, "holder", "--aca", kind)
	// The runtime sizes its caches before main runs, so the limit is given here as well.
	command.Dir, command.Env, command.Stdin = "/", []string{"GOMAXPROCS=1"}, stdin
	if options := os.Getenv("GORACE"); options != "" {
		// A holder has no stderr, so a build with the race detector needs its log_path.
		command.Env = append(command.Env, "GORACE="+options)
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	stdout, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = stdout.Close() }()
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("starting a holder: %w", err)
	}
	_ = stdin.Close()
	_, _ = feed.Write(input)
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	if line = strings.TrimSpace(line); line != startedWord {
		return nil, errors.New(cmp.Or(line, fmt.Sprint("the holder ended at once: ", command.Wait())))
	}
	return command.Process, nil
}

// LastReport returns what the holder left when its agent ended.
func (f Files) LastReport() (report Report, ok bool) {
	data, err := os.ReadFile(f.exit())
	ok = err == nil && json.Unmarshal(data, &report) == nil
	return report, ok
}

// Remove deletes the files of a holder that has gone.
func (f Files) Remove() {
	for _, path := range [...]string{f.Control(), f.Terminal(), f.exit()} {
		_ = os.Remove(path)
	}
}

// RemoveExtras deletes the files that were written for a run.
func (f Files) RemoveExtras() { _ = os.RemoveAll(f.Extras()) }

// Client is a daemon's connection to a holder.
type Client struct{ conn *rpc.Conn }

// Adopt takes charge of a running holder. Reports come in order, and may come before Adopt returns.
func Adopt(ctx context.Context, files Files, onReport func(Report)) (*Client, Hello, error) {
	var hello Hello
	socket, err := sock.Dial(files.Control())
	if err != nil {
		return nil, hello, err
	}
	conn := rpc.NewClient(socket, func(_ context.Context, req *rpc.Request) (any, error) {
		var report Report
		if req.Method == methodReport && json.Unmarshal(req.Params, &report) == nil {
			onReport(report)
		}
		return nil, nil
	})
	if err := conn.Call(ctx, methodHello, struct{}{}, &hello); err != nil {
		_ = conn.Close()
		return nil, hello, err
	}
	return &Client{conn}, hello, nil
}

// Done closes when the connection has ended.
func (c *Client) Done() <-chan struct{} { return c.conn.Done() }

// AfterEnd runs f on a goroutine of its own, once the connection has ended.
func (c *Client) AfterEnd(f func()) { c.conn.AfterEnd(f) }

// Close lets go of the holder, which lives on.
func (c *Client) Close() { _ = c.conn.Close() }

func (c *Client) call(ctx context.Context, method string, params any) (report Report, err error) {
	err = c.conn.Call(ctx, method, params, &report)
	return report, err
}

// Offer hands a message to the inbox. Its outcome is in this report or a later one.
func (c *Client) Offer(ctx context.Context, offer Offer) (Report, error) {
	return c.call(ctx, methodOffer, offer)
}

// Withdraw takes an offer back, unless it is too late.
func (c *Client) Withdraw(ctx context.Context, id string) (Report, error) {
	return c.call(ctx, methodWithdraw, rpc.MessageParams{ID: id})
}

// Insert adds text to the person's draft.
func (c *Client) Insert(ctx context.Context, params rpc.InsertParams) (Report, error) {
	return c.call(ctx, methodInsert, params)
}

// Keys types as a person would.
func (c *Client) Keys(ctx context.Context, params rpc.KeysParams) (Report, error) {
	return c.call(ctx, methodKeys, params)
}

// Interrupt ends the running turn, if there is one.
func (c *Client) Interrupt(ctx context.Context) (Report, error) {
	return c.call(ctx, methodInterrupt, struct{}{})
}

// Stop ends the agent and its descendants, and then the holder.
func (c *Client) Stop(ctx context.Context) (Report, error) {
	return c.call(ctx, methodStop, struct{}{})
}

// Answer answers the open question.
func (c *Client) Answer(ctx context.Context, params rpc.AnswerParams) (result rpc.AnswerResult, err error) {
	err = c.conn.Call(ctx, methodAnswer, params, &result)
	return result, err
}

// TellStatus gives the holder behind a control socket what a CLI of that kind told its hook.
func TellStatus(ctx context.Context, control, kind string, status aca.Status) error {
	socket, err := sock.Dial(control)
	if err != nil {
		return err
	}
	conn := rpc.NewClient(socket, nil)
	defer func() { _ = conn.Close() }()
	return conn.Call(ctx, methodStatus, statusParams{Kind: kind, Status: status}, &struct{}{})
}
