// Package all lists the CLIs that are built in.
package all

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"agentd/aca"
	"agentd/aca/antigravity"
	"agentd/aca/claude"
	"agentd/aca/codex"
	"agentd/aca/copilot"
	"agentd/aca/cursor"
	"agentd/aca/gemini"
	"agentd/aca/generic"
	"agentd/aca/kilo"
	"agentd/aca/opencode"
	"agentd/aca/pi"
	"agentd/aca/practice"
	"agentd/aca/qwen"
	"agentd/internal/config"
	"agentd/internal/terminal/rows"
)

// CLIs returns the built-in CLIs, then those that the config defines. A panic in their code is contained.
func CLIs(cfg *config.Config) aca.Set {
	set := aca.Set{
		rows.WithShapes(claude.New()),
		rows.WithShapes(codex.New()),
		rows.WithShapes(pi.New()),
		rows.WithShapes(gemini.New()),
		rows.WithShapes(opencode.New()),
		rows.WithShapes(kilo.New()),
		rows.WithShapes(qwen.New()),
		rows.WithShapes(copilot.New()),
		rows.WithShapes(cursor.New()),
		cursor.NewEditor(),
		rows.WithShapes(antigravity.New()),
		practice.New(),
		generic.New(),
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Agents)) {
		profile := cfg.Agents[name]
		patterns := generic.Patterns{Working: compile(profile.Working), Input: compile(profile.Input), Question: compile(profile.Question)}
		if patterns == (generic.Patterns{}) || set.ByKind(name) != nil {
			continue
		}
		cli := generic.WithPatterns(name, patterns)
		if program := filepath.Base(profile.Command); isOwnProgram(profile) && set.ByCommand([]string{program}) == nil {
			cli.Programs = []string{program}
		}
		set = append(set, cli)
	}
	return set.Contained()
}

// compile returns nil for an empty pattern. config.Load has refused a bad one.
func compile(pattern string) *regexp.Regexp {
	if pattern == "" {
		return nil
	}
	compiled, _ := regexp.Compile(pattern)
	return compiled
}

// isOwnProgram reports whether any process of the profile's command is that CLI. It is
// not when the command is a shell or an interpreter, or a wrapper that is told what to run.
func isOwnProgram(profile config.Profile) bool {
	const general = "sh ash bash csh dash fish ksh nu pwsh tcsh zsh bun deno node nodejs perl python ruby docker env npx ssh sudo uv uvx"
	name := strings.TrimRight(filepath.Base(profile.Command), "0123456789.")
	hasOperand := len(profile.Args) > 0 && !strings.HasPrefix(profile.Args[0], "-")
	return name != "" && !hasOperand && !slices.Contains(strings.Fields(general), name)
}
