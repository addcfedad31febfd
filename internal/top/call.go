package top

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client"
	"agentd/internal/system/home"
	"agentd/rpc"
)

// outcome is the end of something that ran in the background. Only there may the model be touched.
type outcome func() tea.Cmd

// unlessDropped is an outcome that does nothing once its context has ended, as when its screen was closed.
func unlessDropped(ctx context.Context, apply outcome) outcome {
	return func() tea.Cmd {
		if ctx.Err() != nil {
			return nil
		}
		return apply()
	}
}

// call makes one request. It is not repeated, since it may have gone through.
func call(ctx context.Context, paths home.Paths, method string, params, result any) error {
	conn, err := client.Connect(ctx, paths, nil)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	return conn.Call(ctx, method, params, result)
}

// ask makes a request in the background, and gives then its result.
func ask[T any](ctx context.Context, m *model, method string, params any, then func(T, error) tea.Cmd) tea.Cmd {
	return func() tea.Msg {
		var result T
		err := call(ctx, m.Paths, method, params, &result)
		return unlessDropped(ctx, func() tea.Cmd { return then(result, err) })
	}
}

// request makes one whose result is only reported.
func (m *model) request(method string, params any, success string) tea.Cmd {
	return ask(m.ctx, m, method, params, func(_ struct{}, err error) tea.Cmd {
		m.report(err, success)
		return nil
	})
}

func (m *model) requestOf(a rpc.Agent, method, done string) tea.Cmd {
	return m.request(method, rpc.AgentParams{Agent: a.ID}, a.Name+": "+done)
}

func refusedAs(err error, reasons ...string) bool {
	return err != nil && slices.Contains(reasons, rpc.AsError(err).Reason)
}
