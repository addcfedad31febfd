package mcp

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"agentd/internal/system/home"
	"agentd/internal/system/sock"
	"agentd/rpc"
)

// TestMain keeps a client that finds no daemon from running the tests again in place of one.
func TestMain(m *testing.M) {
	if !slices.Contains(os.Args, "serve") {
		m.Run()
	}
}

// answerAtLength stands in for a daemon, all of whose texts are too long for a result.
func answerAtLength(_ context.Context, request *rpc.Request) (any, error) {
	long := strings.Repeat("語 and more\n", 2000)
	agent := rpc.Agent{ID: "a-1", Name: "helper", Title: long}
	message := rpc.Message{ID: "m-1", Agent: agent.ID, From: "a-0", Status: rpc.StatusDelivered, Turn: rpc.TurnCompleted, Reply: long}
	switch request.Method {
	case rpc.MethodDaemonAsAgent:
		return rpc.Caller{ID: "a-0", Name: "lead"}, nil
	case rpc.MethodAgentList:
		return rpc.AgentList{Agents: slices.Repeat([]rpc.Agent{agent}, 2*maxListed)}, nil
	case rpc.MethodAgentLog:
		return rpc.LogPage{Entries: []rpc.LogEntry{{Role: rpc.RoleAgent, Text: long}}}, nil
	case rpc.MethodAgentDiff:
		return rpc.Diff{Patch: new(rpc.ContentOf(long))}, nil
	case rpc.MethodMessageList:
		return rpc.MessageList{Messages: []rpc.Message{message}}, nil
	case rpc.MethodAgentSend, rpc.MethodMessageGet, rpc.MethodMessageWait:
		return message, nil
	}
	return agent, nil
}

func connect(f *testing.F) *sdk.ClientSession {
	paths := home.In(f.TempDir())
	if err := paths.Make(); err != nil {
		f.Fatal(err)
	}
	listener, err := sock.Listen(paths.Socket)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			rpc.Serve(conn, answerAtLength)
		}
	}()
	ours, theirs := net.Pipe()
	go func() { _ = Serve(f.Context(), paths, time.Minute, theirs, theirs) }()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(f.Context(), &sdk.IOTransport{Reader: ours, Writer: ours}, nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = session.Close() })
	return session
}

// Each "*" in the arguments stands for a text that is too long for a result.
func FuzzEveryCallHasABoundedAnswer(f *testing.F) {
	session := connect(f)
	list, err := session.ListTools(f.Context(), nil)
	if err != nil {
		f.Fatal(err)
	}
	for _, arguments := range []string{
		`{}`, `null`, `["*"]`, `{"agent":"*"}`, `{"*":1}`, `{"agent":["*"]}`, `{"agent":"a","text":"*"}`, `{"kind":"*","prompt":"*","name":"*"}`,
		`{"handle":"*"}`, `{"agent":"a","offset":"*"}`, `{"agent":"a","offset":9223372036854775807}`, `{"agent":"a","turn":-1,"offset":1e3}`,
	} {
		f.Add(arguments)
	}
	f.Fuzz(func(t *testing.T, arguments string) {
		raw := json.RawMessage(strings.Replace(arguments, "*", strings.Repeat("x", 2*maxResultBytes), 3))
		if !json.Valid(raw) {
			t.Skip("no client sends it")
		}
		for _, tool := range list.Tools {
			result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool.Name, Arguments: raw})
			if err != nil {
				t.Fatalf("%s gives no result: %.300v", tool.Name, err)
			}
			const wording = 500
			if text := result.Content[0].(*sdk.TextContent).Text; text == "" || len(text) > maxResultBytes+wording {
				t.Errorf("%s gives %d bytes: %.200s", tool.Name, len(text), text)
			}
		}
	})
}
