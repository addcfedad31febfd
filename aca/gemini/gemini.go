// Package gemini describes Gemini CLI.
package gemini

import (
	"bufio"
	"os"
	"slices"

	"github.com/google/uuid"

	"agentd/aca"
	"agentd/internal/argv"
)

// New returns the description of Gemini CLI.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:            "gemini",
		Name:            "Gemini CLI",
		Programs:        []string{"gemini"},
		Packages:        []string{"/@google/gemini-cli/"},
		Checked:         "0.72.0",
		Offline:         offline,
		ParentEnv:       []string{"GEMINI_CLI", "GEMINI_CLI_IN_SHELL", "GEMINI_CLI_NESTED_SESSION", "GEMINI_CLI_NO_RELAUNCH"},
		Read:            read,
		ShowsTurns:      true,
		NarrowGraphemes: true,
		Input:           input(),
		Launch:          launch,
		Transcripts:     transcripts(),
	}
}

var (
	subcommands  = []string{"mcp", "extensions", "extension", "skills", "skill", "hooks", "hook", "gemma"}
	sessionFlags = []string{"--resume", "-r", "--session-id", "--session-file"}
	promptFlags  = []string{argv.Word, "--prompt", "-p", "--prompt-interactive", "-i"}
	switches     = []string{
		"--debug", "-d", "--sandbox", "-s", "--yolo", "-y", "--skip-trust", "--screen-reader", "--raw-output", "--accept-raw-output-risk",
	}
)

func launch(l aca.Launch) (aca.Launched, error) {
	args := argv.Parse(l.Args, switches...)
	if l.Resume != nil {
		kept := args.Without(slices.Concat(sessionFlags, promptFlags)...)
		id := resumableID(l.Resume.Path)
		if id == "" {
			return withNewID(kept), nil
		}
		return aca.Launched{Args: append(kept, "--resume", id), Env: markResumed(l), SessionID: id}, nil
	}
	if args.Has(sessionFlags...) || len(l.Args) > 0 && slices.Contains(subcommands, l.Args[0]) {
		// A session can also be resumed by its number, or as "latest".
		id, _ := args.Find("--session-id", "--resume", "-r")
		if !args.Has("--session-id") && uuid.Validate(id) != nil {
			id = ""
		}
		launched := aca.Launched{Args: l.Args, SessionID: id}
		if args.Has("--resume", "-r", "--session-file") {
			launched.Env = markResumed(l)
		}
		return launched, nil
	}
	return withNewID(l.Args), nil
}

func withNewID(args []string) aca.Launched {
	id := uuid.NewString()
	return aca.Launched{Args: append([]string{"--session-id", id}, args...), SessionID: id}
}

// resumableID returns the whole id of the session in a file. It is empty for one without a prompt,
// which Gemini CLI deletes or refuses to resume.
func resumableID(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	var session aca.Session
	for read, lines := newReader(path), bufio.NewReader(file); err == nil; {
		var line []byte
		line, err = lines.ReadBytes('\n')
		if _ = read(line, &session); len(session.Turns) > 0 {
			return session.ID
		}
	}
	return ""
}
