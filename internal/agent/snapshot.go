package agent

import (
	"cmp"

	"agentd/aca"
	"agentd/rpc"
	"agentd/store"
)

// Snapshot is an agent at one moment. Nothing that it refers to ever changes.
type Snapshot struct {
	// Agent lacks what takes I/O to know: its place in git, and the diff of its question.
	Agent  rpc.Agent
	Record store.Agent
	// CLI is that of the program in the foreground, and Group its process group.
	CLI   *aca.CLI
	Group int
	// InShell is true once a shell has been in the foreground.
	InShell bool
	// WorktreeDir lies in the worktree that goes with the agent.
	WorktreeDir string
	// Asked is the session with its pending tool calls, while a question is open.
	Asked *aca.Session
	// Drained is true when every unpaused message has had its turn.
	Drained bool
	// Guarded is true while the guards of delegation hold for it.
	Guarded bool
	// HasHolder is true until the holder of the latest run has gone.
	HasHolder bool
	Changing  bool
}

// publish gives the daemon the snapshot that clients are to see.
func (a *Agent) publish() {
	stored, q := &a.record.State, &a.queue
	// StateSince also moves at an exit and at a resume, even if the activity is unknown both before and after.
	was, is := a.shownProcess, a.report.Process
	crossed := was != "" && (was == rpc.ProcessExited) != (is == rpc.ProcessExited)
	if (a.verdict.Activity != stored.Activity && a.heardFrom()) || crossed {
		stored.Activity, stored.StateSince = a.verdict.Activity, a.stamp()
	}
	a.shownProcess = is
	snapshot := Snapshot{
		Agent: a.describe(), Record: a.record, CLI: a.cli, Group: a.report.Group, InShell: a.report.InShell,
		Drained: !q.busy() && q.expected == nil && q.next() == nil && stored.Turn != rpc.TurnRunning && !a.checkpoints.closing,
		Guarded: a.guarded(), HasHolder: a.link.exists, Changing: a.changing, WorktreeDir: a.worktreeDir(),
	}
	if snapshot.Agent.Question != nil {
		asked := *a.sessionAhead()
		snapshot.Asked = &asked
	}
	a.emit(Publish{snapshot})
}

// describe returns the agent in the words of the protocol.
func (a *Agent) describe() rpc.Agent {
	report, verdict, stored := &a.report, &a.verdict, &a.record.State
	shown := rpc.Agent{
		ID: a.record.ID, Name: a.record.Name, Kind: report.Kind, Cwd: a.dir(), Title: a.session.Title, Managed: true, StartedBy: a.record.StartedBy, HandedTo: stored.HandedTo,
		HelperOf: a.record.Launch.HelperOf, Delegate: a.record.Launch.Delegate,
		Process: report.Process, ExitCode: report.ExitCode, Failure: a.failure(), Stuck: a.stuck.shown,
		Activity: verdict.Activity, Doing: verdict.Doing, Ready: verdict.Ready, HeldBy: verdict.HeldBy, Draft: verdict.Draft,
		Turn: cmp.Or(stored.Turn, rpc.TurnNone), TurnNumber: stored.Latest.Number, Unseen: stored.Unseen, Unreadable: a.unread.shown,
		Model: cmp.Or(report.View.Model, a.session.Model, report.Status.Model), Context: a.context(),
		Queued: len(a.queue.waiting), Paused: a.queue.paused() && !a.limit.holds, Changes: stored.Review.Changes,
		ContinuesAt: a.limit.continuesAt, Limits: a.limits(),
		LastSend: stored.LastSend, StateSince: stored.StateSince, LastActivity: stored.StateSince,
	}
	if report.Process == rpc.ProcessExited {
		shown.Ending, shown.Signal = stored.Ending, signalOf(stored.Ending, report.ExitCode)
	} else {
		shown.PID = report.PID
	}
	if a.running() {
		shown.Question = report.View.Question
	}
	if a.astray() {
		shown.Warning = "directory mismatch: the program runs in " + report.Cwd + ", not in " + a.record.Launch.Cwd
	}
	if a.session.LastActivity.After(shown.LastActivity) {
		shown.LastActivity = a.session.LastActivity.UTC()
	}
	if binding := a.session.binding; binding != (rpc.Transcript{}) {
		shown.Transcript = &binding
	}
	if stored.Check.Running && shown.Activity == rpc.ActivityIdle {
		shown.Doing = rpc.DoingChecking
	}
	a.showAsRunning(&shown)
	shown.Summarize()
	return shown
}

// context returns how full the model's context is, from the transcript, the CLI's status line or the screen.
func (a *Agent) context() *rpc.Context {
	context, told := a.session.Context, a.report.Status
	context.Limit = cmp.Or(told.Context.Limit, context.Limit, a.report.View.ContextLimit)
	if told.SessionID == "" || a.session.binding.SessionID == "" || told.SessionID == a.session.binding.SessionID {
		context.Used = cmp.Or(context.Used, told.Context.Used)
	}
	if context == (rpc.Context{}) || a.report.Process == rpc.ProcessShell {
		return nil
	}
	return &context
}
