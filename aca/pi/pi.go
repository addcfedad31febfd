// Package pi describes Pi.
package pi

import (
	"cmp"
	"os"
	"slices"

	"github.com/google/uuid"

	"agentd/aca"
	"agentd/internal/argv"
)

// New returns the description of Pi.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:     "pi",
		Name:     "Pi",
		Programs: []string{"pi"},
		Packages: []string{"/pi-coding-agent/"},
		Checked:  "1.10.0",
		Offline:  offline,
		ParentEnv: []string{
			"PI_CODING_AGENT", "AI_AGENT", "PI_SESSION_ID", "PI_SESSION_FILE", "PI_PROVIDER", "PI_MODEL", "PI_REASONING_LEVEL",
		},
		Read:        read,
		ShowsTurns:  true,
		Input:       input(),
		Launch:      launch,
		Transcripts: transcripts(),
	}
}

var (
	subcommands  = []string{"install", "remove", "uninstall", "update", "list", "config", "auth", "mcp"}
	sessionFlags = []string{"--session", "--session-id", "--fork", "--continue", "-c", "--resume", "-r", "--no-session"}
	switches     = []string{
		"--continue", "-c", "--resume", "-r", "--no-session", "--print", "-p", "--verbose", "--offline",
		"--approve", "-a", "--no-approve", "-na", "--no-tools", "-nt", "--no-builtin-tools", "-nbt", "--no-extensions", "-ne",
		"--no-mcp", "--no-skills", "-ns", "--no-prompt-templates", "-np", "--no-themes", "--no-context-files", "-nc",
	}
)

func launch(l aca.Launch) (aca.Launched, error) {
	args := argv.Parse(l.Args, switches...)
	if l.Resume != nil {
		kept := args.Without(append([]string{argv.Word}, sessionFlags...)...)
		if _, err := os.Stat(l.Resume.Path); err == nil {
			return aca.Launched{Args: append(kept, "--session", l.Resume.Path), SessionID: l.Resume.SessionID}, nil
		}
		// Pi writes no file before the first prompt. This flag resumes a session or creates it.
		return withID(kept, cmp.Or(l.Resume.SessionID, uuid.NewString())), nil
	}
	if args.Has(sessionFlags...) || len(l.Args) > 0 && slices.Contains(subcommands, l.Args[0]) {
		id, _ := args.Find("--session-id")
		if session, ok := args.Find("--session"); ok {
			id, _ = identify(session)
		}
		return aca.Launched{Args: l.Args, SessionID: id}, nil
	}
	return withID(l.Args, uuid.NewString()), nil
}

func withID(args []string, id string) aca.Launched {
	return aca.Launched{Args: append([]string{"--session-id", id}, args...), SessionID: id}
}
