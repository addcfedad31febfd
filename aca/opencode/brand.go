package opencode

import (
	"cmp"
	"path/filepath"
	"strings"

	"agentd/aca"
	"agentd/rpc"
)

// Brand is what OpenCode, or a CLI that descends from OpenCode 1, calls its own things.
type Brand struct {
	// Kind also names its folders and its store and, in capitals, starts the names of its variables.
	Kind, Name string
	// Hidden are the names of the folders in which a project or a home may keep its settings.
	Hidden []string
	// Switches and Subcommands are those that it has beside the common ones.
	Switches, Subcommands []string
}

// CLI returns all that the family shares: the screen, the keys, the arguments and the store.
// The caller adds the programs and versions, and wraps what differs.
func (b Brand) CLI() *aca.CLI {
	return &aca.CLI{
		Kind:            b.Kind,
		Name:            b.Name,
		Offline:         b.offline,
		ParentEnv:       []string{"OPENCODE", b.variable("PID"), "AGENT"},
		Read:            read,
		ShowsTurns:      true,
		NarrowGraphemes: true,
		Input:           b.input(),
		Launch:          b.launch,
		MCP:             &aca.MCP{Add: b.addServer, CallLimit: callLimit},
		Variables:       b.variables,
		Transcripts: &aca.Transcripts{
			Roots: b.roots, Identify: b.identify, Turning: turning,
			Query: query, QueryTurns: queryTurns, QuerySessions: querySessions, QueryEvents: queryEvents,
		},
	}
}

// variable returns the whole name of one of its variables, such as OPENCODE_DB for "DB".
func (b Brand) variable(name string) string { return strings.ToUpper(b.Kind) + "_" + name }

// roots returns the folder of the store. The variable DB may name another file in it, or one elsewhere.
func (b Brand) roots(env rpc.Env, _ []string, _ string) []string {
	if store := env[b.variable("DB")]; filepath.IsAbs(store) {
		return []string{filepath.Dir(store)}
	}
	data := cmp.Or(env["XDG_DATA_HOME"], filepath.Join(env["HOME"], ".local", "share"))
	if !filepath.IsAbs(data) {
		return nil
	}
	return []string{filepath.Join(data, b.Kind)}
}

// identify knows KIND.db, and the KIND-CHANNEL.db of builds other than releases.
func (b Brand) identify(path string) (id string, ok bool) {
	name := filepath.Base(path)
	return "", strings.HasPrefix(name, b.Kind) && strings.HasSuffix(name, ".db")
}
