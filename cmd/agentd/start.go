package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"agentd/aca/all"
	"agentd/internal/client/display"
	"agentd/internal/config"
	"agentd/rpc"
)

func startCommand() *cobra.Command {
	var params rpc.StartParams
	cmd := &cobra.Command{
		Use:   "start [flags] [--] CMD...",
		Short: "Start an agent in the background",
		Long: `Start an agent in a terminal of its own, with this directory and environment.
Everything from CMD on belongs to the agent, so agentd's flags go first.`,
		Example: `  agentd start --name api claude
  agentd start --name docs --cwd ../site --prompt "fix the broken links" codex
  agentd start --worktree fix/login --setup "npm ci" claude`,
		RunE: func(cmd *cobra.Command, args []string) error {
			agent, err := startAgent(cmd, params, args)
			if err != nil {
				return err
			}
			return show(cmd, agent, func(s display.Style) string {
				about := fmt.Sprintf("started in %s (%s, pid %d)", display.Path(agent.Cwd), agent.Kind, agent.PID)
				if agent.Process == rpc.ProcessExited {
					about = fmt.Sprintf("started in %s, and has already exited; see agentd peek %s", display.Path(agent.Cwd), agent.Name)
				}
				return s.Paint(display.Bold, display.Line(agent.Name)) + "  " + display.Line(about) + "\n"
			})
		},
	}
	// The CLIs are looked at only when the help is wanted.
	cmd.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		kinds := "Kinds: " + all.CLIs(&config.Config{}).Kinds() + ". agentd has never been run with an experimental one."
		cmd.Long += "\n\n" + ansi.Wordwrap(kinds, 90, "")
		cmd.Root().HelpFunc()(cmd, args)
	})
	addStartFlags(cmd, &params)
	return cmd
}

func addStartFlags(cmd *cobra.Command, params *rpc.StartParams) {
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&params.Name, "name", "", "the agent's `name` (default: that of the worktree's branch, or of the CLI)")
	flags.StringVar(&params.Kind, "kind", "", "the `kind` of CLI, or a profile from config.toml (default: from CMD)")
	flags.StringVar(&params.Cwd, "cwd", "", "the `directory` to run in (default: this one)")
	flags.StringVar(&params.Prompt, "prompt", "", "a first `message`, or - for stdin; it goes in when the agent is ready")
	flags.StringVar(&params.Host, "host", "", "the `host` from config.toml to run on, where --cwd is then a path")
	flags.BoolVar(&params.Delegate, "delegate", false, "let it start and ask other agents of its project, through agentd mcp")
	_ = cmd.MarkFlagDirname("cwd")
	addWorktreeFlags(cmd, params)
}

func startAgent(cmd *cobra.Command, params rpc.StartParams, command []string) (agent rpc.Agent, err error) {
	if len(command) == 0 && params.Kind == "" {
		return agent, usageError("missing CMD; name the program to run, as in: %s claude", cmd.CommandPath())
	}
	if params.Prompt, err = textArgument(cmd, params.Prompt); err != nil {
		return agent, err
	}
	if remote := params.Host != "" || strings.Contains(params.Name, "/"); !remote {
		if params.Cwd, err = filepath.Abs(params.Cwd); err != nil {
			return agent, fmt.Errorf("finding this directory: %w", err)
		}
	}
	for _, word := range append([]string{params.Cwd}, command...) {
		if !utf8.ValidString(word) {
			return agent, usageError("%q is not UTF-8, which the protocol needs", word)
		}
	}
	params.Command, params.Env = command, rpc.EnvFrom(os.Environ())
	agent, err = requestStart(cmd, params)
	if err == nil && params.Delegate && !agent.Delegate && agent.HelperOf == "" {
		agent.Warning = "the daemon is older than --delegate, and has started it without; run agentd daemon restart, and start it again"
	}
	if agent.Warning != "" {
		remark(cmd, "agentd: %s", agent.Warning)
	}
	return agent, err
}
