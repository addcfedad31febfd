package agent

import (
	"cmp"
	"slices"

	"agentd/holder"
	"agentd/rpc"
	"agentd/store"
)

func (in Launched) apply(a *Agent) {
	kind := in.Record.Launch.Kind
	a.record, a.saved, a.link, a.changing = in.Record, in.Record.State, link{exists: true}, false
	a.report, a.cli = holder.Report{Kind: kind, Process: rpc.ProcessStarting}, a.clis(kind)
	a.session.kind, a.server = kind, server{awaited: in.AwaitsServer}
	a.bind(in.Binding)
	// While the CLI starts, git does the slow part of the first turn's snapshot.
	a.takeShot(a.dir())
}

func (in Changing) apply(a *Agent) { a.changing = in.On }

func (Removed) apply(a *Agent) {
	q := &a.queue
	for _, m := range slices.Clone(q.waiting) {
		a.settle(m, rpc.StatusCancelled, store.RemovedReason)
	}
	for _, m := range q.followed {
		if m.Turn == rpc.TurnRunning {
			m.Turn = cmp.Or(m.outcome, rpc.TurnInterrupted)
			a.saveAndPublish(m)
		}
	}
	q.followed = nil
}
