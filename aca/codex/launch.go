package codex

import (
	"errors"
	"slices"

	"agentd/aca"
	"agentd/internal/argv"
)

// titleSetting is Codex's usual title with the thread's id after it.
const titleSetting = `tui.terminal_title=["activity","thread-name","project-name","thread-id"]`

var (
	// switches are the options that take no value.
	switches = []string{
		"--strict-config", "--cloud", "--oss", "--approve-for-me", "--full-auto", "--yolo", "--worktree", "--search",
		"--dangerously-bypass-approvals-and-sandbox", "--dangerously-bypass-hook-trust", "--no-alt-screen", "--no-daemon",
		"--last", "--all", "--include-non-interactive",
	}
	// firstStartOptions belong to a first prompt, or pick or make a place for a session.
	firstStartOptions = []string{"-i", "--image", "--last", "--all", "--include-non-interactive", "--worktree"}
	// otherCommands are the subcommands that are not a conversation in the terminal.
	otherCommands = []string{
		"agents", "exec", "e", "review", "login", "logout", "mcp", "mcp-server", "plugin", "app", "app-server",
		"remote-control", "completion", "update", "doctor", "sandbox", "debug", "apply", "a", "queue", "archive", "delete",
		"migrate-rollouts", "migrate-nfs-db", "unarchive", "cloud", "exec-server", "features", "help",
	}
)

// launch keeps the conversation in the agent's own process, where by default a shared
// server would hold it and go on with a turn after the agent has been stopped.
func launch(l aca.Launch) (aca.Launched, error) {
	// A short option may hold its value, as in -sread-only.
	joined := slices.DeleteFunc(slices.Clone(l.Args), func(arg string) bool { return len(arg) < 3 || arg[0] != '-' || arg[1] == '-' })
	args := argv.Parse(l.Args, slices.Concat(switches, joined)...)
	word := slices.IndexFunc(args, func(arg argv.Arg) bool { return arg.Flag == argv.Word })
	if word >= 0 && slices.Contains(otherCommands, args[word].Value) || args.Has("-h", "--help", "-V", "--version") {
		if l.Resume != nil {
			return aca.Launched{}, errors.New("that codex command is not a conversation, so there is none to resume")
		}
		return aca.Launched{Args: l.Args}, nil
	}
	// Of two settings of one key the later wins, so the person's own title does.
	ours := []string{"-c", titleSetting}
	if !args.Has("--remote", "--cloud") {
		ours = append(ours, "--no-daemon")
	}
	if l.Resume == nil {
		return aca.Launched{Args: slices.Concat(ours, args.Without("--no-daemon"))}, nil
	}
	id := l.Resume.SessionID
	if !isID(id) {
		return aca.Launched{}, errors.New("the id of the Codex conversation is not known")
	}
	images := slices.DeleteFunc(joined, func(arg string) bool { return arg[1] != 'i' })
	kept := args.Without(slices.Concat(firstStartOptions, images, []string{argv.Word, "--no-daemon"})...)
	return aca.Launched{Args: slices.Concat([]string{"resume", id}, ours, kept), SessionID: id}, nil
}
