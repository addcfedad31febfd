package codex

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"agentd/aca"
)

// titleSetting is Codex's usual title with the thread's id after it.
const titleSetting = `tui.terminal_title=["activity","thread-name","project-name","thread-id"]`

var (
	// valueOptions are the options that take the next argument.
	valueOptions = []string{
		"-c", "--config", "--enable", "--disable", "--remote", "--remote-auth-token-env", "--env", "-i", "--image",
		"-m", "--model", "--local-provider", "-p", "--profile", "-s", "--sandbox", "-C", "--cd", "--add-dir",
		"-a", "--ask-for-approval",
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

// option is one option of a command line, with its values.
type option struct {
	name string
	args []string
}

// launch keeps the conversation in the agent's own process, where by default a shared
// server would hold it and go on with a turn after the agent has been stopped.
func launch(l aca.Launch) (aca.Launched, error) {
	options, command := splitArgs(l.Args)
	has := func(names ...string) bool {
		return slices.ContainsFunc(options, func(o option) bool { return slices.Contains(names, o.name) })
	}
	if slices.Contains(otherCommands, command) || has("-h", "--help", "-V", "--version") {
		if l.Resume != nil {
			return aca.Launched{}, errors.New("that codex command is not a conversation, so there is none to resume")
		}
		return aca.Launched{Args: l.Args}, nil
	}
	var ours []string
	if !has("--no-daemon", "--remote", "--cloud") {
		ours = append(ours, "--no-daemon")
	}
	// Of two settings of one key the later wins, so the person's own title does.
	ours = append(ours, "-c", titleSetting)
	if l.Resume == nil {
		return aca.Launched{Args: slices.Concat(ours, l.Args)}, nil
	}
	if !isID(l.Resume.SessionID) {
		return aca.Launched{}, errors.New("the id of the Codex conversation is not known")
	}
	args := slices.Concat([]string{"resume", l.Resume.SessionID}, ours)
	for i, o := range options {
		// An option may stand on both sides of a subcommand, but not twice on one.
		repeats := slices.ContainsFunc(options[i+1:], func(later option) bool { return slices.Equal(later.args, o.args) })
		if !repeats && !slices.Contains(firstStartOptions, o.name) {
			args = append(args, o.args...)
		}
	}
	return aca.Launched{Args: args, SessionID: l.Resume.SessionID}, nil
}

// splitArgs returns the options, and the first other word, which may be a subcommand.
func splitArgs(args []string) (options []option, command string) {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		arg := args[i]
		if !strings.HasPrefix(arg, "-") || arg == "-" {
			command = cmp.Or(command, arg)
			continue
		}
		name, _, _ := strings.Cut(arg, "=")
		if !strings.HasPrefix(arg, "--") {
			name = arg[:2]
		}
		start := i
		if slices.Contains(valueOptions, arg) && i+1 < len(args) {
			i++
		}
		for (arg == "-i" || arg == "--image") && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") {
			i++
		}
		options = append(options, option{name, args[start : i+1]})
	}
	return options, command
}
