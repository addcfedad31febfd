package daemon

import (
	"cmp"
	"crypto/rand"
	"reflect"
	"strings"
	"time"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/gitplace"
	"agentd/internal/state"
	"agentd/rpc"
	"agentd/store"
)

// agent is a managed agent. The daemon's lock guards all of it.
type agent struct {
	store.Agent
	// saved is the state as the store has it.
	saved     store.State
	saveFails bool
	// link is the holder of the latest run, and nil once that has gone.
	link   *link
	report holder.Report
	// cli is that of the program in the foreground.
	cli     *aca.CLI
	session session
	turn    turn
	queue   queue

	verdict state.State
	// shown is the state as clients last saw it.
	shown rpc.Agent
	// timer refreshes the agent at wakeAt, the earliest time that the last refresh waits for.
	timer     *time.Timer
	wakeAt    time.Time
	overslept overslept
	// signalledAt is when it began to wait with no question on screen, and asksUnread is
	// true once none is to be expected.
	signalledAt time.Time
	asksUnread  bool
	stuck       stuck
	// noted is the place whose worktree was last noted in the store.
	noted gitplace.Place
	// changing is true during a resume or a removal.
	changing bool
}

func newID(prefix string) string { return prefix + strings.ToLower(rand.Text()[:10]) }

func (d *daemon) addAgent(record store.Agent) *agent {
	a := &agent{Agent: record, saved: record.State, cli: d.settings.cli(record.Launch.Kind)}
	a.report = holder.Report{Kind: record.Launch.Kind, Process: rpc.ProcessStarting, Turns: record.State.Turns}
	if record.State.Exited {
		a.report.Process, a.report.ExitCode = rpc.ProcessExited, record.State.ExitCode
	}
	a.timer = time.AfterFunc(time.Hour, func() { d.lockAndRefresh(a) })
	a.timer.Stop()
	d.agents[a.ID] = a
	return a
}

func (d *daemon) lockAndRefresh(a *agent) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.refresh(a)
}

// refresh works out all that follows from the evidence. Every change ends with it.
func (d *daemon) refresh(a *agent) {
	if d.agents[a.ID] != a || d.ctx.Err() != nil {
		return
	}
	a.overslept.check(a.wakeAt, time.Now())
	a.wakeAt = time.Time{}
	_ = d.catchUp(a) // It was logged when it first failed.
	d.takeUpdate(a)
	d.followDirectory(a)
	a.verdict = state.Merge(a.evidence())
	d.trackDelivery(a)
	d.trackTurn(a)
	d.trackReplies(a)
	d.conclude(a)
	d.offerNext(a)
	d.showMessages(a)
	d.wakeWaiters(a.ID)
	d.saveState(a)
	if a.queue.historyGrew {
		a.queue.historyGrew = false
		d.logFailure("pruning messages", d.store.Prune(a.ID))
	}
	if a.wakeAt.IsZero() {
		a.timer.Stop()
	} else {
		a.timer.Reset(time.Until(a.wakeAt))
	}
}

// saveState stores the state if it has changed, and tries again later if the store does not take it.
func (d *daemon) saveState(a *agent) {
	if reflect.DeepEqual(&a.State, &a.saved) {
		return
	}
	err := d.store.SaveState(&a.Agent)
	if !a.saveFails {
		d.logFailure("saving an agent's state", err)
	}
	if a.saveFails = err != nil; a.saveFails {
		a.passed(time.Now().Add(lastRetryAfter))
		return
	}
	a.saved = a.State
}

// conclude adds to the verdict what only the daemon knows, and shows it.
func (d *daemon) conclude(a *agent) {
	a.holdForOwnMessages()
	a.turn.tooYoung = a.tooSoonToInterrupt()
	a.trackUnreadQuestion()
	a.trackStuck()
	d.show(a)
}

// trackUnreadQuestion notices a blocked signal that no dialog follows. CLIs signal a
// question up to a second or so before they draw it.
func (a *agent) trackUnreadQuestion() {
	const drawnWithin = 3 * time.Second
	if a.verdict.Activity != rpc.ActivityWaiting || a.report.View.Question != nil {
		a.signalledAt, a.asksUnread = time.Time{}, false
		return
	}
	if a.signalledAt.IsZero() {
		a.signalledAt = time.Now()
	}
	a.asksUnread = a.passed(a.signalledAt.Add(drawnWithin))
}

// passed reports whether a time has come, and otherwise has the agent refreshed then.
func (a *agent) passed(at time.Time) bool {
	at = a.overslept.putOff(at)
	if !time.Now().Before(at) {
		return true
	}
	if a.wakeAt.IsZero() || at.Before(a.wakeAt) {
		a.wakeAt = at
	}
	return false
}

func (a *agent) evidence() state.Evidence {
	evidence := state.Evidence{Process: a.report.Process, View: a.report.View, ShowsTurns: a.cli.ShowsTurns}
	// A turn that an earlier run left open says nothing about this one.
	if latest := a.session.Latest(); !latest.StartedAt.Before(a.State.StartedAt.Truncate(time.Second)) {
		evidence.Transcript = state.Transcript{Turn: latest.State, StartedAt: latest.StartedAt, Doing: a.sessionAhead().Doing()}
	}
	return evidence
}

func (a *agent) running() bool {
	return a.report.Process == rpc.ProcessRunning || a.report.Process == rpc.ProcessStarting
}

// show tells clients of the agent's state, if it has changed.
func (d *daemon) show(a *agent) {
	// An exit or a resume may leave the activity unknown, as it was.
	was, is := a.shown.Process, a.report.Process
	crossed := was != "" && (was == rpc.ProcessExited) != (is == rpc.ProcessExited)
	if (a.verdict.Activity != a.State.Activity && a.heardFrom()) || crossed {
		a.State.Activity, a.State.StateSince = a.verdict.Activity, now()
	}
	next := d.describe(a)
	if reflect.DeepEqual(&next, &a.shown) {
		return
	}
	before := a.shown
	a.shown = next
	d.broadcastAgent(&before, &next)
}

// heardFrom is false from a daemon's start until it has reached the agent's holder.
func (a *agent) heardFrom() bool { return a.report.Seq > 0 || !a.running() }

func (d *daemon) describe(a *agent) rpc.Agent {
	report, verdict := &a.report, &a.verdict
	shown := rpc.Agent{
		ID: a.ID, Name: a.Name, Kind: report.Kind, Cwd: a.dir(), Title: a.session.Title, Managed: true,
		Process: report.Process, ExitCode: report.ExitCode,
		Activity: verdict.Activity, Doing: verdict.Doing, Turn: cmp.Or(a.State.Turn, rpc.TurnNone), Unseen: a.State.Unseen,
		Ready: verdict.Ready, HeldBy: verdict.HeldBy, Draft: verdict.Draft, Question: a.question(),
		Model: cmp.Or(a.session.Model, report.Status.Model), Context: a.context(), Warning: a.warning(),
		Queued: a.queue.length(), Paused: a.queue.paused(),
		LastSend: a.State.LastSend, StateSince: a.State.StateSince, LastActivity: a.State.StateSince,
	}
	if report.View.Model != "" {
		shown.Model = report.View.Model
	}
	if report.Process != rpc.ProcessExited {
		shown.PID = report.PID
	}
	if a.session.LastActivity.After(shown.LastActivity) {
		shown.LastActivity = a.session.LastActivity.UTC()
	}
	if binding := a.session.binding; binding != (rpc.Transcript{}) {
		shown.Transcript = &binding
	}
	shown.Unreadable, shown.Stuck, shown.Failure = a.asksUnread, a.stuck.shown, a.failure()
	if report.Process == rpc.ProcessExited {
		shown.Ending, shown.Signal = a.State.Ending, signalOf(a.State.Ending, report.ExitCode)
	}
	if a.State.Check.Running && shown.Activity == rpc.ActivityIdle {
		shown.Doing = rpc.DoingChecking
	}
	d.places.fill(&shown)
	shown.Summarize()
	return shown
}

func (a *agent) warning() string {
	if actual := a.report.Cwd; a.astray() {
		return "directory mismatch: the program runs in " + actual + ", not in " + a.Launch.Cwd
	}
	return ""
}

func (a *agent) context() *rpc.Context {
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
