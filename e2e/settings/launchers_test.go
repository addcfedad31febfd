//go:build settings

package settings

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"agentd/internal/system/script"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// launchers each start a CLI in one of the ways that people do. The CLI itself is npm's link to it.
var launchers = map[string]func(*testing.T, *testrig.Sandbox, rpc.StartParams) *testrig.Agent{
	"npx": func(t *testing.T, s *testrig.Sandbox, params rpc.StartParams) *testrig.Agent {
		node, _ := filepath.EvalSymlinks(testrig.Tool(t, "node"))
		s.WriteFile("package.json", "{}")
		writeScript(t, s.Path("node_modules/.bin/"+params.Command[0]), `exec `+toolOf(t, params)+` "$@"`)
		params.Command = append([]string{filepath.Join(filepath.Dir(node), "npx"), "--offline"}, params.Command...)
		return s.Start(params)
	},
	// As those of asdf and mise do.
	"a shim that becomes the CLI": func(t *testing.T, s *testrig.Sandbox, params rpc.StartParams) *testrig.Agent {
		return startBehindShim(t, s, params, `exec `+toolOf(t, params)+` "$@"`)
	},
	// As Volta's does.
	"a shim that waits for the CLI": func(t *testing.T, s *testrig.Sandbox, params rpc.StartParams) *testrig.Agent {
		return startBehindShim(t, s, params, toolOf(t, params)+` "$@"; exit $?`)
	},
	"a shell function": func(_ *testing.T, s *testrig.Sandbox, params rpc.StartParams) *testrig.Agent {
		return startInShell(s, params, `ai() { MINE=1 command "$@"; }`)
	},
	"a shell function with a subshell": func(_ *testing.T, s *testrig.Sandbox, params rpc.StartParams) *testrig.Agent {
		return startInShell(s, params, `ai() ( export MINE=1; command "$@"; echo over )`)
	},
}

func toolOf(t *testing.T, params rpc.StartParams) string {
	return script.Quote([]string{testrig.Tool(t, params.Command[0])})
}

func writeScript(t *testing.T, path, body string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
}

func startBehindShim(t *testing.T, s *testrig.Sandbox, params rpc.StartParams, body string) *testrig.Agent {
	shim := filepath.Join(s.Home, "shims", params.Command[0])
	writeScript(t, shim, "echo 'resolving a version'\n"+body)
	params.Command[0] = shim
	return s.Start(params)
}

func startInShell(s *testrig.Sandbox, params rpc.StartParams, function string) *testrig.Agent {
	agent := s.Start(rpc.StartParams{Command: []string{"bash", "--norc"}})
	agent.AwaitHeld(rpc.HoldShell)
	agent.Type(function+"; ai "+script.Quote(params.Command), "Enter")
	agent.Await("the CLI", func(now rpc.Agent) bool { return now.Kind == params.Command[0] })
	return agent
}

func TestLaunchers(t *testing.T) {
	const kind = "claude"
	for name, launch := range launchers {
		t.Run(name, func(t *testing.T) {
			s := testrig.New(t)
			agent := launch(t, s, s.Setup(kind, clis.Options{}))
			// It is sent before the CLI has drawn anything.
			if got := agent.Send("hello").AwaitReply(); got.Reply != "Reply to: hello" || agent.Get().Kind != kind {
				s.Fatalf("the message is %+v, and the agent a %s", got, agent.Get().Kind)
			}
			if texts := s.Model.Texts(); !slices.Equal(texts, []string{"hello"}) {
				s.Fatalf("the model got %q", texts)
			}
		})
	}
}
