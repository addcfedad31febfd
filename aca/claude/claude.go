// Package claude describes Claude Code.
package claude

import (
	"time"

	"agentd/aca"
)

// New returns the description of Claude Code.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:     "claude",
		Name:     "Claude Code",
		Programs: []string{"claude", "claude.exe"},
		Packages: []string{"@anthropic-ai/claude-code/", "/claude/versions/"},
		Checked:  "2.1.358",
		Oldest:   "2.1.195",
		Offline:  offline,
		ParentEnv: []string{
			"AI_AGENT", "CLAUDECODE", "CLAUDE_EFFORT", "CLAUDE_PID", "CLAUDE_PROJECT_DIR",
			"CLAUDE_CODE_CHILD_NOTES_DIR", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_EXECPATH",
			"CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN", "CLAUDE_CODE_PERSONS_COREDUMP_FILTER",
			"CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_STARTER_READS_FOLDER_SETTINGS",
		},
		Read:       read,
		ShowsTurns: true,
		Input: aca.Input{
			Compose:     compose,
			PasteLabel:  pasteLabel(),
			SendsInTurn: true,
			Clear:       clearDraft,
			Interrupt:   []string{aca.Escape},
			Answer:      answer,
			DialogDelay: 400 * time.Millisecond,
			Rebind:      rebind,
			RebindsLive: true,
		},
		Launch:      launch,
		Optional:    []aca.Optional{{Flag: "--session-id"}, {Flag: "--settings"}},
		MCP:         &aca.MCP{Add: addServer, CallLimit: callLimit, ConnectsLate: true},
		Variables:   variables,
		ReadStatus:  readStatus,
		ReadCall:    readCall,
		Transcripts: transcripts(),
	}
}
