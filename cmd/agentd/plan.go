package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"agentd/internal/client"
	"agentd/internal/client/display"
	"agentd/internal/config/tomlfile"
	"agentd/internal/system/home"
	"agentd/rpc"
)

func planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Run the tasks of a TOML file, each in an agent",
		Long: `Run the tasks of a TOML file, each in an agent, in the order of their dependencies.

  parallel = 4                # at most so many tasks at once (default 8)

  [[task]]
  name = "api"
  agent = "claude"            # a kind or a profile
  prompt = "add GET /health"
  worktree = "health"         # optional: a branch, with base and setup as for start
  check = "go test ./..."     # optional: must pass once the turn has completed
  retries = 2                 # optional: how often a failure goes back to the agent
  timeout = "30m"             # optional: for the whole task
  land = true                 # optional: as agentd land, with into and squash

  [[task]]
  name = "review"
  agent = "codex"
  prompt = "review GET /health"
  after = ["api"]`,
		Example: `  agentd plan run release.toml
  agentd plan status
  agentd plan stop`,
		RunE: needsSubcommand,
	}
	cmd.AddCommand(planRunCommand(), &cobra.Command{
		Use:     "status [PLAN]",
		Short:   "Show the progress of every plan, or of one by its name, file or id",
		Example: "  agentd plan status\n  agentd plan status release --json",
		Args:    argsOfUse,
		RunE:    planStatus,
	}, &cobra.Command{
		Use:     "stop [PLAN]",
		Short:   "Stop a plan, and the agents of its unfinished tasks",
		Long:    "Stop a plan, and the agents of its unfinished tasks. PLAN may be left out while only one runs.",
		Example: "  agentd plan stop\n  agentd plan stop release",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			return actOnPlan(cmd, rpc.MethodPlanStop, rpc.PlanParams{Plan: strings.Join(args, "")})
		},
	})
	return cmd
}

func planRunCommand() *cobra.Command {
	var params rpc.PlanRunParams
	var detach bool
	cmd := &cobra.Command{
		Use:   "run FILE",
		Short: "Run a plan and show its progress",
		Long: `Run a plan in this directory and show its progress. Exits 0 once every task is done.
The plan goes on if this command is ended. Running the same file again joins it, or after
its end runs the tasks that are not done or have changed.`,
		Example: "  agentd plan run release.toml\n  agentd plan run nightly.toml --again --detach",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if params.Text, err = readPlan(args[0]); err != nil {
				return err
			}
			if params.Cwd, err = os.Getwd(); err != nil {
				return fmt.Errorf("finding this directory: %w", err)
			}
			params.File, params.Env = args[0], rpc.EnvFrom(os.Environ())
			return onceTrusted(cmd, rpc.ProjectParams{Cwd: params.Cwd}, func() error {
				if detach {
					return actOnPlan(cmd, rpc.MethodPlanRun, params)
				}
				return runPlan(cmd, params)
			})
		},
	}
	cmd.Flags().BoolVar(&params.Again, "again", false, "also run the tasks that an earlier run has done")
	cmd.Flags().BoolVar(&detach, "detach", false, "return as soon as the plan has started")
	return cmd
}

// readPlan reads the file here, where it may be a pipe, and leaves the judging to the daemon.
func readPlan(path string) (string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", rpc.Errorf(rpc.CodeNotFound, "noFile", "there is no plan file %s", path)
	} else if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, tomlfile.MaxBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(text) > tomlfile.MaxBytes:
		return "", usageError("%s: the file is over the limit of 1 MiB", path)
	case len(text) == 0:
		return "\n", nil // no text at all would have the daemon read the file
	}
	number := 0
	for line := range strings.Lines(string(text)) {
		if number++; !utf8.ValidString(line) {
			return "", usageError("%s:%d: the text is not UTF-8; convert it first, for example with iconv", path, number)
		}
	}
	return string(text), nil
}

func runPlan(cmd *cobra.Command, params rpc.PlanRunParams) error {
	paths, err := home.Find()
	if err != nil {
		return err
	}
	asked := time.Now()
	plan, err := callDaemon[rpc.Plan](cmd, rpc.MethodPlanRun, params)
	if err != nil {
		return err
	}
	if plan.State == rpc.PlanDone && plan.StartedAt.Before(asked) {
		remark(cmd, "agentd: an earlier run has done every task; --again runs them afresh")
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt)
	defer stop()
	report := progressReporter(cmd)
	report(plan)
	if plan, err = client.FollowPlan(ctx, paths, plan, params.Env, report); ctx.Err() != nil {
		return fmt.Errorf("the plan goes on; agentd plan run follows it again, and agentd plan stop %s ends it", plan.ID)
	} else if err != nil {
		return err
	}
	if err := show(cmd, plan, func(s display.Style) string { return s.PlanSummary(&plan) + "\n" }); err != nil || plan.State == rpc.PlanDone {
		return err
	}
	var undone []string
	for _, task := range plan.Tasks {
		if task.State != rpc.TaskDone {
			undone = append(undone, task.Name+" ("+string(task.State)+")")
		}
	}
	return fmt.Errorf("not done: %.300s; running the plan again retries only these", strings.Join(undone, ", "))
}

// progressReporter prints a line for each task that has changed, on stderr under --json.
func progressReporter(cmd *cobra.Command) func(rpc.Plan) {
	out := cmd.OutOrStdout()
	if asJSON {
		out = cmd.ErrOrStderr()
	}
	style, printed := display.StyleOf(out), map[string]string{}
	return func(plan rpc.Plan) {
		width := 0
		for _, task := range plan.Tasks {
			width = max(width, display.Width(task.Name))
		}
		for _, task := range plan.Tasks {
			line := style.TaskChange(&task, width)
			if last, known := printed[task.Name]; line != last && (!known || task.State != rpc.TaskPending) {
				printed[task.Name] = line
				_, _ = io.WriteString(out, style.Paint(display.Faint, time.Now().Format(time.TimeOnly))+"  "+line)
			}
		}
	}
}

func planStatus(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return actOnPlan(cmd, rpc.MethodPlanGet, rpc.PlanParams{Plan: args[0]})
	}
	list, err := callDaemon[rpc.PlanList](cmd, rpc.MethodPlanList, nil)
	if err != nil {
		return err
	}
	return showList(cmd, list.Plans, "No plans. Start one with: agentd plan run FILE", func(s display.Style) string {
		var parts []string
		for _, plan := range list.Plans {
			parts = append(parts, s.Plan(&plan, time.Now()))
		}
		return strings.Join(parts, "\n")
	})
}

// actOnPlan makes a call that returns a plan, and prints the plan.
func actOnPlan(cmd *cobra.Command, method string, params any) error {
	plan, err := callDaemon[rpc.Plan](cmd, method, params)
	if err != nil {
		return err
	}
	return show(cmd, plan, func(s display.Style) string { return s.Plan(&plan, time.Now()) })
}
