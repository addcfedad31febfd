package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"agentd/aca"
	"agentd/rpc"
)

// sessionFlags name or continue a conversation.
const sessionFlags = "--session-id -r --resume -c --continue --fork-session --from-pr --teleport"

const worktreeFlags = "-w --worktree"

func launch(run aca.Launch) (aca.Launched, error) {
	args := parseArguments(run.Args)
	if !args.interactive() {
		return aca.Launched{Args: run.Args}, nil
	}
	if run.Resume != nil {
		args = slices.DeleteFunc(args, func(arg argument) bool {
			return arg.flag == "" || arg.flag == "--" || among(sessionFlags, arg.flag)
		})
		// A conversation that never had a prompt has no file, and Claude Code cannot resume it.
		if id := run.Resume.SessionID; id != "" && isSaved(run) {
			args = args.with("--resume", id)
		} else if run.HadTurn {
			return aca.Launched{}, run.Lost()
		} else if id != "" {
			args = args.with("--session-id", id)
		}
	}
	args = args.inSameWorktree(run)
	if !args.has(sessionFlags) {
		args = args.with("--session-id", uuid.NewString())
	}
	if settings, ok := hookSettings(run, args); ok {
		args = args.with("--settings", settings)
	}
	launched := aca.Launched{Args: args.words(), SessionID: args.sessionID()}
	// A conversation that began in a worktree goes back into it.
	if args.has(worktreeFlags + " -r --resume -c --continue --from-pr") {
		launched.Moves = aca.MovesProcess
	}
	return launched, nil
}

// inSameWorktree keeps a later run from making up a name for one more worktree.
func (args arguments) inSameWorktree(run aca.Launch) arguments {
	if name, given := args.last(worktreeFlags); !given || name != "" || run.Dir == "" && run.Resume == nil {
		return args
	}
	args = slices.DeleteFunc(args, func(arg argument) bool { return among(worktreeFlags, arg.flag) })
	if strings.HasSuffix(filepath.Dir(run.Dir), "/.claude/worktrees") {
		return args.with("--worktree", filepath.Base(run.Dir))
	}
	return args
}

// variables names HOME for a folder that has .claude.json beside it, which CLAUDE_CONFIG_DIR would leave behind.
func variables(path string) rpc.Env {
	folder := aca.Above(path, "projects", 2)
	if folder == "" {
		return nil
	}
	if _, err := os.Stat(filepath.Join(folder, ".claude.json")); err != nil && filepath.Base(folder) == ".claude" {
		return rpc.Env{"HOME": filepath.Dir(folder), "CLAUDE_CONFIG_DIR": ""}
	}
	return rpc.Env{"CLAUDE_CONFIG_DIR": folder}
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
