// Package mcp is the MCP server through which an agent asks other agents. It is an ordinary client
// of the daemon, which alone decides what an agent may do.
package mcp

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"agentd/internal/client"
	"agentd/internal/system/home"
	"agentd/internal/system/version"
	"agentd/rpc"
)

// DefaultWait is a little under the shortest time that a CLI gives a call.
const DefaultWait = 50 * time.Second

const instructions = `Ask other AI coding agents in this project for a review, a second opinion or a separate piece of work.
They run in terminals that the person can see. Only the person answers their questions and approvals.`

type server struct {
	paths home.Paths
	// wait is how long a call may take.
	wait time.Duration
	// life outlasts a call, as a start must whose set-up takes longer.
	life    context.Context
	repeats repeats
	// told has the id of the last question that the model was told of, by the agent's id.
	told sync.Map
}

// Serve speaks MCP until the input ends. No call takes longer than wait.
func Serve(ctx context.Context, paths home.Paths, wait time.Duration, in io.ReadCloser, out io.WriteCloser) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{paths: paths, wait: wait, life: ctx}
	protocol := sdk.NewServer(&sdk.Implementation{Name: "agentd", Version: version.String()}, &sdk.ServerOptions{Instructions: instructions})
	s.addTools(protocol)
	protocol.AddReceivingMiddleware(s.announcing, boundingErrors)
	return protocol.Run(ctx, &sdk.IOTransport{Reader: in, Writer: out})
}

// announcing tells the daemon when the CLI has its tools, for which a first message may be waiting.
func (s *server) announcing(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if method == "tools/list" {
			defer func() { go s.announce() }()
		}
		return next(ctx, method, request)
	}
}

// announce starts no daemon: a CLI may have this server in its settings, and never call it.
func (s *server) announce() {
	if conn, err := client.ConnectRunning(s.paths, nil); err == nil {
		_ = conn.Call(s.life, rpc.MethodDaemonAsAgent, nil, &rpc.Caller{})
		_ = conn.Close()
	}
}

// offer adds a tool whose result is a text. The SDK checks the arguments, and gives an error to the model as a result.
func offer[Args any](s *server, protocol *sdk.Server, tool *sdk.Tool, run func(*toolCall, Args) (string, error)) {
	sdk.AddTool(protocol, tool, func(ctx context.Context, request *sdk.CallToolRequest, args Args) (*sdk.CallToolResult, any, error) {
		timed, cancel := context.WithTimeout(ctx, s.wait)
		defer cancel()
		c := &toolCall{Context: timed, server: s, client: ctx}
		defer c.reportProgress(request)()
		text, err := run(c, args)
		if errors.Is(err, context.DeadlineExceeded) {
			err = errors.New("agentd did not answer in time; repeat the call, which sends nothing twice")
		}
		if err != nil {
			return nil, nil, errors.New(forModel(err))
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil, nil
	})
}

// daemon is one connection, under the guards.
type daemon struct {
	ctx  context.Context
	conn *rpc.Conn
	me   rpc.Caller
}

// withDaemon calls f again if the daemon restarts under it.
func (s *server) withDaemon(ctx context.Context, f func(daemon) error) error {
	return client.Persist(ctx, s.paths, func(conn *rpc.Conn) error {
		d := daemon{ctx: ctx, conn: conn}
		if err := conn.Call(ctx, rpc.MethodDaemonAsAgent, nil, &d.me); err != nil {
			return err
		}
		return f(d)
	})
}

func ask[Result any](d daemon, method string, params any) (result Result, err error) {
	err = d.conn.Call(d.ctx, method, params, &result)
	return result, err
}

// askOnce is ask on a connection of its own.
func askOnce[Result any](c *toolCall, method string, params any) (result Result, err error) {
	err = c.withDaemon(c, func(d daemon) (err error) {
		result, err = ask[Result](d, method, params)
		return err
	})
	return result, err
}
