package gemini

import (
	"bufio"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/uuid"

	"agentd/aca"
	"agentd/aca/internal/argv"
	"agentd/rpc"
)

var (
	subcommands   = []string{"mcp", "extensions", "extension", "skills", "skill", "hooks", "hook", "gemma", "models"}
	sessionFlags  = []string{"--resume", "-r", "--session-id", "--session-file"}
	promptFlags   = []string{argv.Word, "--prompt", "-p", "--prompt-interactive", "-i"}
	worktreeFlags = []string{"--worktree", "-w"}
	switches      = []string{
		"--debug", "-d", "--sandbox", "-s", "--yolo", "-y", "--skip-trust", "--screen-reader", "--raw-output", "--accept-raw-output-risk",
	}
)

// launch starts a later run inside the worktree of the first: -w can only make a new one.
func launch(l aca.Launch) (aca.Launched, error) {
	args := argv.Parse(l.Args, switches...)
	if !args.Has(worktreeFlags...) {
		return launchSession(l)
	}
	dir := l.Dir
	if dir == "" && l.Resume != nil {
		project, _ := place(l.Resume.Path)
		dir = projectRoot(project)
	}
	if dir != "" {
		l.Args, l.Cwd = args.Without(worktreeFlags...), dir
	}
	launched, err := launchSession(l)
	launched.Cwd, launched.Dir, launched.Moves = dir, dir, aca.MovesProcess
	return launched, err
}

func launchSession(l aca.Launch) (aca.Launched, error) {
	args := argv.Parse(l.Args, switches...)
	if l.Resume != nil {
		kept := args.Without(slices.Concat(sessionFlags, promptFlags)...)
		if id := resumableID(l.Resume.Path); id != "" {
			return aca.Launched{Args: append(kept, "--resume", id), Env: markResumed(l), SessionID: id}, nil
		}
		if l.HadTurn {
			return aca.Launched{}, l.Lost()
		}
		return withNewID(kept), nil
	}
	if args.Has(sessionFlags...) || len(l.Args) > 0 && slices.Contains(subcommands, l.Args[0]) {
		// A session can also be resumed by its number, or as "latest".
		id, _ := args.Find("--session-id", "--resume", "-r")
		if !args.Has("--session-id") && uuid.Validate(id) != nil {
			id = ""
		}
		launched := aca.Launched{Args: l.Args, SessionID: id, Picks: id == "" && args.Has("--resume", "-r")}
		if args.Has("--resume", "-r", "--session-file") {
			launched.Env = markResumed(l)
		}
		return launched, nil
	}
	return withNewID(l.Args), nil
}

func variables(path string) rpc.Env {
	if folder := aca.Above(path, "tmp", 3); filepath.Base(folder) == ".gemini" {
		return rpc.Env{"GEMINI_CLI_HOME": filepath.Dir(folder)}
	}
	return nil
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
