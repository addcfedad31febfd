package cli

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/rpc"
)

func TestBadInput(t *testing.T) {
	w := newWorld(t)
	daemon := w.Daemon().PID
	for _, c := range []struct {
		args string
		code int
		says string
	}{
		{"lst", 2, "list"},
		{"list --nope", 2, "--nope"},
		{"list extra", 2, `"extra"`},
		{"list --filter busy", 2, "active"},
		{"list --window soon", 2, "90s"},
		{"daemon", 2, "status"},
		{"daemon start", 2, `"start"`},
		{"completion csh", 2, "bash"},
		{"send api", 2, "missing TEXT"},
		{"send api hello world", 2, "quotes"},
		{"replay --kind claude", 2, "missing FILE"},
		{"replay a.cast", 2, `"kind" not set`},
		{"replay a.cast --kind Claude", 4, "a.cast"},
		{"send api -", 2, "empty"},
		{"send api \xff", 2, "UTF-8"},
		{"send api hi --when later", 2, "interrupt"},
		{"wait api --for ever", 2, "exited"},
		{"keys api", 2, "nothing to type"},
		{"keys api Entre", 2, "Entre"},
		{"resume", 2, "--all"},
		{"answer api 1 --question=", 2, "--question is empty"},
		{"run sh", 2, "terminal"},
		{"start", 2, "missing CMD"},
		{"start --name a/b sh", 2, "a/b"},
		{"start --kind nosuch sh", 2, "nosuch"},
		{"start no-such-program", 4, "no-such-program"},
		{"start --cwd nowhere sh", 4, "nowhere"},
		{"start --name api sh", 5, "api"},
		{"wait api --for working --timeout 0", 3, "api"},
		{"get nobody", 4, "nobody"},
		{"send nobody hi", 4, "nobody"},
		{"wait nobody", 4, "nobody"},
		{"messages nobody", 4, "nobody"},
		{"rm nobody", 4, "nobody"},
		{"cancel nothing", 4, "nothing"},
		{"answer api 1", 5, "no open question"},
		{"resume api", 5, "api"},
	} {
		out := w.Try(append([]string{"--json"}, strings.Fields(c.args)...)...)
		if out.Code != c.code || !strings.Contains(out.Stderr, c.says) || out.Stdout != "" {
			t.Errorf("%s: want exit code %d and %q, got %+v", c.args, c.code, c.says, out)
		}
	}
	expect(t, w.TryWith(strings.Repeat("x", rpc.MaxMessageBytes+1), "send", "api", "-"), 2, "1 MiB")
	if w.Daemon().PID != daemon || len(w.api.Prompts()) > 0 || !w.api.Get().Ready {
		t.Error("bad input reached the daemon's life or the agent")
	}
}

func TestJSONShapes(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct{ args, starts, has string }{
		{"questions", "[]", ""},
		{"messages api", "[]", ""},
		{"list --filter WORKING", "[]", ""},
		{"resume --all", "[]", ""},
		{"list", "[{", `"name":"api"`},
		{"get api", "{", `"ready":true`},
		{"send api hello", "{", `"status":`},
		{"wait api --for idle", "{", `"turn":"completed"`},
		{"messages api", "[{", `"status":"delivered"`},
		{"reply api", "{", "hello"},
		{"trace api", "{", `"path":`},
		{"explain api", "{", `"evidence":[{`},
		{"insert api half", "{", `"name":"api"`},
		{"keys api C-u", "{", `"name":"api"`},
		{"continue api", "{", `"paused":false`},
		{"rename api web", "{", `"name":"web"`},
		{"stop web", "{", `"process":"exited"`},
		{"resume --all", "[{", `"name":"web"`},
		{"rm web", "{", `"name":"web"`},
		{"list", "[]", ""},
		{"daemon status", "{", `"socket":`},
		{"version", "{", `"protocolVersion":1`},
	} {
		out := w.Run(append(strings.Fields(c.args), "--json")...)
		if !json.Valid([]byte(out)) || !strings.HasPrefix(out, c.starts) || !strings.Contains(out, c.has) || strings.Contains(out, ":null") {
			t.Errorf("%s: want %s with %s and no null, got %s", c.args, c.starts, c.has, out)
		}
	}
}

func TestCompletion(t *testing.T) {
	w := newWorld(t)
	expect(t, w.Try("completion", "bash"), 0, "__start_agentd")
	for _, command := range []string{"send", "attach", "resume"} {
		expect(t, w.Try("__complete", command, "a"), 0, "api\tpractice, idle")
	}
	expect(t, w.Try("__complete", "wait", "api", "--for", ""), 0, "exited")
}

func TestCommandsThatStartNoDaemon(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	expect(t, s.Try("--help"), 0, "Run agents:", "Talk to them:")
	expect(t, s.Try("version"), 0, "agentd ")
	expect(t, s.Try("__complete", "send", ""), 0)
	expect(t, s.Try("daemon", "stop"), 0, "not running")
	expect(t, s.Try("daemon", "status"), 4, "not running")
	if left := s.Processes(); len(left) > 0 {
		t.Errorf("these processes were started: %v", left)
	}
}

func TestConfigMistakeReachesTheUser(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	path, err := filepath.Rel(s.Work, filepath.Join(s.AgentdHome, "config.toml"))
	if err != nil {
		t.Fatal(err)
	}
	s.WriteFile(path, "\ufeffwindow_minutes = 5\r\ndefault_filter = 'busy'\r\n")
	expect(t, s.Try("list"), 1, "config.toml:2:", "busy")
	s.WriteFile(path, "default_filter = 'waiting'\n")
	s.Start(s.Practice()).AwaitReady()
	expect(t, s.Try("list", "--json"), 0, "[]")
	expect(t, s.Try("list", "--filter", "all"), 0, "practice")
}
