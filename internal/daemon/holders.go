package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/state"
	"agentd/rpc"
	"agentd/store"
)

// adoptWithin is how long a starting daemon lets a stuck holder keep its clients waiting.
const adoptWithin = 2 * time.Second

var errHolderGone error = rpc.Errorf(rpc.CodeFailed, "holderGone", "the agent's holder does not answer; try again, or see agentd explain")

// link is the daemon's tie to one holder process.
type link struct {
	// client is nil while there is no connection.
	client *holder.Client
	pid    int
}

func (a *agent) client() *holder.Client {
	if a.link == nil {
		return nil
	}
	return a.link.client
}

func (d *daemon) files(id string) holder.Files { return holder.Files{Folder: d.Paths.Run, Agent: id} }

// restore loads the stored agents and adopts all running holders.
func (d *daemon) restore() error {
	d.logFailure("pruning messages", d.store.PruneOrphans(now()))
	records, err := d.store.Agents()
	if err != nil {
		return err
	}
	var adopting sync.WaitGroup
	d.mu.Lock()
	for _, record := range append(records, d.strays(records)...) {
		a := d.addAgent(record)
		if err = errors.Join(d.restoreQueue(a), d.restoreSession(a)); err != nil {
			break
		}
		a.link = &link{}
		d.refresh(a)
		adopting.Add(1)
		go d.keepLinked(a, a.link, sync.OnceFunc(adopting.Done))
	}
	d.mu.Unlock()

	adopted := make(chan struct{})
	go func() {
		adopting.Wait()
		close(adopted)
	}()
	select {
	case <-adopted:
	case <-time.After(adoptWithin):
	}
	return err
}

func (d *daemon) restoreQueue(a *agent) error {
	unsettled, err := d.store.Unsettled(a.ID)
	q := &a.queue
	for _, stored := range unsettled {
		m := &message{Message: stored, shown: stored.Message}
		if m.Status != rpc.StatusQueued {
			whole, err := d.store.Message(m.ID)
			if err != nil {
				return err
			}
			m.receipt = receiptFor(whole.Text)
			m.joined = m.When == rpc.WhenNow
		}
		if !m.Status.Pending() {
			q.followed = append(q.followed, m)
			if !m.joined && m.SentAt.After(a.State.TurnEndedAt) && a.State.Turn != rpc.TurnRunning {
				q.expected = &expectedTurn{of: m, after: a.State.Turns, until: m.SentAt.Add(proofWithin)}
			}
			continue
		}
		q.waiting = append(q.waiting, m)
		if m.Status != rpc.StatusSending {
			continue
		}
		// The holder remembers only the latest. An earlier one's outcome could not be written.
		if earlier := q.sending; earlier != nil {
			if m.SentAt.Before(earlier.SentAt) {
				earlier, m = m, earlier
			}
			d.settle(a, earlier, rpc.StatusUnconfirmed, "its outcome was not stored")
		}
		q.sending = m
	}
	return err
}

// strays returns the agents of running holders that the store does not know, as after its loss.
func (d *daemon) strays(known []store.Agent) (found []store.Agent) {
	ids, names := map[string]bool{}, map[string]bool{}
	for _, record := range known {
		ids[record.ID], names[record.Name] = true, true
	}
	entries, _ := os.ReadDir(d.Paths.Run)
	for _, entry := range entries {
		id, isHolder := strings.CutSuffix(entry.Name(), holder.ControlSuffix)
		if !isHolder || ids[id] {
			continue
		}
		record, err := d.askForRecord(id)
		if isGone(err) {
			d.files(id).Remove()
		}
		if err != nil {
			continue
		}
		record.Name = freeName(record.Name, func(name string) bool { return names[name] })
		names[record.Name] = true
		d.logFailure("storing an adopted agent", d.store.PutAgent(&record))
		found = append(found, record)
	}
	return found
}

func (d *daemon) askForRecord(id string) (record store.Agent, err error) {
	ctx, cancel := context.WithTimeout(d.ctx, adoptWithin)
	defer cancel()
	client, hello, err := holder.Adopt(ctx, d.files(id), func(holder.Report) {})
	if err != nil {
		return record, err
	}
	client.Close()
	err = json.Unmarshal(hello.Record, &record)
	return record, err
}

func isGone(err error) bool {
	return errors.Is(err, os.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ENOTSOCK)
}

// keepLinked stays connected to a holder for as long as it lives. It calls settled once the
// holder has answered or is known to have gone.
func (d *daemon) keepLinked(a *agent, to *link, settled func()) {
	defer settled()
	onReport := func(report holder.Report) {
		d.mu.Lock()
		defer d.mu.Unlock()
		if to.client != nil {
			d.takeReport(a, to, report)
		} else if a.link == to && report.Seq > a.report.Seq {
			// It is acted on with the hello, so that a delivery's outcome comes before its turn's end.
			d.applyReport(a, report)
		}
	}
	for pause := time.Millisecond; ; pause = min(2*pause, lastRetryAfter) {
		client, hello, err := holder.Adopt(d.ctx, d.files(a.ID), onReport)
		if isGone(err) && !d.renewSockets(a) {
			break
		}
		if err == nil {
			process := holderProcess(hello.PID)
			d.mu.Lock()
			to.client, to.pid, a.State.Holder = client, hello.PID, process
			d.takeReport(a, to, hello.Report)
			d.mu.Unlock()
			settled()
			select {
			case <-client.Done():
			case <-d.ctx.Done():
				client.Close()
			}
			d.mu.Lock()
			to.client = nil
			d.mu.Unlock()
		}
		select {
		case <-time.After(pause):
		case <-d.ctx.Done():
			return
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.holderEnded(a, to)
}

func (d *daemon) holderEnded(a *agent, from *link) {
	if a.link != from || d.ctx.Err() != nil {
		return
	}
	files := d.files(a.ID)
	last, ok := files.LastReport()
	if !ok {
		last = a.report
		last.Process, last.View = rpc.ProcessExited, state.View{}
	}
	a.link = nil
	d.applyReport(a, last)
	d.refresh(a)
	files.Remove()
}

// takeReport acts on a holder's report, unless a later one has come first.
func (d *daemon) takeReport(a *agent, from *link, report holder.Report) {
	if a.link == from && report.Seq > a.report.Seq {
		d.applyReport(a, report)
	}
	d.refresh(a)
}

func (d *daemon) applyReport(a *agent, report holder.Report) {
	before := a.report
	a.report, a.cli = report, d.settings.cli(report.Kind)
	if before.Kind == aca.Generic && before.Process != rpc.ProcessShell && (before.Group == report.Group || before.Seq == 0) {
		d.redirect(a, report.Kind)
	}
	if exited := report.Process == rpc.ProcessExited; exited != a.State.Exited {
		a.State.Exited, a.State.ExitCode, a.State.StateSince = exited, report.ExitCode, now()
		a.State.Ending = endingOf(&report)
		d.Log.Info("process changed", "agent", a.ID, "process", report.Process, "holderAlive", a.link != nil)
	}
	d.followProgram(a, &before)
}

// redirect gives the messages that were sent to a wrapper, such as npx, to the CLI that it runs.
func (d *daemon) redirect(a *agent, kind string) {
	for _, m := range a.queue.waiting {
		if m.Kind == aca.Generic && kind != aca.Generic {
			m.Kind = kind
			d.save(a, m)
		}
	}
}
