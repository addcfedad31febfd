package main

import (
	"cmp"
	"os"
	"os/exec"
	"time"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/internal/system/home"
	"agentd/internal/top"
	"agentd/rpc"
)

func topCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "top",
		Short: "A live dashboard, with keys to start, answer, review and land",
		Long:  "A live dashboard, with the agents that need you on top. ? lists its keys.",
		Example: `  agentd top
  agentd top --filter active --window 2h`,
		Args: argsOfUse,
	}
	filter := addWordFlag(cmd, "filter", "start with only the agents in this state, such as active, done or waiting", rpc.Filters()...)
	scope := addScopeFlags(cmd)
	quiet := cmd.Flags().Bool("quiet", false, "ring no bell and show no notification when an agent needs you")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if needTerminal() != nil {
			return usageError("top needs a terminal; in a script, use agentd watch or agentd list")
		}
		paths, err := home.Find()
		if err != nil {
			return err
		}
		self, err := os.Executable()
		if err != nil {
			return err
		}
		defaults, err := callDaemon[rpc.InitializeResult](cmd, rpc.MethodInitialize, nil)
		if err != nil {
			return err
		}
		options := top.Options{
			Paths: paths, Style: display.StyleOf(os.Stdout), Filter: cmp.Or(filter.word, defaults.DefaultFilter, "all"),
			Quiet:  *quiet,
			Attach: func(id string) *exec.Cmd { return exec.Command(self, "attach", "--", id) },
		}
		if !scope.all {
			options.Window = time.Duration(cmp.Or(scope.windowMinutes(), defaults.WindowMinutes) * float64(time.Minute))
		}
		return top.Run(cmd.Context(), options)
	}
	return cmd
}
