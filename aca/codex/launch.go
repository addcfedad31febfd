package codex

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentd/aca"
	"agentd/aca/internal/argv"
	"agentd/internal/git/gitplace"
	"agentd/rpc"
)

var (
	// optional has --no-daemon, which versions without a shared server do not know, and -c, which is deprecated.
	optional = []aca.Optional{{Flag: "-c", Names: []string{"config", "terminal_title"}}, {Flag: "--no-daemon", Switch: true}}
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
	launched := aca.Launched{Moves: aca.MovesSession}
	dropped := []string{"--no-daemon"}
	given := directoryIn(args)
	switch {
	case l.Dir != "":
		// Without this Codex would ask where to go on, or make one more worktree.
		launched.Dir, ours = l.Dir, append(ours, "--cd", l.Dir)
		dropped = slices.Concat(dropped, []string{"-C", "--cd", "--worktree"}, withPrefix(joined, "-C"))
	case given != "" && !args.Has("--worktree"):
		launched.Dir = l.Path(given)
	}
	if l.Resume == nil {
		launched.Args = slices.Concat(ours, args.Without(dropped...))
		return launched, nil
	}
	if launched.SessionID = l.Resume.SessionID; !isID(launched.SessionID) {
		return aca.Launched{}, errors.New("the id of the Codex conversation is not known")
	}
	kept := args.Without(slices.Concat(firstStartOptions, withPrefix(joined, "-i"), dropped, []string{argv.Word})...)
	launched.Args = slices.Concat([]string{"resume", launched.SessionID}, ours, kept)
	return launched, checkResumable(l)
}

// withPrefix returns, as argv names them, the short options of one letter that hold their values.
func withPrefix(joined []string, option string) (names []string) {
	for _, arg := range joined {
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(arg, option) {
			names = append(names, name)
		}
	}
	return names
}

func directoryIn(args argv.List) string {
	dir, _ := args.Find("-C", "--cd")
	for _, arg := range args {
		if rest, ok := strings.CutPrefix(arg.Flag, "-C"); ok && rest != "" {
			dir = rest
		}
	}
	return dir
}

// checkResumable looks for the thread's files. Codex unpacks a compressed one itself, but for an
// archived one it opens a dialog.
func checkResumable(l aca.Launch) error {
	folders := roots(l.Env, nil, l.Cwd)
	if !l.HadTurn || len(folders) == 0 {
		return nil
	}
	id, home := l.Resume.SessionID, os.DirFS(filepath.Dir(folders[0]))
	has := func(folder string) bool {
		found, _ := fs.Glob(home, folder+"/rollout-*-"+id+"*.jsonl*")
		return len(found) > 0
	}
	switch {
	case has(sessionsFolder + "/*/*/*"):
		return nil
	case has(archiveFolder):
		return aca.Unresumable("it is archived; run codex unarchive " + id + " first")
	}
	return l.Lost()
}

func variables(path string) rpc.Env {
	if home, _ := place(path); home != "" {
		return rpc.Env{"CODEX_HOME": home}
	}
	return nil
}

// ownWorktree finds the worktree that --worktree has made for a thread. Codex's process does not
// move there, but leaves the thread's id in the worktree's git directory.
func ownWorktree(cwd, sessionID string) string {
	place := gitplace.Of(cwd)
	if place.Checkout == "" {
		return ""
	}
	repository := os.DirFS(place.Repository)
	marks, _ := fs.Glob(repository, "worktrees/*/codex-thread.json")
	for _, mark := range marks {
		if owner, _ := fs.ReadFile(repository, mark); bytes.Contains(owner, []byte(`"`+sessionID)) {
			gitDir := filepath.Join(place.Repository, filepath.Dir(mark))
			return filepath.Join(gitplace.WorktreeOf(gitDir), strings.TrimPrefix(cwd, place.Checkout))
		}
	}
	return ""
}
