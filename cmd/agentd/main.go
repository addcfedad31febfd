// Command agentd is a language server for AI coding agents.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"agentd/internal/client"
	"agentd/internal/client/display"
	"agentd/internal/system/home"
	"agentd/rpc"
)

// rootCommand makes the agentd command, for a run with these arguments.
func rootCommand(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "agentd",
		Short: "A language server for AI coding agents",
		Long: `agentd runs your AI coding CLIs, knows which one is working, done or asking,
and types a message only when the agent can take it. You can then review, undo
and merge what each turn changed. To see all that with no account, run: agentd demo

Exit codes: 0 done, 1 failed, 2 usage, 3 timed out, 4 no such thing, 5 refused in this state.`,
		Example: `  agentd start --name api claude
  agentd send api "write the tests"
  agentd list
  agentd attach api
  agentd diff api`,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	addVersionFlag(root)
	root.PersistentFlags().BoolVar(&asJSON, "json", false, "print only JSON")
	root.SetFlagErrorFunc(explainFlagError)
	addCommands(root, args)
	return root
}

// asJSON is the --json flag.
var asJSON bool

func main() {
	// Agents and the daemon run in other directories, where a relative home would be another one.
	if paths, err := home.Find(); err == nil && paths.Home != "" {
		_ = os.Setenv(home.Variable, paths.Home)
	}
	client.OnSilence = func(pid int) {
		fmt.Fprintf(os.Stderr, "agentd: waiting for the daemon (pid %d), which does not answer; agentd daemon restart replaces it, and stops no agent\n", pid)
	}

	root := rootCommand(os.Args[1:])
	accepted := false
	onRun(root, func() { accepted = true })
	cmd, err := root.ExecuteC()
	if err == nil {
		return
	}
	if !accepted {
		err = usageError("%s\nSee '%s --help'.", strings.TrimSpace(err.Error()), cmd.CommandPath())
	}
	fmt.Fprintln(os.Stderr, "agentd:", display.Text(err.Error()))
	os.Exit(exitCodeOf(err))
}

// onRun calls f when any command starts to run. An error before then is cobra's, about usage.
func onRun(cmd *cobra.Command, f func()) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			f()
			return run(cmd, args)
		}
	}
	for _, sub := range cmd.Commands() {
		onRun(sub, f)
	}
}

func usageError(format string, args ...any) error {
	return rpc.Errorf(rpc.CodeInvalidParams, "usage", format, args...)
}

func exitCodeOf(err error) int {
	known, ok := errors.AsType[*rpc.Error](err)
	if !ok {
		return 1
	}
	switch known.Code {
	case rpc.CodeInvalidParams:
		return 2
	case rpc.CodeTimeout:
		return 3
	case rpc.CodeNotFound:
		return 4
	case rpc.CodeRefused:
		return 5
	default:
		return 1
	}
}
