package main

import (
	"bufio"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func trustCommand() *cobra.Command {
	var which rpc.ProjectParams
	var yes, revoke bool
	cmd := &cobra.Command{
		Use:   "trust [NAME]",
		Short: "Show the commands of a project's .agentd.toml, and let them run",
		Long: `Show the commands of the .agentd.toml of this project, or of an agent's, and ask whether they may run.
The answer holds until they change. On a terminal, start, land and plan run ask by themselves.`,
		Example: "  agentd trust\n  agentd trust --yes    # in a script\n  agentd trust --revoke",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			which.Agent = strings.Join(args, "")
			var project rpc.Project
			if revoke {
				project, err = callDaemon[rpc.Project](cmd, rpc.MethodProjectTrust, rpc.TrustParams{Agent: which.Agent, Cwd: which.Cwd, Host: which.Host, Revoke: true})
			} else {
				project, err = askForTrust(cmd, which, yes)
			}
			if err != nil {
				return err
			}
			return show(cmd, project, func(s display.Style) string { return s.Trust(&project) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&which.Cwd, "cwd", "", "a `directory` of the project (default: this one)")
	flags.StringVar(&which.Host, "host", "", "the `host` from config.toml on which --cwd lies")
	flags.BoolVar(&yes, "yes", false, "agree without being asked")
	flags.BoolVar(&revoke, "revoke", false, "take the agreement back")
	cmd.MarkFlagsMutuallyExclusive("yes", "revoke")
	return cmd
}

// onceTrusted makes a request. If a project's commands stand in its way, it asks about them and makes it again.
func onceTrusted(cmd *cobra.Command, which rpc.ProjectParams, request func() error) error {
	if err := request(); err == nil || rpc.AsError(err).Reason != "untrusted" {
		return err
	}
	if _, err := askForTrust(cmd, which, false); err != nil {
		return err
	}
	return request()
}

// askForTrust shows a project's commands on stderr, and trusts those very commands if the person agrees.
func askForTrust(cmd *cobra.Command, which rpc.ProjectParams, agreed bool) (rpc.Project, error) {
	project, err := callDaemon[rpc.Project](cmd, rpc.MethodProjectGet, which)
	if err != nil || project.Digest == "" {
		return project, err
	}
	cmd.PrintErr(display.StyleOf(cmd.ErrOrStderr()).Commands(&project))
	switch {
	case project.Trusted:
		return project, nil
	case agreed:
	case !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stderr.Fd())):
		return project, rpc.Errorf(rpc.CodeRefused, "untrusted",
			"these commands are new or have changed, and are not trusted yet; to agree, run agentd trust in that project, with --yes in a script")
	default:
		cmd.PrintErr("They are new or have changed, and would run with your rights. Trust them? [y/N] ")
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		if answer := strings.ToLower(strings.TrimSpace(line)); answer != "y" && answer != "yes" {
			return project, rpc.Errorf(rpc.CodeRefused, "untrusted", "the commands are not trusted, so nothing was run")
		}
	}
	return callDaemon[rpc.Project](cmd, rpc.MethodProjectTrust, rpc.TrustParams{Agent: which.Agent, Cwd: which.Cwd, Host: which.Host, Digest: project.Digest})
}
