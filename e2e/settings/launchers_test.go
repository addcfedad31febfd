//go:build settings

package settings

import (
	"errors"
	"os"
	"os/exec"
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

// useMise makes a CLI a global package of mise's Node.js, and leaves only mise's shims to find either by.
func useMise(t *testing.T, s *testrig.Sandbox, kind string) {
	t.Helper()
	node := filepath.Join(s.Home, ".local/share/mise/installs/node/22.0.0/bin")
	s.WriteFile(s.Home+"/.config/mise/config.toml", "[tools]\nnode = '22.0.0'\n")
	// A shim is a link to mise, which goes by the link's name. The script in front of the tool would lose that.
	launcher, err := filepath.EvalSymlinks(testrig.Tool(t, "mise"))
	mise := filepath.Join(s.Bin, "mise")
	errs := []error{err, os.MkdirAll(node, 0o700), os.Symlink(filepath.Join(filepath.Dir(launcher), "bin/mise"), mise)}
	for _, program := range []string{"node", kind} {
		errs = append(errs, os.Rename(filepath.Join(s.Bin, program), filepath.Join(node, program)))
	}
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
	s.Env["MISE_OFFLINE"] = "1"
	reshim := exec.Command(mise, "reshim")
	reshim.Dir, reshim.Env = s.Work, s.Env.Pairs()
	if output, err := reshim.CombinedOutput(); err != nil {
		t.Fatalf("mise reshim: %v\n%s", err, output)
	}
	s.Env["PATH"] = s.Home + "/.local/share/mise/shims:" + s.Env["PATH"]
}

func TestMise(t *testing.T) {
	for _, kind := range clis.Kinds {
		t.Run(kind, func(t *testing.T) {
			s := testrig.New(t)
			params := s.Setup(kind, clis.Options{})
			useMise(t, s, kind)
			params.Env = s.Env
			agent := s.Start(params)
			if got := agent.Send("hello").AwaitReply(); got.Reply != "Reply to: hello" || agent.Get().Kind != kind {
				s.Fatalf("the message is %+v, and the agent a %s", got, agent.Get().Kind)
			}
			agent.Do(rpc.MethodAgentStop)
			agent.Resume()
			agent.Send("again").AwaitReply()
			if kind == "pi" {
				s.Run("selftest", kind)
			}
		})
	}
}
