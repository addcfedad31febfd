package all

import (
	"testing"

	"agentd/internal/config"
)

func TestProfilesWithPatternsAreKinds(t *testing.T) {
	set := CLIs(&config.Config{Agents: map[string]config.Profile{
		"bot":     {Command: "/opt/chatter", Args: []string{"--fast"}, Input: "^>"},
		"script":  {Command: "python3.12", Args: []string{"-m", "bot"}, Input: "^>"},
		"wrapped": {Command: "launcher", Args: []string{"bot"}, Working: "busy"},
		"fast":    {Command: "claude"},
		"codex":   {Command: "other", Input: "^>"},
	}})
	for kind, want := range map[string]bool{"bot": true, "script": true, "wrapped": true, "fast": false} {
		if got := set.ByKind(kind) != nil; got != want {
			t.Errorf("%s is a kind: %v", kind, got)
		}
	}
	if set.ByCommand([]string{"chatter"}) != set.ByKind("bot") {
		t.Error("a profile's own program is not recognised")
	}
	for _, program := range []string{"python3.12", "launcher", "other"} {
		if cli := set.ByCommand([]string{program}); cli != nil {
			t.Errorf("every %s is taken for %s", program, cli.Kind)
		}
	}
}

func TestEveryCLIIsContained(t *testing.T) {
	for _, cli := range CLIs(config.Default()) {
		// No parser expects to be given no screen.
		if cli.Read != nil && cli.Read(nil).Box != "" {
			t.Errorf("%s sees a box", cli.Kind)
		}
	}
}
