package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"agentd/internal/system/home"
	"agentd/rpc"
)

// lateReply is how long past a deadline the daemon may take to say so itself.
const lateReply = 5 * time.Second

var errSilent = &rpc.Error{Code: rpc.CodeTimeout, Reason: "timeout", Message: "timed out, and the daemon does not answer; try agentd doctor"}

// Send is agent/send across restarts of the daemon: a random key makes the retries harmless.
// A zero deadline is none.
func Send(ctx context.Context, paths home.Paths, params rpc.SendParams, deadline time.Time) (message rpc.Message, err error) {
	params.Key = rand.Text()
	err = until(ctx, paths, deadline, func(ctx context.Context, conn *rpc.Conn, _ int64) error {
		if params.At != "" {
			if err := RequireAt(ctx, conn); err != nil {
				return err
			}
		}
		return conn.Call(ctx, rpc.MethodAgentSend, params, &message)
	})
	if errors.Is(err, errSilent) {
		err = fmt.Errorf("the message may yet be queued: %w", err)
	}
	return message, err
}

// RequireAt refuses a daemon that would ignore a message's time.
func RequireAt(ctx context.Context, conn *rpc.Conn) error {
	var greeting rpc.InitializeResult
	err := conn.Call(ctx, rpc.MethodInitialize, rpc.InitializeParams{}, &greeting)
	if err == nil && !greeting.Capabilities[rpc.CapabilityAt] {
		return rpc.ErrNoAt()
	}
	return err
}

// AwaitAgent is agent/wait across restarts of the daemon. A zero deadline is none.
func AwaitAgent(ctx context.Context, paths home.Paths, params rpc.WaitParams, deadline time.Time) (agent rpc.Agent, err error) {
	err = until(ctx, paths, deadline, func(ctx context.Context, conn *rpc.Conn, timeoutMs int64) error {
		params.TimeoutMs = timeoutMs
		return conn.Call(ctx, rpc.MethodAgentWait, params, &agent)
	})
	return agent, err
}

// AwaitMessage is message/wait across restarts of the daemon. A zero deadline is none.
func AwaitMessage(ctx context.Context, paths home.Paths, params rpc.MessageWaitParams, deadline time.Time) (message rpc.Message, err error) {
	err = until(ctx, paths, deadline, func(ctx context.Context, conn *rpc.Conn, timeoutMs int64) error {
		params.TimeoutMs = timeoutMs
		return conn.Call(ctx, rpc.MethodMessageWait, params, &message)
	})
	return message, err
}

// until leaves the timing to the daemon, whose error can say what was in the way.
func until(ctx context.Context, paths home.Paths, deadline time.Time, wait func(context.Context, *rpc.Conn, int64) error) error {
	if deadline.IsZero() {
		return Persist(ctx, paths, func(conn *rpc.Conn) error { return wait(ctx, conn, 0) })
	}
	ctx, cancel := context.WithDeadline(ctx, deadline.Add(lateReply))
	defer cancel()
	return explainSilence(Persist(ctx, paths, func(conn *rpc.Conn) error {
		return wait(ctx, conn, max(time.Until(deadline).Milliseconds()+1, 1))
	}))
}

// Withdraw cancels a message if it can still be kept from going in. It returns the
// message as it then stands, and what held it.
func Withdraw(ctx context.Context, paths home.Paths, id string) (message rpc.Message, hold rpc.Hold, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*lateReply)
	defer cancel()
	err = Persist(ctx, paths, func(conn *rpc.Conn) error {
		call := func(method string) error {
			var fresh rpc.Message
			err := conn.Call(ctx, method, rpc.MessageParams{ID: id}, &fresh)
			if err == nil {
				message = fresh
			}
			return err
		}
		if err := call(rpc.MethodMessageGet); err != nil || !message.Status.Pending() {
			return err
		}
		hold = cmp.Or(message.HeldBy, hold)
		if err := call(rpc.MethodMessageCancel); err == nil || rpc.AsError(err).Code != rpc.CodeRefused {
			return err
		}
		return call(rpc.MethodMessageGet) // too late: it is going in
	})
	return message, hold, explainSilence(err)
}

func explainSilence(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errSilent
	}
	return err
}
