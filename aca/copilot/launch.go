package copilot

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"agentd/aca"
	"agentd/aca/internal/argv"
	"agentd/rpc"
)

const (
	subcommands = "app login help init config update version workflow sessions memories plugin mcp skill instruction lsp sandbox completion"
	callLimit   = 5 * time.Minute
)

var (
	sessionFlags = []string{"--resume", "-r", "--continue", "--session-id", "--connect"}
	// firstRunFlags hold only for a new session.
	firstRunFlags = []string{"--interactive", "-i", "--prompt", "-p", "--fleet", "--attachment", "--name", "-n", "--worktree", "-w"}
)

func isSubcommand(args []string) bool {
	return len(args) > 0 && slices.Contains(strings.Fields(subcommands), args[0])
}

func launch(l aca.Launch) (aca.Launched, error) {
	if isSubcommand(l.Args) {
		return aca.Launched{Args: l.Args}, nil
	}
	args := argv.Parse(l.Args)
	// It goes to a resumed session's directory, to a worktree, or where /cwd says.
	run := aca.Launched{Args: l.Args, Moves: aca.MovesSession}
	if dir, given := args.Find("-C"); given {
		run.Dir = l.Path(dir)
	}
	switch {
	case l.Resume != nil:
		run.Args = args.Without(slices.Concat(sessionFlags, firstRunFlags)...)
		if info, err := os.Stat(l.Resume.Path); err == nil && info.Size() > 0 {
			run.Args, run.SessionID, run.Dir = append(run.Args, "--resume="+l.Resume.SessionID), l.Resume.SessionID, cmp.Or(l.Dir, run.Dir)
			return run, nil
		}
		if l.HadTurn {
			return aca.Launched{}, l.Lost()
		}
	case args.Has(sessionFlags...):
		// A session can also be resumed by its name, or by the start of its id.
		if id, _ := args.Find("--session-id", "--resume", "-r"); uuid.Validate(id) == nil {
			run.SessionID = id
		}
		run.Picks = run.SessionID == ""
		return run, nil
	}
	run.SessionID = uuid.NewString()
	run.Args = append([]string{"--session-id", run.SessionID}, run.Args...)
	return run, nil
}

func variables(path string) rpc.Env {
	if home := aca.Above(path, stateFolder, 2); home != "" {
		return rpc.Env{"COPILOT_HOME": home}
	}
	return nil
}

// addServer offers all of the server's tools to the model. Each call still needs its approval.
func addServer(l aca.Launch, run aca.Launched, server aca.Server) (aca.Launched, error) {
	if isSubcommand(l.Args) {
		return run, errors.New("that copilot command is not a conversation")
	}
	entry := server.Entry()
	entry["type"], entry["tools"], entry["timeout"] = "local", []string{"*"}, callLimit.Milliseconds()
	config, err := json.Marshal(aca.Table{"mcpServers": aca.Table{server.Name: entry}})
	if err != nil {
		return run, err
	}
	path, err := server.WriteFile("mcp.json", config)
	run.Args = append([]string{"--additional-mcp-config", "@" + path}, run.Args...)
	return run, err
}
