package gemini

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"

	"github.com/tailscale/hujson"

	"agentd/aca"
	"agentd/aca/internal/entry"
)

const callLimit = 10 * time.Minute

// findServer can add nothing. Gemini CLI has no flag for a server, and reads a file of settings that
// a variable names only if root owns it. So the server must be in the user's or the project's settings.
func findServer(l aca.Launch, run aca.Launched, server aca.Server) (aca.Launched, error) {
	for _, folder := range []string{entry.Path(cmp.Or(l.Env["GEMINI_CLI_HOME"], "~"), l.Env["HOME"], l.Cwd), l.Cwd} {
		data, _ := aca.ReadSettings(filepath.Join(folder, ".gemini", "settings.json"))
		data, _ = hujson.Standardize(append(bytes.TrimPrefix(data, []byte("\ufeff")), '\n'))
		var settings struct{ MCPServers aca.Table }
		if json.Unmarshal(data, &settings) == nil && settings.MCPServers[server.Name] != nil {
			return run, nil
		}
	}
	return run, fmt.Errorf("it takes MCP servers only from its settings; add this one with: gemini mcp add --scope user %s agentd mcp", server.Name)
}
