// Package qwen describes Qwen Code, which descends from Gemini CLI.
package qwen

import (
	"agentd/aca"
)

// New returns the description of Qwen Code.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:        "qwen",
		Name:        "Qwen Code",
		Programs:    []string{"qwen"},
		Packages:    []string{"/@qwen-code/qwen-code/"},
		Checked:     "0.24.4",
		Oldest:      "0.21.2",
		Offline:     offline,
		HasLauncher: true,
		ParentEnv:   []string{"QWEN_CODE", "QWEN_CODE_SESSION_ID", "QWEN_CODE_PROJECT_DIR", "QWEN_CODE_NO_RELAUNCH", "QWEN_CODE_LAUNCHER_PID"},
		Read:        read,
		ShowsTurns:  true,
		NeedsFocus:  true, // Without it the box has no cursor, by which a hint is told from a draft.
		Input:       input(),
		Launch:      launch,
		Optional:    []aca.Optional{{Flag: "--session-id"}},
		MCP:         &aca.MCP{Add: addServer, CallLimit: callLimit, ConnectsLate: true},
		Variables:   variables,
		Transcripts: transcripts(),
	}
}
