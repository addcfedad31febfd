//go:build settings

package settings

import (
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/all"
	"agentd/internal/config"
	"agentd/internal/selftest"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// claudeUser is a user's set-up of Claude Code, and the checks that it could break.
type claudeUser struct {
	settings, files aca.Table
	args            []string
	checks          string
}

// check runs the checks without OSC 7501, which would hide a misread screen.
func (user claudeUser) check(t *testing.T, program string) {
	cli := *all.CLIs(&config.Config{}).ByKind("claude")
	stock := cli.Offline
	cli.Offline = func(stage aca.Stage) aca.Offline {
		setup := stock(stage)
		maps.Copy(setup.Files[setup.Settings].(aca.Table), user.settings)
		maps.Copy(setup.Files, user.files)
		setup.Args, setup.Env["AGENTD_PROGRAM_STATUS"] = user.args, "0"
		return setup
	}
	report, err := selftest.Run(t.Context(), &cli, selftest.Options{
		Agentd: testrig.New(t).Binary, Env: rpc.Env{"PATH": filepath.Dir(program)},
		Questions: true, Large: true, Only: regexp.MustCompile("^(" + user.checks + ")$"),
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, check := range report.Checks {
		if !check.Passed || check.NotOffered {
			t.Errorf("%s: %s\n%s", check.Name, check.Why, check.Evidence)
		}
	}
}

func claudeHook(command string) []aca.Table {
	return []aca.Table{{"hooks": []aca.Table{{"type": "command", "command": command}}}}
}

const claudeKeys = `{"bindings": [
	{"context": "Chat", "bindings": {"enter": "chat:newline", "ctrl+s": "chat:submit", "escape": "chat:stash", "ctrl+q": "chat:cancel", "ctrl+u": "chat:undo"}},
	{"context": "Select", "bindings": {"enter": null, "ctrl+y": "select:accept", "down": null, "ctrl+f": "select:next", "1": "select:last"}}
]}`

// claudeMCPServer offers one tool.
const claudeMCPServer = `while read -r line; do
	id=$(printf %s "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
	case $line in
	*'"initialize"'*) result='{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},"serverInfo":{"name":"mine","version":"1"}}' ;;
	*tools/list*) result='{"tools":[{"name":"look","description":"Looks","inputSchema":{"type":"object"}}]}' ;;
	*) result='{}' ;;
	esac
	[ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$result"
done`

// These are run on the oldest version too, whose footer and dialogs differ the most.
func TestClaudeSettings(t *testing.T) {
	const turns = "held send|draft|approval|interrupt"
	users := map[string]claudeUser{
		"keys":               {files: aca.Table{".claude/keybindings.json": claudeKeys}, checks: turns + "|choice|multi|free text|trust"},
		"vim":                {settings: aca.Table{"editorMode": "vim"}, checks: turns + "|shell text|free text"},
		"inline":             {settings: aca.Table{"tui": "default"}, checks: turns + "|choice|plan"},
		"large texts":        {checks: "large.*"},
		"large texts inline": {settings: aca.Table{"tui": "default"}, checks: "large.*"},
		"status line": {checks: turns, settings: aca.Table{
			"statusLine": aca.Table{"type": "command", "command": `printf '❯ main ✻ busy…\n────────────\n1. one 2. two\n'`},
		}},
		"spinner words": {checks: turns, settings: aca.Table{
			"spinnerVerbs":     aca.Table{"mode": "replace", "verbs": []string{"Waiting for 3 ducks", "考え中"}},
			"showTurnDuration": false, "prefersReducedMotion": true,
		}},
		"hooks and MCP servers": {
			settings: aca.Table{"hooks": aca.Table{
				"SessionStart": claudeHook("echo hello"), "UserPromptSubmit": claudeHook("sleep 1"),
				"PreToolUse": claudeHook("echo no >&2; exit 1"), "Stop": claudeHook("sleep 1"),
			}},
			files:  aca.Table{"mcp.sh": claudeMCPServer, "mcp.json": `{"mcpServers": {"mine": {"command": "sh", "args": ["../mcp.sh"]}, "broken": {"command": "false"}}}`},
			args:   []string{"--mcp-config=../mcp.json"},
			checks: "start|" + turns,
		},
	}
	for version, program := range map[string]string{"pinned": testrig.Tool(t, "claude"), "oldest": testrig.Version(t, "claude", "2.1.195")} {
		for name, user := range users {
			t.Run(version+"/"+name, func(t *testing.T) { user.check(t, program) })
		}
	}
}

func TestClaudeThemes(t *testing.T) {
	for _, theme := range []string{"auto", "dark", "light", "dark-daltonized", "light-daltonized", "dark-ansi", "light-ansi"} {
		t.Run(theme, func(t *testing.T) {
			claudeUser{settings: aca.Table{"theme": theme}, checks: "draft|edit|choice"}.check(t, testrig.Tool(t, "claude"))
		})
	}
}

func TestClaudePermissionModes(t *testing.T) {
	for _, mode := range []string{"acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"} {
		t.Run(mode, func(t *testing.T) {
			user := claudeUser{args: []string{"--permission-mode", mode}, checks: "held send|draft|interrupt"}
			// Claude Code lets root bypass permissions only in a sandbox.
			user.settings = aca.Table{"skipDangerousModePermissionPrompt": true, "env": aca.Table{"IS_SANDBOX": "1"}}
			user.check(t, testrig.Tool(t, "claude"))
		})
	}
}

func TestClaudeInVimsNormalMode(t *testing.T) {
	s := testrig.New(t)
	agent := s.StartCLI("claude", clis.Options{Settings: aca.Table{"editorMode": "vim"}})
	agent.AwaitScreen("-- INSERT")
	for _, text := range []string{"dd is no command", "!nor is this"} {
		agent.AwaitReady()
		if strings.Contains(agent.Peek(), "-- INSERT") {
			agent.Press("Escape")
		}
		s.Eventually("normal mode", func() bool { return !strings.Contains(agent.Peek(), "-- INSERT") })
		if got := agent.Send(text).AwaitReply(); got.Reply != "Reply to: "+text {
			s.Fatalf("got %+v", got)
		}
	}
}
