// Package codex describes OpenAI's Codex CLI.
package codex

import "agentd/aca"

// New returns the description of Codex.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:     "codex",
		Name:     "Codex",
		Programs: []string{"codex"},
		Packages: []string{"/@openai/codex/bin/"},
		Checked:  "0.177.3",
		Oldest:   "0.142.3",
		Offline:  offline,
		ParentEnv: []string{
			"CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_TOOL_CALL_ID", "CODEX_CI", "CODEX_VERSION",
			"CODEX_PERMISSION_PROFILE", "CODEX_MANAGED_BY_NPM", "CODEX_MANAGED_PACKAGE_ROOT",
			"CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_APPLY_PATCH_PRESERVE_LINE_ENDINGS",
		},
		Read:        read,
		ShowsTurns:  true,
		Input:       input(),
		Launch:      launch,
		Optional:    optional,
		MCP:         &aca.MCP{Add: addServer, CallLimit: callLimit},
		Variables:   variables,
		Directory:   ownWorktree,
		Transcripts: transcripts(),
	}
}
