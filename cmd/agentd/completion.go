package main

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

// addCompletion adds the completion command, and completes agents' names for every
// command whose first argument is NAME.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		words := strings.Fields(cmd.Use)
		switch {
		case cmd.Name() == "completion":
			cmd.Short = "Print a shell's completion script"
			cmd.Example = "  source <(agentd completion bash)\n  agentd completion fish > ~/.config/fish/completions/agentd.fish"
			cmd.Args, cmd.RunE = cobra.ArbitraryArgs, needsSubcommand
		case cmd.ValidArgsFunction == nil && len(words) > 1 && strings.Trim(words[1], "[].") == "NAME":
			cmd.ValidArgsFunction = completeAgentName
		}
	}
}

// completeAgentName starts no daemon, and gives up rather than hang the shell.
func completeAgentName(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 && strings.Contains(cmd.Use, "FILE") {
		return nil, cobra.ShellCompDirectiveDefault
	}
	var names []string
	if len(args) == 0 || strings.HasSuffix(cmd.Use, " NAME...") {
		for _, agent := range agentsIfRunning(cmd.Context()) {
			if strings.HasPrefix(agent.Name, typed) {
				about := display.Line(agent.Kind + ", " + display.State(&agent).Text)
				names = append(names, cobra.CompletionWithDesc(display.Line(agent.Name), about))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func agentsIfRunning(ctx context.Context) []rpc.Agent {
	conn, err := connectRunning()
	if err != nil {
		return nil
	}
	defer func() { _ = conn.Close() }()
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	var list rpc.AgentList
	_ = conn.Call(ctx, rpc.MethodAgentList, rpc.ListParams{Filter: "all"}, &list)
	return list.Agents
}
