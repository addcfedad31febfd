package opencode

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/tailscale/hujson"

	"agentd/aca"
	"agentd/aca/internal/jsonedit"
)

// callLimit is the default of the MCP library in the CLI.
const callLimit = time.Minute

// addServer uses the variable whose settings are merged over those of the files. What the user has in it stays in its order,
// which counts for permissions.
func (b Brand) addServer(l aca.Launch, run aca.Launched, server aca.Server) (aca.Launched, error) {
	name := b.variable("CONFIG_CONTENT")
	settings, err := hujson.Standardize([]byte(cmp.Or(run.Env[name], l.Env[name], "{}") + "\n"))
	var shape *struct{ MCP aca.Table }
	if err != nil || json.Unmarshal(settings, &shape) != nil || shape == nil {
		return run, fmt.Errorf("%s does not hold a JSON object of settings", name)
	}
	entry, err := json.Marshal(aca.Table{"type": "local", "command": server.Command, "environment": server.Env})
	servers := []byte("{}")
	if shape.MCP != nil {
		servers = jsonedit.Get(settings, "mcp")
	}
	return run.WithVariable(name, string(jsonedit.Set(settings, "mcp", jsonedit.Set(servers, server.Name, entry)))), err
}
