package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

// actOnEach does something to each named agent, and goes on past a failure. The first failure gives the exit code.
func actOnEach(cmd *cobra.Command, names []string, act func(name string) (rpc.Agent, error), line func(display.Style, *rpc.Agent) string) error {
	var agents []rpc.Agent
	var failures []error
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			continue
		}
		if agent, err := act(name); err == nil {
			agents = append(agents, agent)
		} else {
			failures = append(failures, err)
		}
	}
	return errors.Join(append(failures, showEach(cmd, agents, len(names) > 1, line))...)
}

// showEach prints a line for each agent. In JSON, several names give an array and one gives an object.
func showEach(cmd *cobra.Command, agents []rpc.Agent, several bool, line func(display.Style, *rpc.Agent) string) error {
	var value any = append([]rpc.Agent{}, agents...)
	if !several {
		if len(agents) == 0 {
			return nil
		}
		value = agents[0]
	}
	return show(cmd, value, func(s display.Style) string {
		var lines strings.Builder
		for i := range agents {
			lines.WriteString(line(s, &agents[i]) + "\n")
		}
		return lines.String()
	})
}
