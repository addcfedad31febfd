package model

import (
	"regexp"
	"strings"
	"sync"
)

// lateServerTool finds, in a request's JSON, a line that names a tool of an MCP server.
var lateServerTool = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\n(mcp__\w+)`) })

// MCP calls a tool of an MCP server, by whatever name the CLI offers it.
func MCP(server, tool string, input any) Step {
	return Step{Do: "mcp", Text: server, Tool: tool, Input: input}
}

func (o offer) mcp(step Step) (string, any) {
	server := step.Text
	for name := range o {
		if prefix, ok := strings.CutSuffix(name, step.Tool); ok && strings.HasSuffix(strings.TrimRight(prefix, "_-"), server) {
			return name, step.Input
		}
	}
	if _, inNamespace := o[step.Tool]; inNamespace {
		return "mcp__" + server + "." + step.Tool, step.Input
	}
	name, code := o.script("mcp__"+server+"__"+step.Tool, step.Input)
	// A script that takes longer than this would go on in the background.
	return name, "// @exec: {\"yield_time_ms\": 300000}\n" + code.(string)
}
