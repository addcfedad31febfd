package pi

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentd/aca"
	"agentd/aca/internal/argv"
)

const (
	callLimit = 5 * time.Minute
	// mcpSince is the first version that takes MCP servers.
	mcpSince = "0.99.0"
)

// addServer writes an extension, which is Pi's way to have a server for one session.
func addServer(l aca.Launch, run aca.Launched, server aca.Server) (aca.Launched, error) {
	switch {
	case len(l.Args) > 0 && slices.Contains(subcommands, l.Args[0]):
		return run, errors.New("that pi command is not a conversation")
	case argv.Parse(l.Args, switches...).Has("--no-mcp"):
		return run, errors.New("--no-mcp turns MCP off")
	case slices.ContainsFunc(l.Program, func(word string) bool { return olderThan(mcpSince, l.Path(word)) }):
		return run, errors.New("MCP came with Pi " + mcpSince)
	}
	entry := server.Entry()
	// By default the model would reach the tools only from scripts.
	entry["exposure"], entry["timeout"] = "direct", int(callLimit.Seconds())
	config, err := json.Marshal(entry)
	if err != nil {
		return run, err
	}
	path, err := server.WriteFile(server.Name+".js", fmt.Appendf(nil, "export default (pi) => pi.registerMcpServer(%q, %s);\n", server.Name, config))
	run.Args = append([]string{"--extension", path}, run.Args...)
	return run, err
}
