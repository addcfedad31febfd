package mcp_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"agentd/internal/system/script"
	"agentd/internal/testrig"
	"agentd/internal/testrig/repo"
)

// The inspector is the protocol's own client, on another SDK than the server's.
func TestTheInspectorListsAndCallsEveryTool(t *testing.T) {
	leaveToSoak(t)
	inspector := testrig.Tool(t, "mcp-inspector")
	w := newWorld(t)
	w.must(os.Symlink(testrig.Tool(t, "node"), filepath.Join(w.Bin, "node")))
	// Each call is a run of its own. Below one agent, they are all the same caller.
	w.start("lead", "--delegate")
	inspect := func(into any, words ...string) {
		t.Helper()
		out := w.shell("lead", script.Quote(append([]string{inspector, "--cli", "agentd", "mcp", "-e", "AGENTD_HOME=" + w.AgentdHome}, words...)))
		if err := json.Unmarshal([]byte(out.Stdout), into); err != nil || out.Code != 0 {
			w.Fatalf("the inspector with %q gave %+v", words, out)
		}
	}
	var called []string
	call := func(tool, words string, arguments ...string) {
		t.Helper()
		command := []string{"--method", "tools/call", "--tool-name", tool}
		for _, argument := range arguments {
			command = append(command, "--tool-arg", argument)
		}
		var answer struct {
			Content []struct{ Text string }
			IsError bool
		}
		inspect(&answer, command...)
		w.want(result{answer.Content[0].Text, answer.IsError}, false, words)
		called = append(called, tool)
	}
	call("start_agent", "asks the person", "kind=puppet", "prompt=edit notes.txt", "name=helper", "worktree=notes")
	helper := w.Agent("helper")
	helper.Answer(helper.AwaitQuestion(), 1)
	call("wait_for_agent", "ended turn 1", "agent=helper")
	call("send_message", "ended turn 2", "agent=helper", "text=thanks")
	call("list_agents", "started by you")
	call("read_log", "[user] edit notes.txt", "agent=helper", "turn=1")
	call("read_diff", "+A line from the practice agent.", "agent=helper")
	call("stop_agent", "has stopped", "agent=helper")

	var list struct{ Tools []struct{ Name string } }
	inspect(&list, "--method", "tools/list")
	var listed []string
	for _, tool := range list.Tools {
		listed = append(listed, tool.Name)
	}
	repo.Equal(t, "the tools", slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(called)))
}
