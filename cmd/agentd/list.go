package main

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List the agents and their state",
		Long: `List the agents that agentd runs, and the recent sessions that were started elsewhere.

Filters: ` + strings.Join(rpc.Filters(), ", ") + ".",
		Example: `  agentd list
  agentd list --filter waiting
  agentd list --window 2h --json`,
		Args: argsOfUse,
	}
	filter := addWordFlag(cmd, "filter", "show only agents in this state, such as active, done or waiting", rpc.Filters()...)
	scope := addScopeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		params := rpc.ListParams{Filter: filter.word, WindowMinutes: scope.windowMinutes(), All: scope.all}
		list, err := callDaemon[rpc.AgentList](cmd, rpc.MethodAgentList, params)
		if err != nil {
			return err
		}
		for _, host := range list.Unreachable {
			remark(cmd, "agentd: the host %s cannot be reached: %s", host.Name, host.Error)
		}
		hint := "No agents to show. Start one with agentd start claude, or look further with --all --filter all."
		if filter.word != "" && filter.word != "all" {
			hint = "No agent is " + filter.word + "."
		}
		return showList(cmd, list.Agents, hint, func(s display.Style) string { return s.Agents(list.Agents, time.Now()) })
	}
	return cmd
}

// scopeFlags say which observed sessions to show.
type scopeFlags struct {
	window durationFlag
	all    bool
}

func addScopeFlags(cmd *cobra.Command) *scopeFlags {
	var scope scopeFlags
	cmd.Flags().Var(&scope.window, "window", "hide observed sessions that have been still for longer (default: window_minutes, 30m)")
	cmd.Flags().BoolVar(&scope.all, "all", false, "show observed sessions of any age, and subagents")
	return &scope
}

// windowMinutes is 0 only when the flag is absent, as the protocol takes 0 for the default.
func (s *scopeFlags) windowMinutes() float64 {
	if !s.window.given {
		return 0
	}
	return max(s.window.Duration, time.Millisecond).Minutes()
}
