package main

import (
	"cmp"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func usageCommand() *cobra.Command {
	var params rpc.UsageParams
	var since sinceFlag
	var by *wordFlag
	cmd := &cobra.Command{
		Use:   "usage [NAME]",
		Short: "Count the tokens of one agent, or of all sessions",
		Long: `Counts the tokens that the transcripts record, with those of subagents. A request counts once,
also where a resumed or forked session has a copy of it. Input leaves out the two cache counts.`,
		Example: "  agentd usage --since 7d\n  agentd usage --by project\n  agentd usage api --by model",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				if params.Agent = args[0]; params.Agent == "" {
					return usageError("the NAME is empty; leave it out to count all sessions")
				}
			}
			params.By, params.Since, params.TimeZone = cmp.Or(by.word, rpc.ByDay), since.Time, namedTimeZone()
			report, err := callDaemon[rpc.UsageReport](cmd, rpc.MethodSessionUsage, params)
			if err != nil {
				return err
			}
			return showList(cmd, report.Rows, "No transcript records any tokens for that.", func(s display.Style) string {
				return s.UsageReport(params.By, report.Rows)
			})
		},
	}
	by = addWordFlag(cmd, "by", "what each row is for: day (the default), session, project, model or kind", rpc.UsageGroups()...)
	cmd.Flags().Var(&since, "since", sinceHelp)
	cmd.Flags().StringVar(&params.Host, "host", "", "count the sessions of this `host` from config.toml")
	return cmd
}

// namedTimeZone returns the zone that TZ names, which may differ from the daemon's.
func namedTimeZone() string {
	name := strings.TrimPrefix(os.Getenv("TZ"), ":")
	if _, err := time.LoadLocation(name); err != nil {
		return ""
	}
	return name
}
