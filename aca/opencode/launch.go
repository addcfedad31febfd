package opencode

import (
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	_ "modernc.org/sqlite" // the driver of OpenCode's store

	"agentd/aca"
	"agentd/aca/internal/argv"
	"agentd/rpc"
)

var (
	switches = []string{
		"--continue", "-c", "--fork", "--pure", "--auto", "--mini", "--mdns", "--print-logs", "--no-replay",
		"--yolo", "--dangerously-skip-permissions",
	}
	subcommands = []string{
		"completion", "acp", "mcp", "attach", "run", "debug", "providers", "auth", "agent", "upgrade", "uninstall", "serve",
		"models", "stats", "export", "import", "github", "pr", "session", "plugin", "plug", "db",
	}
)

// parse reads the arguments. Their first bare word is either a subcommand or the project's folder.
func (b Brand) parse(words []string) (args argv.List, project string, subcommand bool) {
	args = argv.Parse(words, slices.Concat(switches, b.Switches)...)
	i := slices.IndexFunc(args, func(arg argv.Arg) bool { return arg.Flag == argv.Word })
	switch {
	case i < 0:
		return args, "", false
	case slices.Contains(subcommands, args[i].Value) || slices.Contains(b.Subcommands, args[i].Value):
		return args, "", true
	}
	return args, args[i].Value, false
}

// launch can name no new session: OpenCode picks the id when it gets the first prompt.
func (b Brand) launch(l aca.Launch) (aca.Launched, error) {
	args, project, _ := b.parse(l.Args)
	launched := aca.Launched{Args: l.Args}
	if project != "" {
		launched.Dir, launched.Moves = l.Path(project), aca.MovesProcess
	}
	if l.Resume == nil {
		if !args.Has("--fork") {
			launched.SessionID, _ = args.Find("--session", "-s")
			launched.Picks = args.Has("--continue", "-c")
		}
		return launched, nil
	}
	launched.Args = args.Without("--session", "-s", "--continue", "-c", "--fork", "--prompt")
	if launched.SessionID = l.Resume.SessionID; launched.SessionID != "" {
		launched.Args = append(launched.Args, "--session", launched.SessionID)
	}
	// One folder can hold several stores.
	if store := l.Resume.Path; store != "" && (l.Env[b.variable("DB")] != "" || filepath.Base(store) != b.Kind+".db") {
		launched.Env = rpc.Env{b.variable("DB"): store}
	}
	return launched, b.checkStored(l)
}

func (b Brand) checkStored(l aca.Launch) error {
	if !l.HadTurn {
		return nil
	}
	if _, err := os.Stat(l.Resume.Path); err != nil {
		return l.Lost()
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: l.Resume.Path, RawQuery: "mode=ro&_pragma=busy_timeout(2000)"}).String())
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	var stored bool
	err = eachFormat(db, func(f format) error {
		return db.QueryRow("SELECT ? OR EXISTS (SELECT 1 FROM "+f.table+" WHERE id = ?)", stored, l.Resume.SessionID).Scan(&stored)
	})
	if err != nil {
		return aca.Unresumable(fmt.Sprintf("%s's store %s cannot be read: %v", b.Name, l.Resume.Path, err))
	}
	if !stored {
		return aca.Unresumable(fmt.Sprintf("the session %s was deleted from %s's store %s", l.Resume.SessionID, b.Name, l.Resume.Path))
	}
	return nil
}

// variables moves the whole data folder where it can, since the sign-ins are there too.
func (b Brand) variables(path string) rpc.Env {
	if data := aca.Above(path, b.Kind, 1); data != "" {
		return rpc.Env{"XDG_DATA_HOME": data, b.variable("DB"): ""}
	}
	return rpc.Env{b.variable("DB"): path}
}
