package all

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"agentd/holder"
	"agentd/internal/config"
	"agentd/internal/terminal/cast"
)

func TestEachYesSaysHowFarItReaches(t *testing.T) {
	// Each recording's questions, as the kind and then each option's grant.
	for name, want := range map[string][]string{
		"claude/approvals-fullscreen-40x24":            {"approval once always mode -", "approval once mode -"},
		"claude/approval-unnumbered-fullscreen-120x40": {"approval - once"},
		"claude/plan-fullscreen-80x24":                 {"plan mode once -"},
		"claude/startup-inline-40x24":                  {"trust - always"},
		"codex/approvals-40x24":                        {"approval once always -", "approval once session -"},
		"codex/questions-80x24":                        {"plan once mode -"},
		"codex/trust-80x24":                            {"trust always -"},
		"gemini/main-80x24":                            {"approval once session -", "approval once session - -"},
		"gemini/trust-120x40":                          {"trust always always -"},
		"opencode/main-80x24":                          {"approval once session -", "approval session -"},
		"pi/dialogs-40x24":                             {"approval once -"},
		"pi/trust-40x24":                               {"trust always always session - -"},
	} {
		kind, file, _ := strings.Cut(name, "/")
		data, err := os.ReadFile("../" + kind + "/testdata/" + file + ".cast")
		if err != nil {
			t.Fatal(err)
		}
		recording, err := cast.Read(strings.NewReader(string(data)))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, moment := range holder.Replay(recording, CLIs(&config.Config{}).ByKind(kind)) {
			if moment.Question == nil {
				continue
			}
			line, granting := string(moment.Question.Kind), false
			for _, option := range moment.Question.Options {
				line += " " + cmp.Or(string(option.Grants), "-")
				granting = granting || option.Grants != ""
			}
			if granting && !slices.Contains(got, line) {
				got = append(got, line)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s grants %q, want %q", name, got, want)
		}
	}
}
