package display

import (
	"fmt"
	"strings"
	"time"

	"agentd/rpc"
)

var progressColors = map[string]Color{
	string(rpc.TaskPending): Faint, string(rpc.TaskStarting): Cyan, string(rpc.TaskRunning): Cyan, string(rpc.TaskChecking): Cyan,
	string(rpc.TaskLanding): Cyan, string(rpc.TaskWaiting): Yellow, string(rpc.TaskDone): Green, string(rpc.TaskFailed): Red,
}

// PlanSummary returns a plan's name and how far it has come, on one line.
func (s Style) PlanSummary(p *rpc.Plan) string {
	done := 0
	for _, task := range p.Tasks {
		if task.State == rpc.TaskDone {
			done++
		}
	}
	return fmt.Sprintf("%s  %s  %d of %s done", s.Paint(Bold, Line(p.Name)),
		s.Paint(progressColors[string(p.State)], Line(string(p.State))), done, Count(len(p.Tasks), "task"))
}

// Plan returns a plan's summary, the table of its tasks, and the output of what failed.
func (s Style) Plan(p *rpc.Plan, now time.Time) string {
	columns := []Column{
		{Title: "TASK"}, {Title: "STATE"}, {Title: "TIME"}, {Title: "AGENT"}, {Title: "BRANCH", Flexible: true}, {Title: "DETAIL", Flexible: true},
	}
	var rows [][]Cell
	var failures strings.Builder
	for _, task := range p.Tasks {
		until := task.EndedAt
		if until.IsZero() {
			until = now
		}
		reason, output, _ := strings.Cut(task.Reason, ":\n")
		if task.State != rpc.TaskFailed {
			reason = task.Reason
		} else if output != "" {
			failures.WriteString("\n" + s.Paint(Bold, Line(task.Name)) + ": " + Line(reason) + "\n" + indent(Text(output), "  │ ") + wholeOutput(&task))
		}
		rows = append(rows, []Cell{
			{task.Name, Bold}, {string(task.State), progressColors[string(task.State)]}, {Text: Age(task.StartedAt, until)},
			{Text: task.AgentName}, {Text: task.Worktree}, {Text: reason},
		})
	}
	about := s.Paint(Faint, Line(fmt.Sprintf("(%s, %s)", p.ID, Path(p.File))))
	return s.PlanSummary(p) + "  " + about + "\n" + s.Table(columns, rows) + failures.String()
}

// TaskChange returns where a task stands and what a person can do about it. Names take width cells.
func (s Style) TaskChange(task *rpc.Task, width int) string {
	name := Line(task.Name)
	line := s.Paint(Bold, name) + strings.Repeat(" ", max(width-Width(name), 0)+columnGap) +
		s.Paint(progressColors[string(task.State)], Line(string(task.State)))
	switch first, rest, _ := strings.Cut(task.Reason, "\n"); {
	case task.State == rpc.TaskWaiting:
		return line + "  " + Line(fmt.Sprintf("%s (agentd answer %s)", task.Reason, task.AgentName)) + "\n"
	case first != "":
		return line + "  " + Line(first) + "\n" + indent(Text(rest), "  │ ") + wholeOutput(task)
	case task.State.Active() && task.Retried > 0:
		return fmt.Sprintf("%s  retry %d\n", line, task.Retried)
	case task.State == rpc.TaskRunning && task.AgentName != task.Name:
		return line + "  as " + Line(task.AgentName) + "\n"
	}
	return line + "\n"
}

// wholeOutput says where the output of a failed task's check is, unless its reason does.
func wholeOutput(task *rpc.Task) string {
	if task.State != rpc.TaskFailed || task.CheckLog == "" || strings.Contains(task.Reason, task.CheckLog) {
		return ""
	}
	return "  The whole output of its latest check is in " + Line(Path(task.CheckLog)) + "\n"
}
