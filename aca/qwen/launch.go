package qwen

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"agentd/aca"
	"agentd/aca/internal/argv"
)

var (
	subcommands  = []string{"auth", "board", "channel", "extensions", "hooks", "mcp", "review", "sandbox", "serve", "sessions", "update"}
	reopenFlags  = []string{"--resume", "-r", "--continue", "-c"}
	sessionFlags = []string{"--resume", "-r", "--continue", "-c", "--session-id", "--fork-session"}
	promptFlags  = []string{argv.Word, "--prompt", "-p", "--prompt-interactive", "-i"}
	// listFlags take all the words up to the next flag.
	listFlags = []string{
		"--fallback-model", "--allowed-mcp-server-names", "--allowed-tools", "--extensions", "-e", "--include-directories", "--add-dir",
		"--core-tools", "--exclude-tools", "--disabled-slash-commands",
	}
	switches = []string{
		"--continue", "-c", "--fork-session", "--debug", "-d", "--sandbox", "-s", "--yolo", "-y", "--bare", "--safe-mode", "--insecure",
		"--telemetry", "--chat-recording", "--openai-logging", "--screen-reader", "--experimental-lsp",
	}
)

const worktreeFlag = "--worktree"

func isSubcommand(args []string) bool { return len(args) > 0 && slices.Contains(subcommands, args[0]) }

// parse counts the further words of a list as part of its flag, so that they are not taken for a prompt.
func parse(args []string) argv.List {
	list := argv.Parse(args, switches...)
	for i := 1; i < len(list); i++ {
		if list[i].Flag == argv.Word && list[i].Value != "" && slices.Contains(listFlags, list[i-1].Flag) {
			list[i].Flag = list[i-1].Flag
		}
	}
	return list
}

func launch(l aca.Launch) (aca.Launched, error) {
	if isSubcommand(l.Args) {
		return aca.Launched{Args: l.Args}, nil
	}
	args := parse(l.Args)
	var run aca.Launched
	if args.Has(worktreeFlag) {
		// Without a name, the flag would make another worktree at each run.
		if run.Moves = aca.MovesProcess; l.Dir != "" {
			run.Cwd, run.Dir, args = l.Dir, l.Dir, parse(args.Without(worktreeFlag))
		}
	}
	if l.Resume != nil {
		args = parse(args.Without(slices.Concat(sessionFlags, promptFlags)...))
		if info, err := os.Stat(l.Resume.Path); err == nil && info.Size() > 0 {
			run.SessionID = strings.TrimSuffix(filepath.Base(l.Resume.Path), transcriptSuffix)
			run.Args = append([]string{"--resume", run.SessionID}, args.Without()...)
			return run, nil
		}
		if l.HadTurn {
			return aca.Launched{}, l.Lost()
		}
	}
	if run.Args = args.Without(); !args.Has(sessionFlags...) {
		run.SessionID = uuid.NewString()
		run.Args = append([]string{"--session-id", run.SessionID}, run.Args...)
		return run, nil
	}
	// A session can also be resumed by its title, and a fork gets an id of its own.
	if id, _ := args.Find("--session-id", "--resume", "-r"); uuid.Validate(id) == nil && !args.Has("--fork-session") {
		run.SessionID = id
	}
	run.Picks = run.SessionID == "" && args.Has(reopenFlags...)
	return run, nil
}
