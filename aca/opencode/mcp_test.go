package opencode

import (
	"encoding/json"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/rpc"
)

const contentVariable = "OPENCODE_CONFIG_CONTENT"

func withServer(content string) (string, error) {
	server := aca.Server{Name: "agentd", Command: []string{"/bin/agentd", "mcp"}}
	run, err := original().addServer(aca.Launch{Env: rpc.Env{contentVariable: content}}, aca.Launched{}, server)
	return run.Env[contentVariable], err
}

func TestTheUsersOwnContentStaysInItsOrder(t *testing.T) {
	const rules = `{"z": "ask", "*": "deny"}`
	got, err := withServer(`{"permission": ` + rules + `, "mcp": {"own": {}}, /* a comment */ }`)
	if err != nil || !strings.Contains(got, rules) || !strings.Contains(got, `"own": {},"agentd"`) {
		t.Errorf("got %s (%v)", got, err)
	}
}

func FuzzAddServer(f *testing.F) {
	for _, content := range []string{"", "{}", " {} // none", `{"mcp": null}`, `{"mcp": 3}`, `{"MCP": {}, "mcp": null}`, "null", "[]", "{"} {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		got, err := withServer(content)
		if err != nil {
			return
		}
		var settings, servers map[string]json.RawMessage
		if json.Unmarshal([]byte(got), &settings) != nil || json.Unmarshal(settings["mcp"], &servers) != nil || servers["agentd"] == nil {
			t.Errorf("%q became %q", content, got)
		}
	})
}
