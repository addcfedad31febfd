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

const usualStore = "opencode.db"

var (
	switches = []string{
		"--continue", "-c", "--fork", "--pure", "--auto", "--mini", "--mdns", "--print-logs", "--no-replay",
		standalone, "--yolo", "--dangerously-skip-permissions", "--wizard",
	}
	subcommands = []string{
		"completion", "acp", "mcp", "attach", "run", "debug", "providers", "auth", "agent", "upgrade", "uninstall", "serve", "web",
		"models", "stats", "export", "import", "github", "pr", "session", "plugin", "plug", "db",
		"update", "api", "mini", "service", "reload", "pair",
	}
)

// launch can name no new session: OpenCode picks the id when it gets the first prompt.
func launch(l aca.Launch) (aca.Launched, error) {
	args, word := argv.Parse(l.Args, switches...), ""
	if i := slices.IndexFunc(args, func(arg argv.Arg) bool { return arg.Flag == argv.Word }); i >= 0 {
		word = args[i].Value
	}
	if !slices.Contains(subcommands, word) && !args.Has(standalone, "--server") && hasService(l) {
		l.Args = append([]string{standalone}, l.Args...)
		args = argv.Parse(l.Args, switches...)
	}
	launched := aca.Launched{Args: l.Args}
	if word != "" && !slices.Contains(subcommands, word) {
		launched.Dir, launched.Moves = l.Path(word), aca.MovesProcess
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
	if store := l.Resume.Path; store != "" && (l.Env["OPENCODE_DB"] != "" || filepath.Base(store) != usualStore) {
		launched.Env = rpc.Env{"OPENCODE_DB": store}
	}
	return launched, checkStored(l)
}

func checkStored(l aca.Launch) error {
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
		return aca.Unresumable(fmt.Sprintf("OpenCode's store %s cannot be read: %v", l.Resume.Path, err))
	}
	if !stored {
		return aca.Unresumable(fmt.Sprintf("the session %s was deleted from OpenCode's store %s", l.Resume.SessionID, l.Resume.Path))
	}
	return nil
}

// variables moves the whole data folder where it can, since the sign-ins are there too.
func variables(path string) rpc.Env {
	if data := aca.Above(path, "opencode", 1); data != "" {
		return rpc.Env{"XDG_DATA_HOME": data, "OPENCODE_DB": ""}
	}
	return rpc.Env{"OPENCODE_DB": path}
}
