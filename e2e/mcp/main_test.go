// Package mcp_test has agents ask agents through the real binary: by agentd mcp, and on the command line.
package mcp_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"agentd/internal/system/script"
	"agentd/internal/testrig"
	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// puppet is the practice agent, with a loop beside it that runs each script that is named on a pipe.
// So a test can run a command from below any agent, as the agent's own shell would.
const puppet = `pipe=$TMPDIR/$AGENTD_AGENT
rm -f "$pipe"; mkfifo "$pipe.new"; mv "$pipe.new" "$pipe"
(while read -r name; do sh "$name" & done <>"$pipe" >/dev/null 2>&1 &)
exec agentd practice
`

// world is a repository with the profile "puppet".
type world struct {
	repo.Repo
	t *testing.T
}

func newWorld(t *testing.T) world {
	w := world{repo.New(t), t}
	path := filepath.Join(w.Root, "puppet.sh")
	w.WriteFile(path, puppet)
	w.configure(fmt.Sprintf("[agents.puppet]\nkind = 'practice'\ncommand = 'sh'\nargs = [%q]\n", path))
	return w
}

func (w world) configure(more string) {
	path := filepath.Join(w.AgentdHome, "config.toml")
	w.WriteFile(path, w.Read(path)+more)
}

func (w world) onLimit(value string) {
	path := filepath.Join(w.AgentdHome, "config.toml")
	w.WriteFile(path, fmt.Sprintf("on_limit = %q\n", value)+w.Read(path))
}

func (w world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.Fatalf("%v", err)
	}
}

// start starts a puppet as a person would.
func (w world) start(name string, flags ...string) *testrig.Agent {
	w.t.Helper()
	w.Run(append(append([]string{"start", "--name", name}, flags...), "puppet")...)
	agent := w.Agent(name)
	agent.AwaitReady()
	return agent
}

// launch begins a shell script from below an agent. Its $0 is a path from which to make the names of files.
func (w world) launch(agent, path, text string) {
	w.t.Helper()
	w.WriteFile(path, text)
	name := filepath.Join(w.Env["TMPDIR"], w.Agent(agent).ID)
	var pipe *os.File
	w.Eventually("the loop of "+agent, func() bool {
		pipe, _ = os.OpenFile(name, os.O_WRONLY|syscall.O_NONBLOCK, 0)
		return pipe != nil
	})
	_, err := fmt.Fprintln(pipe, path)
	w.must(err)
	w.must(pipe.Close())
}

func (w world) scratch() string { return filepath.Join(w.Root, rand.Text()) }

// shell runs a script from below an agent.
func (w world) shell(agent, text string) testrig.Output {
	w.t.Helper()
	path := w.scratch()
	w.launch(agent, path, "("+text+"\n)"+` >"$0.out" 2>"$0.err"; echo $? >"$0.code"`)
	return w.outputOf(path)
}

func (w world) outputOf(path string) testrig.Output {
	w.t.Helper()
	w.Eventually("the command to end", func() bool { return strings.HasSuffix(w.Read(path+".code"), "\n") })
	code, err := strconv.Atoi(strings.TrimSpace(w.Read(path + ".code")))
	w.must(err)
	return testrig.Output{Stdout: w.Read(path + ".out"), Stderr: w.Read(path + ".err"), Code: code}
}

// may runs agentd from below an agent, which must succeed.
func (w world) may(agent string, args ...string) string {
	w.t.Helper()
	out := w.shell(agent, "agentd "+script.Quote(args))
	if out.Code != 0 {
		w.Fatalf("agentd %q from below %s exited %d: %s", args, agent, out.Code, out.Stderr)
	}
	return out.Stdout
}

// mayNot runs agentd from below an agent, which must be refused with those words.
func (w world) mayNot(agent, words string, args ...string) {
	w.t.Helper()
	if out := w.shell(agent, "agentd "+script.Quote(args)); out.Code != 5 || !strings.Contains(out.Stderr, words) {
		w.Fatalf("agentd %q from below %s exited %d with %q; want 5 with %q", args, agent, out.Code, out.Stderr, words)
	}
}

// model is an MCP client, in the place of an agent's CLI.
type model struct {
	w       world
	session *sdk.ClientSession

	mu       sync.Mutex
	progress []string
}

type args = map[string]any

// pipes are a command's output and input.
type pipes struct {
	io.ReadCloser
	io.WriteCloser
}

func (p pipes) Close() error { return errors.Join(p.WriteCloser.Close(), p.ReadCloser.Close()) }

// pipeTo runs agentd from below an agent, for the test to talk to.
func (w world) pipeTo(agent string, args ...string) pipes {
	w.t.Helper()
	path := w.scratch()
	w.must(syscall.Mkfifo(path+".in", 0o600))
	w.must(syscall.Mkfifo(path+".out", 0o600))
	w.launch(agent, path, "exec agentd "+script.Quote(args)+` <"$0.in" >"$0.out"`)
	in, err := os.OpenFile(path+".in", os.O_WRONLY, 0)
	w.must(err)
	out, err := os.Open(path + ".out")
	w.must(err)
	return pipes{out, in}
}

// modelOf runs agentd mcp from below an agent.
func (w world) modelOf(agent string, flags ...string) *model {
	w.t.Helper()
	server := w.pipeTo(agent, append([]string{"mcp", "--wait", "80s"}, flags...)...)
	return w.connect(&sdk.IOTransport{Reader: server.ReadCloser, Writer: server.WriteCloser})
}

// outsideModel runs agentd mcp as a CLI does that agentd has not started.
func (w world) outsideModel() *model {
	w.t.Helper()
	return w.connect(&sdk.CommandTransport{Command: w.Command("mcp", "--wait", "80s")})
}

func (w world) connect(transport sdk.Transport) (m *model) {
	w.t.Helper()
	m = &model{w: w}
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, note *sdk.ProgressNotificationClientRequest) {
			m.mu.Lock()
			defer m.mu.Unlock()
			m.progress = append(m.progress, note.Params.Message)
		},
	})
	var err error
	m.session, err = client.Connect(w.t.Context(), transport, nil)
	w.must(err)
	w.t.Cleanup(func() { _ = m.session.Close() })
	return m
}

type result struct {
	text   string
	failed bool
}

func (m *model) try(tool string, arguments args) result {
	params := &sdk.CallToolParams{Name: tool, Arguments: arguments}
	params.SetProgressToken(rand.Text())
	answer, err := m.session.CallTool(m.w.t.Context(), params)
	if err != nil {
		return result{"no result: " + err.Error(), true}
	}
	return result{answer.Content[0].(*sdk.TextContent).Text, answer.IsError}
}

// begin makes a call that the test will not wait for yet.
func (m *model) begin(tool string, arguments args) <-chan result {
	done := make(chan result, 1)
	go func() { done <- m.try(tool, arguments) }()
	return done
}

// call makes a call, whose result must have all those words.
func (m *model) call(tool string, arguments args, words ...string) string {
	m.w.t.Helper()
	return m.w.want(m.try(tool, arguments), false, words...)
}

// refused makes a call, which must fail with those words.
func (m *model) refused(tool string, arguments args, words ...string) {
	m.w.t.Helper()
	m.w.want(m.try(tool, arguments), true, words...)
}

func (w world) want(got result, failed bool, words ...string) string {
	w.t.Helper()
	for _, word := range append(words, "") {
		if got.failed != failed || !strings.Contains(got.text, word) {
			w.Fatalf("the result is %.2000q, failed: %v; want %q in it, failed: %v", got.text, got.failed, words, failed)
		}
	}
	return got.text
}

func (m *model) awaitProgress(words string) {
	m.w.t.Helper()
	m.w.Eventually("the progress "+words, func() bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		return strings.Contains(strings.Join(m.progress, "\n"), words)
	})
}

func (w world) messages(agent string) []rpc.Message {
	w.t.Helper()
	var list rpc.MessageList
	w.MustCall(rpc.MethodMessageList, rpc.MessageListParams{Agent: agent}, &list)
	return list.Messages
}

// awaitWorking returns an agent that may be yet to start, once it is in a turn.
func (w world) awaitWorking(name string) *testrig.Agent {
	w.t.Helper()
	w.Eventually(name+" to work", func() bool {
		var agent rpc.Agent
		return w.Call(rpc.MethodAgentGet, rpc.AgentParams{Agent: name}, &agent) == nil && agent.Turn == rpc.TurnRunning && agent.Queued == 0
	})
	return w.Agent(name)
}
