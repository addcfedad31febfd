package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func resumeCommand() *cobra.Command {
	var all, force bool
	cmd := &cobra.Command{
		Use:   "resume [NAME]",
		Short: "Restart an exited agent, or bring in a session that was started elsewhere",
		Long: `Restart an exited agent in its latest conversation, with its name, directory, arguments
and queue, and with this environment. A session that was started elsewhere becomes one
of agentd's, once its own process has ended. Some CLIs leave no sign of which session is
open. While such a CLI runs in the session's directory, resuming needs --force.

With no NAME, it takes the latest conversation of this directory, and attaches to it.`,
		Example: `  agentd resume          # after /exit in a CLI that you started yourself
  agentd resume api
  agentd resume --all    # after a reboot`,
		Args: argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case all && len(args) > 0:
				return usageError("give either NAME or --all")
			case all:
				return resumeAll(cmd, force)
			case len(args) == 0:
				return resumeHere(cmd, force)
			}
			return actOnAgent(cmd, rpc.MethodAgentResume, rpc.ResumeParams{Agent: args[0], Env: rpc.EnvFrom(os.Environ()), Force: force})
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "resume every exited agent of this machine")
	cmd.Flags().BoolVar(&force, "force", false, "resume a session that may still be open in another terminal")
	return cmd
}

// resumeHere resumes the latest conversation of this directory, and puts a person back into it.
func resumeHere(cmd *cobra.Command, force bool) error {
	list, err := callDaemon[rpc.AgentList](cmd, rpc.MethodAgentList, rpc.ListParams{Filter: "all", All: true, Local: true})
	if err != nil {
		return err
	}
	latest, found := latestIn(".", list.Agents)
	if !found {
		return usageError("no conversation has ended in this directory; give a NAME from agentd list --all, or --all for every exited agent")
	}
	params := rpc.ResumeParams{Agent: latest.ID, Env: rpc.EnvFrom(os.Environ()), Force: force}
	agent, err := callDaemon[rpc.Agent](cmd, rpc.MethodAgentResume, params)
	if err != nil {
		return err
	}
	if needTerminal() != nil {
		return showAgent(cmd, agent)
	}
	return attachTo(cmd, agent.Name)
}

// latestIn returns the last conversation to be active in a directory, of those that agentd does not run now.
// One that is still open elsewhere counts, so that it is refused and no older one takes its place.
func latestIn(dir string, agents []rpc.Agent) (latest rpc.Agent, found bool) {
	here, err := os.Stat(dir)
	if err != nil {
		return latest, false
	}
	for _, agent := range agents {
		runs := agent.Managed && agent.Process != rpc.ProcessExited
		if runs || agent.Sidechain || agent.Turn == rpc.TurnNone || found && !agent.LastActivity.After(latest.LastActivity) {
			continue
		}
		if there, err := os.Stat(agent.Cwd); err == nil && os.SameFile(here, there) {
			latest, found = agent, true
		}
	}
	return latest, found
}

// resumeAll goes on past an agent that cannot be resumed.
func resumeAll(cmd *cobra.Command, force bool) error {
	list, err := callDaemon[rpc.AgentList](cmd, rpc.MethodAgentList, rpc.ListParams{Filter: "all", Local: true})
	if err != nil {
		return err
	}
	var resumed []rpc.Agent
	var failures []string
	for _, exited := range list.Agents {
		if !exited.Managed || exited.Process != rpc.ProcessExited || exited.HandedTo != "" {
			continue
		}
		params := rpc.ResumeParams{Agent: exited.ID, Env: rpc.EnvFrom(os.Environ()), Force: force}
		agent, err := callDaemon[rpc.Agent](cmd, rpc.MethodAgentResume, params)
		if err != nil {
			failures = append(failures, fmt.Sprintf("cannot resume %s: %v", exited.Name, err))
			continue
		}
		resumed = append(resumed, agent)
	}
	err = showList(cmd, resumed, "No agent was resumed.", func(s display.Style) string {
		var lines strings.Builder
		for _, agent := range resumed {
			lines.WriteString(s.Summary(&agent) + "\n")
		}
		return lines.String()
	})
	if len(failures) > 0 {
		return errors.New(strings.Join(failures, "\n"))
	}
	return err
}
