package qwen

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/tailscale/hujson"

	"agentd/aca"
)

// callLimit is how long Qwen Code waits for a server that reports no progress.
const callLimit = 5 * time.Minute

const serversFlag = "--mcp-config"

// addServer merges the server into the user's own use of the flag, which counts only once. The result
// goes into a file, since theirs may hold secrets that do not belong on a command line.
func addServer(l aca.Launch, run aca.Launched, server aca.Server) (aca.Launched, error) {
	if isSubcommand(run.Args) {
		return run, errors.New("that qwen command is not a conversation")
	}
	args, servers := parse(run.Args), aca.Table{}
	if theirs, given := args.Find(serversFlag); given {
		data, err := aca.ReadSettings(l.Path(theirs))
		if err != nil {
			data = []byte(theirs)
		}
		data, err = hujson.Standardize(append(bytes.TrimPrefix(data, []byte("\ufeff")), '\n'))
		if err != nil || json.Unmarshal(data, &servers) != nil || servers == nil {
			return run, fmt.Errorf("its %s is neither a JSON object nor a file that holds one", serversFlag)
		}
		if wrapped, ok := servers["mcpServers"].(aca.Table); ok {
			servers = wrapped
		}
	}
	entry := server.Entry()
	// Otherwise the model has to search for the tools before it can call them.
	entry["alwaysLoadTools"] = true
	servers[server.Name] = entry
	data, err := json.Marshal(aca.Table{"mcpServers": servers})
	if err != nil {
		return run, err
	}
	path, err := server.WriteFile("qwen-mcp.json", data)
	if err == nil {
		run.Args = append([]string{serversFlag, path}, args.Without(serversFlag)...)
	}
	return run, err
}
