package main

import (
	"bufio"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func stopCommand() *cobra.Command {
	var helpers bool
	cmd := &cobra.Command{
		Use:   "stop NAME...",
		Short: "End agents, but keep them for resume",
		Long: `End each agent and the processes that it started, politely first. Its queue is kept for agentd resume.
If it has started other agents that still run, a terminal is asked whether to stop those too.`,
		Example: "  agentd stop api docs\n  agentd stop api --helpers",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			return actOnEach(cmd, args, func(name string) (rpc.Agent, error) {
				stopped, err := callDaemon[rpc.Agent](cmd, rpc.MethodAgentStop, rpc.StopParams{Agent: name, Helpers: helpers})
				if err != nil || cmd.Flags().Changed("helpers") || !wantsHelpersStopped(cmd, stopped, args) {
					return stopped, err
				}
				return callDaemon[rpc.Agent](cmd, rpc.MethodAgentStop, rpc.StopParams{Agent: stopped.ID, Helpers: true})
			}, display.Style.Summary)
		},
	}
	cmd.Flags().BoolVar(&helpers, "helpers", false, "also stop the agents that it started, and theirs")
	return cmd
}

// wantsHelpersStopped asks about the helpers that would be left running. With no terminal, it only names them.
func wantsHelpersStopped(cmd *cobra.Command, stopped rpc.Agent, named []string) bool {
	list, _ := callDaemon[rpc.AgentList](cmd, rpc.MethodAgentList, rpc.ListParams{Filter: "all"})
	left := slices.DeleteFunc(rpc.RunningHelpers(list.Agents, stopped.ID), func(a rpc.Agent) bool {
		return slices.Contains(named, a.Name) || slices.Contains(named, a.ID)
	})
	if len(left) == 0 {
		return false
	}
	name := display.Line(stopped.Name)
	if asJSON || !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stderr.Fd())) {
		remark(cmd, "agentd: %s leaves %s; agentd stop --helpers %[1]s stops them too", name, display.Helpers(left))
		return false
	}
	cmd.PrintErrf("%s leaves %s. Stop them too? [y/N] ", name, display.Helpers(left))
	line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(line)))
}
