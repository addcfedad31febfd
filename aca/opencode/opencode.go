// Package opencode describes OpenCode.
package opencode

import (
	"cmp"
	"path/filepath"
	"strings"

	"agentd/aca"
	"agentd/rpc"
)

// New returns the description of OpenCode.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:            "opencode",
		Name:            "OpenCode",
		Programs:        []string{"opencode", "opencode.exe", "opencode2"},
		Packages:        []string{packageV1, packageV2},
		Checked:         "2.2.5",
		Oldest:          "1.17.11",
		Offline:         offline,
		ParentEnv:       []string{"OPENCODE", "OPENCODE_PID", "AGENT"},
		Read:            read,
		ShowsTurns:      true,
		NarrowGraphemes: true,
		Input:           input(),
		Launch:          launch,
		Optional:        []aca.Optional{{Flag: standalone, Switch: true}},
		Variables:       variables,
		Transcripts: &aca.Transcripts{
			Roots: roots, Identify: identify, Turning: turning,
			Query: query, QueryTurns: queryTurns, QuerySessions: querySessions, QueryEvents: queryEvents,
		},
	}
}

// roots returns the folder of the store. OPENCODE_DB may name another file in it, or one elsewhere.
func roots(env rpc.Env, _ []string, _ string) []string {
	if store := env["OPENCODE_DB"]; filepath.IsAbs(store) {
		return []string{filepath.Dir(store)}
	}
	data := cmp.Or(env["XDG_DATA_HOME"], filepath.Join(env["HOME"], ".local", "share"))
	if !filepath.IsAbs(data) {
		return nil
	}
	return []string{filepath.Join(data, "opencode")}
}

// identify knows opencode.db, and the opencode-CHANNEL.db of builds other than releases.
func identify(path string) (id string, ok bool) {
	name := filepath.Base(path)
	return "", strings.HasPrefix(name, "opencode") && strings.HasSuffix(name, ".db")
}
