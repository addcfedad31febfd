package codex

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"agentd/aca"
)

const callLimit = 5 * time.Minute

func addServer(_ aca.Launch, run aca.Launched, server aca.Server) (aca.Launched, error) {
	// Settings must all stand on the same side of a subcommand, so this one goes beside the title's.
	title := slices.Index(run.Args, titleSetting)
	if title < 0 {
		return run, errors.New("that codex command is not a conversation")
	}
	entry := server.Entry()
	entry["tool_timeout_sec"] = int(callLimit.Seconds())
	var setting strings.Builder
	err := toml.NewEncoder(&setting).SetTablesInline(true).Encode(aca.Table{server.Name: entry})
	run.Args = slices.Insert(slices.Clone(run.Args), title+1, "-c", "mcp_servers."+strings.TrimSpace(setting.String()))
	return run, err
}
