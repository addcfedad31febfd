package claude

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/google/uuid"

	"agentd/aca"
)

// sessionFlags name or continue a conversation.
const sessionFlags = "--session-id -r --resume -c --continue --fork-session --from-pr --teleport"

func launch(run aca.Launch) (aca.Launched, error) {
	args := parseArguments(run.Args)
	if !args.interactive() {
		return aca.Launched{Args: run.Args}, nil
	}
	if run.Resume != nil {
		args = slices.DeleteFunc(args, func(arg argument) bool {
			newWorktree := among("-w --worktree", arg.flag) && arg.value == ""
			return arg.flag == "" || arg.flag == "--" || among(sessionFlags, arg.flag) || newWorktree
		})
		// A conversation that never had a prompt has no file, and Claude Code cannot resume it.
		if id := run.Resume.SessionID; id != "" && isSaved(run) {
			args = args.with("--resume", id)
		} else if id != "" {
			args = args.with("--session-id", id)
		}
	}
	if !args.has(sessionFlags) {
		args = args.with("--session-id", uuid.NewString())
	}
	if settings, ok := hookSettings(run, args); ok {
		args = args.with("--settings", settings)
	}
	return aca.Launched{Args: args.words(), SessionID: args.sessionID()}, nil
}

// sessionID returns the conversation's id, if the arguments fix it.
func (args arguments) sessionID() string {
	id, given := args.last("--session-id")
	if !given && !args.has("--fork-session") {
		id, _ = args.last("-r --resume")
	}
	if uuid.Validate(id) != nil {
		return "" // --resume also takes a name or a search term
	}
	return id
}

func isSaved(run aca.Launch) bool {
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	if exists(run.Resume.Path) {
		return true
	}
	for _, root := range roots(run.Env, nil, run.Cwd) {
		projects, _ := os.ReadDir(root)
		for _, project := range projects {
			if exists(filepath.Join(root, project.Name(), run.Resume.SessionID+transcriptSuffix)) {
				return true
			}
		}
	}
	return false
}
