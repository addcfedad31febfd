package pi

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"agentd/aca"
	"agentd/aca/internal/argv"
	"agentd/rpc"
)

var (
	subcommands  = []string{"install", "remove", "uninstall", "update", "list", "config", "auth", "mcp"}
	pickFlags    = []string{"--continue", "-c", "--resume", "-r"}
	sessionFlags = append([]string{"--session", "--session-id", "--fork", "--no-session"}, pickFlags...)
	switches     = []string{
		"--continue", "-c", "--resume", "-r", "--no-session", "--print", "-p", "--verbose", "--offline",
		"--approve", "-a", "--no-approve", "-na", "--no-tools", "-nt", "--no-builtin-tools", "-nbt", "--no-extensions", "-ne",
		"--no-mcp", "--no-skills", "-ns", "--no-prompt-templates", "-np", "--no-themes", "--no-context-files", "-nc",
	}
)

// launch lets the transcript say where Pi works, since it takes its directory from the session that it opens.
func launch(l aca.Launch) (aca.Launched, error) {
	args := argv.Parse(l.Args, switches...)
	if l.Resume != nil {
		kept := args.Without(append([]string{argv.Word}, sessionFlags...)...)
		if path := findSession(l); path != "" {
			return aca.Launched{Args: append(kept, "--session", path), SessionID: l.Resume.SessionID, Moves: aca.MovesSession}, nil
		}
		if l.HadTurn {
			return aca.Launched{}, l.Lost()
		}
		// Pi writes no file before the first prompt. This flag resumes a session or creates it.
		return withID(l, kept, cmp.Or(l.Resume.SessionID, uuid.NewString())), nil
	}
	if args.Has(sessionFlags...) || len(l.Args) > 0 && slices.Contains(subcommands, l.Args[0]) {
		launched := aca.Launched{Args: l.Args, Picks: args.Has(pickFlags...), Moves: aca.MovesSession}
		launched.SessionID, _ = args.Find("--session-id")
		if session, ok := args.Find("--session"); ok {
			launched.SessionID, _ = identify(session)
			launched.Picks = launched.SessionID == ""
		}
		return launched, nil
	}
	return withID(l, l.Args, uuid.NewString()), nil
}

func withID(l aca.Launch, args []string, id string) aca.Launched {
	if slices.ContainsFunc(l.Program, func(word string) bool { return olderThan(sessionIDSince, l.Path(word)) }) {
		return aca.Launched{Args: args, Moves: aca.MovesSession}
	}
	return aca.Launched{Args: append([]string{"--session-id", id}, args...), SessionID: id, Moves: aca.MovesSession}
}

// findSession returns the file of the session to resume, which may have been moved among Pi's
// folders. Pi would begin a new conversation in a file that is missing or empty.
func findSession(l aca.Launch) string {
	paths := []string{l.Resume.Path}
	for _, root := range roots(l.Env, l.Args, l.Cwd) {
		for _, pattern := range []string{"*.jsonl", "*/*.jsonl"} {
			found, _ := fs.Glob(os.DirFS(root), pattern)
			for _, path := range found {
				if id, _ := identify(path); id != "" && id == l.Resume.SessionID {
					paths = append(paths, filepath.Join(root, path))
				}
			}
		}
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			return path
		}
	}
	return ""
}

// variables tells the usual place, AGENT/sessions/--DIRECTORY--/, from a folder of sessions alone.
func variables(path string) rpc.Env {
	if agent := aca.Above(path, "sessions", 2); agent != "" && strings.HasSuffix(filepath.Dir(path), "--") {
		return rpc.Env{"PI_CODING_AGENT_DIR": agent}
	}
	return rpc.Env{"PI_CODING_AGENT_SESSION_DIR": filepath.Dir(path)}
}
