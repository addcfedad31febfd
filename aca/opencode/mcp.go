package opencode

import (
	"bytes"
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
	if err != nil || !isObject(settings) {
		return run, fmt.Errorf("%s does not hold a JSON object of settings", name)
	}
	entry, err := json.Marshal(aca.Table{"type": "local", "command": server.Command, "environment": server.Env})
	servers := jsonedit.Get(settings, "mcp")
	if !isObject(servers) {
		return run, fmt.Errorf("mcp in %s is not an object", name)
	}
	return run.WithVariable(name, string(jsonedit.Set(settings, "mcp", jsonedit.Set(servers, server.Name, entry)))), err
}

func isObject(value []byte) bool {
	return json.Valid(value) && bytes.HasPrefix(bytes.TrimSpace(value), []byte("{"))
}
