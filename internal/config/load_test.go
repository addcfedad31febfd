package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// loadVariants loads text as written, and as an editor on Windows would save it.
func loadVariants(t *testing.T, text string, check func(c *Config, err error)) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, variant := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		if err := os.WriteFile("config.toml", []byte(variant), 0o600); err != nil {
			t.Fatal(err)
		}
		check(Load("config.toml"))
	}
}

func TestMissingFileGivesDefaults(t *testing.T) {
	if c, err := Load(filepath.Join(t.TempDir(), "config.toml")); err != nil || !reflect.DeepEqual(c, Default()) {
		t.Fatalf("got %+v, %v", c, err)
	}
}

func TestLoad(t *testing.T) {
	const text = `Window_Minutes = 5
default_filter = "Active"
notify_command = """
cat
true"""
[agents.fast]
command = "claude"
args = ["--model", "haiku"]
env = { Mixed_Case = "1" }
[hosts.lab]
ssh = "me@lab"
`
	want := &Config{
		WindowMinutes: 5, SearchIndex: true, DefaultFilter: "active", Checkpoints: true, OnLimit: OnLimitWait, DetachKey: Default().DetachKey,
		NotifyCommand: Command{"sh", "-c", "cat\ntrue"},
		Agents:        map[string]Profile{"fast": {Command: "claude", Args: []string{"--model", "haiku"}, Env: map[string]string{"Mixed_Case": "1"}}},
		Hosts:         map[string]Host{"lab": {SSH: "me@lab"}},
	}
	loadVariants(t, text, func(c *Config, err error) {
		if err != nil || !reflect.DeepEqual(c, want) {
			t.Errorf("got %+v, %v", c, err)
		}
	})
}

func TestOnLimitTakesAnyLetterCase(t *testing.T) {
	for given, want := range map[string]string{"Continue": OnLimitContinue, "WAIT": OnLimitWait, "Codex": "codex", "Work": "Work"} {
		loadVariants(t, "on_limit = '"+given+"'\n[agents.Work]\nDelegate = true\n", func(c *Config, err error) {
			if err != nil || c.OnLimit != want || !c.Agents["Work"].Delegate {
				t.Errorf("%s gives %+v, %v", given, c, err)
			}
		})
	}
}

func TestTildeIsTheHomeFolder(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	const text = `notify_command = ["~/tell", "~/as is"]
agents.a = { command = "~/bot", env = { DIR = "~/.work", OTHER = "~you/x" } }
hosts.h = { command = ["~/enter"], agentd = "~/theirs" }`
	want := Default()
	want.NotifyCommand = Command{"/home/me/tell", "~/as is"}
	want.Agents = map[string]Profile{"a": {Command: "/home/me/bot", Env: map[string]string{"DIR": "/home/me/.work", "OTHER": "~you/x"}}}
	want.Hosts = map[string]Host{"h": {Command: []string{"/home/me/enter"}, Agentd: "~/theirs"}}
	loadVariants(t, text, func(c *Config, err error) {
		if err != nil || !reflect.DeepEqual(c, want) {
			t.Errorf("got %+v, %v", c, err)
		}
	})
}

func TestMistakesNameTheirLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"\nwindow_minutes = = 3":                    `:2: `,
		"detach_key = 'C-q'\n\ndetach_key = 'C-a'":  `:3: key detach_key is already defined`,
		"[agents.a]\n[agents.a]":                    `:2: table a already exists`,
		"# a comment\nwindow = 3":                   `:2: unknown key "window"; the keys here are window_minutes, `,
		"[agents.a]\ncommand = 'a'\narg = []":       `:3: unknown key "arg"`,
		"\n\n[host.lab]\nssh = 'lab'":               `:3: unknown key "host"`,
		"\nwindow_minutes = '30'":                   `:2: window_minutes must be a number`,
		"window_minutes = -1":                       `:1: window_minutes must be a number above 0`,
		"window_minutes = nan":                      `:1: window_minutes must be a number above 0`,
		"\ndefault_filter = 'busy'":                 `:2: default_filter cannot be "busy"; use one of all, `,
		"notify_command = ['a',\n 3]":               `:2: each item of notify_command must be a string`,
		"detach_key = 'q'":                          `:1: detach_key cannot be "q"`,
		"[agents.a]\ncommand = 'a'\nworking = '(a'": ":3: working is not a regular expression: missing closing )",
		"[agents.a]\n[agents.a.env]\nA = 1":         `:3: A must be a string`,
		"\n[agents.'a b']":                          `:2: "a b" cannot name a profile`,
		"\n[hosts.'a/b']\nssh = 'lab'":              `:2: "a/b" cannot name a host`,
		"\n[hosts.-x]\nssh = 'lab'":                 `:2: "-x" cannot name a host`,
		"[hosts.lab]\nssh = '-oBatchMode=yes'":      `:2: ssh must be one destination`,
		"\n[hosts.lab]":                             `:2: host "lab" needs either ssh or command`,
		"#" + strings.Repeat("x", 1<<20):            `: the file is over the limit of 1 MiB`,
	} {
		loadVariants(t, text, func(_ *Config, err error) {
			if err == nil || !strings.HasPrefix(err.Error(), "config.toml"+want) {
				t.Errorf("%.60q gave %v, want %s", text, err, want)
			}
		})
	}
}

func TestTheManualsExamplesLoad(t *testing.T) {
	page, err := os.ReadFile("../../docs/config.md")
	examples := strings.Split(string(page), "```toml\n")[1:]
	if len(examples) == 0 {
		t.Fatalf("found no example: %v", err)
	}
	for _, example := range examples {
		example, _, _ = strings.Cut(example, "```")
		loadVariants(t, example, func(_ *Config, err error) {
			if err != nil {
				t.Error(err)
			}
		})
	}
}
