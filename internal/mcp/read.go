package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentd/internal/client/display"
	"agentd/rpc"
)

// maxListed bounds list_agents.
const maxListed = 50

func (c *toolCall) listAgents(struct{}) (text string, err error) {
	err = c.withDaemon(c, func(d daemon) error {
		list, err := ask[rpc.AgentList](d, rpc.MethodAgentList, rpc.ListParams{Filter: "all"})
		if err != nil {
			return err
		}
		kinds, err := ask[rpc.KindList](d, rpc.MethodKindList, nil)
		text = listing(d.me, list.Agents, kinds.Kinds)
		return err
	})
	return text, err
}

func listing(me rpc.Caller, agents []rpc.Agent, kinds []rpc.Kind) string {
	var installed []string
	for _, kind := range kinds {
		if kind.Installed {
			installed = append(installed, kind.Kind)
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "You are %s, in the project %s.\nKinds to start: %s.\n", me.Name, me.Project, cmp.Or(strings.Join(installed, ", "), "none is installed"))
	others := slices.DeleteFunc(slices.Clone(agents), func(a rpc.Agent) bool { return a.ID == me.ID })
	if len(others) == 0 {
		text.WriteString("There is no other agent.\n")
	}
	// Those that can take a message come first, in case the list is cut.
	rank := func(a rpc.Agent) int {
		if a.Managed && a.Process != rpc.ProcessExited {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(others, func(a, b rpc.Agent) int { return rank(a) - rank(b) })
	for _, a := range others[:min(len(others), maxListed)] {
		kinship := display.Kinship(&a, agents)
		switch {
		case a.HelperOf == me.ID:
			kinship = "started by you"
		case !a.Managed:
			kinship = "takes no messages"
		}
		facts := []string{a.Kind, string(a.Word()), kinship, "in " + a.Cwd, a.Branch, display.Detail(&a), a.Title}
		line := a.Name + ": " + strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), "; ")
		text.WriteString("- " + clip(display.Line(line), maxLineBytes) + "\n")
	}
	if more := len(others) - maxListed; more > 0 {
		fmt.Fprintf(&text, "There are %d more.\n", more)
	}
	return text.String()
}

func (c *toolCall) readLog(args logArgs) (string, error) {
	var text strings.Builder
	err := c.withDaemon(c, func(d daemon) error {
		text.Reset()
		params := rpc.LogParams{Agent: args.Agent, Turn: args.Turn}
		if args.Turn == 0 {
			params.Last = 1
		}
		for text.Len()-maxResultBytes <= args.Offset {
			page, err := ask[rpc.LogPage](d, rpc.MethodAgentLog, params)
			for _, entry := range page.Entries {
				text.WriteString(logLine(entry))
			}
			if err != nil || !page.More {
				return err
			}
			params.Last, params.After = 0, page.After
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	return pageOf(cmp.Or(text.String(), "It has had no turn yet."), args.Offset)
}

func logLine(entry rpc.LogEntry) (line string) {
	if entry.Opens && entry.Turn > 0 {
		line = fmt.Sprintf("Turn %d\n", entry.Turn)
	}
	who := strings.TrimSpace(string(entry.Role) + " " + entry.Tool)
	if entry.Failed {
		who += ", failed"
	}
	return line + "[" + who + "] " + entry.Text + "\n"
}

func (c *toolCall) readDiff(args diffArgs) (string, error) {
	params := rpc.DiffParams{Agent: args.Agent, Turn: args.Turn, All: args.Turn == 0, Patch: true}
	if args.Path != "" {
		params.Paths = []string{args.Path}
	}
	diff, err := askOnce[rpc.Diff](c, rpc.MethodAgentDiff, params)
	if err != nil {
		return "", err
	}
	patch, err := cmp.Or(diff.Patch, &rpc.Content{}).Bytes()
	if err != nil {
		return "", err
	}
	heading := cmp.Or(display.Changes(&diff.Changes), "No changes") + ", in " + diff.Root + "."
	if diff.Running {
		heading += " Its turn has not ended."
	}
	return pageOf(strings.Join(append([]string{heading}, diff.Notes...), "\n")+"\n\n"+display.Patch(string(patch), display.PatchColors{}), args.Offset)
}
