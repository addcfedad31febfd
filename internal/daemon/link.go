package daemon

import (
	"context"
	"errors"
	"os"
	"sync"
	"syscall"
	"time"

	"agentd/holder"
	"agentd/internal/agent"
	"agentd/rpc"
)

// reconnectWithin is the longest pause between two tries to reach a holder.
const reconnectWithin = 2 * time.Second

var errHolderGone error = rpc.Errorf(rpc.CodeFailed, "holderGone", "the agent's holder does not answer; try again, or see agentd explain")

// link is the tie to one holder process. It belongs to the agent's goroutine.
type link struct {
	// client is nil while there is no connection.
	client *holder.Client
	// early is the latest report to come before a connection's hello. It is taken with the
	// hello, so that a delivery's outcome is known before its turn's end.
	early holder.Report
}

func (d *daemon) files(id string) holder.Files { return holder.Files{Folder: d.Paths.Run, Agent: id} }

// connect ties the agent to the holder of a new run. The channel closes once that holder has
// answered or is known to have gone. The function then is called after it has gone.
func (r *runner) connect(then func()) <-chan struct{} {
	to, settled := &link{}, make(chan struct{})
	r.link = to
	go func() {
		settle := sync.OnceFunc(func() { close(settled) })
		gone := r.keepConnected(to, settle)
		if gone {
			_ = r.ask(func() error { return r.holderEnded(to) })
		}
		if settle(); gone {
			then()
		}
	}()
	return settled
}

// keepConnected returns true when the holder has gone, and false when the daemon stops.
func (r *runner) keepConnected(to *link, connected func()) (gone bool) {
	d := r.d
	onReport := func(report holder.Report) {
		r.post(func() {
			if to.client == nil {
				to.early = report
			} else {
				r.stepFrom(to, agent.HolderReported{Report: report})
			}
		})
	}
	for pause := time.Millisecond; ; pause = min(2*pause, reconnectWithin) {
		client, hello, err := holder.Adopt(d.ctx, d.files(r.id), onReport)
		if isGone(err) && !r.renewSockets() {
			return true
		}
		if err == nil {
			r.useConnection(to, client, hello, connected)
		}
		select {
		case <-time.After(pause):
		case <-d.ctx.Done():
			return false
		}
	}
}

// useConnection gives the agent a connection for as long as that lasts.
func (r *runner) useConnection(to *link, client *holder.Client, hello holder.Hello, connected func()) {
	defer client.Close()
	process := holderProcess(hello.PID)
	r.helperEnv.Store(&hello.HelperEnv)
	r.post(func() {
		if to.client = client; to.early.Seq > hello.Report.Seq {
			hello.Report = to.early
		}
		r.stepFrom(to, agent.HolderConnected{PID: hello.PID, Process: process, Report: hello.Report})
		connected()
	})
	select {
	case <-client.Done():
	case <-r.d.ctx.Done():
	}
	// This is waited for, so that the holder's pid is known before the next try.
	_ = r.ask(func() error {
		to.client = nil
		r.stepFrom(to, agent.HolderDisconnected{})
		return nil
	})
}

// stepFrom takes news of a holder, unless a later run's has replaced it.
func (r *runner) stepFrom(from *link, input agent.Input) {
	if r.link == from {
		r.step(input)
	}
}

// holderEnded tells the agent that its holder has gone, with the report that it left on disk, and clears up its files.
func (r *runner) holderEnded(from *link) error {
	if r.link != from {
		return nil
	}
	files, ended := r.d.files(r.id), agent.HolderEnded{}
	if last, ok := files.LastReport(); ok {
		ended.Last = &last
	}
	r.link = nil
	r.step(ended)
	files.Remove()
	files.RemoveExtras()
	return nil
}

// isGone reports whether an error in dialling means that nobody listens, as opposed to a holder that is slow.
func isGone(err error) bool {
	return errors.Is(err, os.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ENOTSOCK)
}

// offer hands a message to the holder, and has the answer become an input.
func (r *runner) offer(offer holder.Offer) {
	to, client := r.link, r.link.client
	go func() {
		answer, err := agent.OfferAnswered{}, errHolderGone
		if client != nil {
			answer.Report, err = client.Offer(r.d.ctx, offer)
		}
		r.post(func() {
			if err != nil && rpc.AsError(err).Code != rpc.CodeRefused && client != nil && to.client == client {
				to.client, answer.Broken = nil, true
				go client.Close()
			}
			r.stepFrom(to, answer)
		})
	}()
}

// viaHolder has the holder do something, and gives the agent the report that it answers with.
// The goroutine does not wait for the holder, so the agent's state stays live meanwhile.
func (r *runner) viaHolder(ctx context.Context, do func(context.Context, *holder.Client) (holder.Report, error)) error {
	var to *link
	var client *holder.Client
	err := r.ask(func() error {
		if r.shown().Process == rpc.ProcessExited {
			return r.agent.CheckRunning()
		}
		if to = r.link; to == nil || to.client == nil {
			return errHolderGone
		}
		client = to.client
		return nil
	})
	if err != nil {
		return err
	}
	report, err := do(ctx, client)
	_ = r.ask(func() error {
		r.stepFrom(to, agent.HolderReported{Report: report})
		return nil
	})
	if errors.Is(err, rpc.ErrClosed) {
		return errHolderGone
	}
	return err
}
