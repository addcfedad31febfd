package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"agentd/internal/client"
	"agentd/internal/client/display"
	"agentd/internal/system/home"
	"agentd/rpc"
)

func watchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch",
		Short: "Print each agent, then each change as it happens",
		Long: `Print each agent, then each change as it happens, also across restarts of the daemon.
With --json each line is an agent; one that has left the list has "removed": true.`,
		Example: `  agentd watch
  agentd watch --json | jq -r 'select(.unseen) | .name'`,
		Args: argsOfUse,
	}
	scope := addScopeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return watchAgents(cmd, rpc.SubscribeParams{WindowMinutes: scope.windowMinutes(), All: scope.all})
	}
	return cmd
}

type watchedAgent struct {
	rpc.Agent
	Removed bool `json:"removed,omitempty"`
}

func watchAgents(cmd *cobra.Command, params rpc.SubscribeParams) error {
	paths, err := home.Find()
	if err != nil {
		return err
	}
	ctx, fail := context.WithCancelCause(cmd.Context())
	defer fail(nil)
	lastLine := map[string]string{}
	report := func(agent watchedAgent) {
		err := show(cmd, agent, func(s display.Style) string {
			line := s.Summary(&agent.Agent)
			if lastLine[agent.ID] == line && !agent.Removed {
				return "" // the change is in a field that the line does not show
			}
			lastLine[agent.ID] = line
			if agent.Removed {
				delete(lastLine, agent.ID)
				line = s.Removal(&agent.Agent)
			}
			return s.Paint(display.Faint, time.Now().Format(time.TimeOnly)) + "  " + line + "\n"
		})
		if err != nil {
			fail(err)
		}
	}
	fail(client.Watch(ctx, paths, params, client.Watcher{
		OnAgent:  func(agent rpc.Agent) { report(watchedAgent{Agent: agent}) },
		OnRemove: func(agent rpc.Agent) { report(watchedAgent{Agent: agent, Removed: true}) },
	}))
	return context.Cause(ctx)
}
