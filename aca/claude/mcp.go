package claude

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"agentd/aca"
)

// callLimit is when Claude Code stops waiting for a call, and moves it to the background.
const callLimit = 2 * time.Minute

func addServer(_ aca.Launch, run aca.Launched, server aca.Server) (aca.Launched, error) {
	args := parseArguments(run.Args)
	if !args.interactive() {
		return run, errors.New("that claude command is not a conversation")
	}
	entry := server.Entry()
	// Otherwise the model would see only the tools' names, until it looks one up.
	entry["alwaysLoad"], entry["timeout"] = true, callLimit.Milliseconds()
	config, err := json.Marshal(object{"mcpServers": object{server.Name: entry}})
	// Each use of the flag adds to the others. Its list would take in a prompt that came after it.
	end := len(args)
	if args.has("--") {
		end--
	}
	run.Args = slices.Insert(args, end, argument{words: []string{"--mcp-config", string(config)}}).words()
	return run, err
}
