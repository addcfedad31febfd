package agent

import (
	"agentd/aca"
	"agentd/holder"
	"agentd/internal/state"
	"agentd/rpc"
)

// link is the state of the daemon's tie to the holder of the latest run.
type link struct {
	// exists is false once the holder has gone, and connected is true while it can be asked things.
	exists, connected bool
	pid               int
}

func (in HolderConnected) apply(a *Agent) {
	a.link, a.record.State.Holder = link{exists: true, connected: true, pid: in.PID}, in.Process
	HolderReported{in.Report}.apply(a)
}

func (in HolderReported) apply(a *Agent) {
	// An answer to a request may be overtaken by a later report.
	if a.link.exists && in.Report.Seq > a.report.Seq {
		a.takeReport(in.Report)
	}
}

func (HolderDisconnected) apply(a *Agent) { a.link.connected = false }

func (in HolderEnded) apply(a *Agent) {
	last := a.report
	last.Process, last.View = rpc.ProcessExited, state.View{}
	if in.Last != nil {
		last = *in.Last
	}
	a.link = link{}
	a.takeReport(last)
}

// takeReport makes a report the latest, and notes what it says of the program: which it is, and whether it has exited.
func (a *Agent) takeReport(report holder.Report) {
	before, stored := a.report, &a.record.State
	a.report, a.cli = report, a.clis(report.Kind)
	if before.Kind == aca.Generic && before.Process != rpc.ProcessShell && (before.Group == report.Group || before.Seq == 0) {
		a.redirect(report.Kind)
	}
	if exited := report.Process == rpc.ProcessExited; exited != stored.Exited {
		stored.Exited, stored.ExitCode, stored.Ending, stored.StateSince = exited, report.ExitCode, endingOf(&report), a.stamp()
	}
	a.followProgram(&before)
}

// redirect gives the messages that were sent to a wrapper, such as npx, to the CLI that it runs.
func (a *Agent) redirect(kind string) {
	for _, m := range a.queue.waiting {
		if m.Kind == aca.Generic && kind != aca.Generic {
			m.Kind = kind
			a.save(m)
		}
	}
}

func (a *Agent) running() bool {
	return a.report.Process == rpc.ProcessRunning || a.report.Process == rpc.ProcessStarting
}

// heardFrom is false from a daemon's start until it has reached the agent's holder.
func (a *Agent) heardFrom() bool { return a.report.Seq > 0 || !a.running() }
