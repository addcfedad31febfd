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

// link is the tie to one holder process. No goroutine waits on it, since that would keep a stack for each agent.
type link struct {
	// settle is called once the holder has answered or is known to have gone. afterEnd is called once it has gone.
	settle, afterEnd func()
	// pause comes before the next try to reach the holder. Only that try uses it.
	pause time.Duration

	// The rest belongs to the agent's goroutine.

	// client is nil while there is no connection.
	client *holder.Client
	// early is the latest report to come before a connection's hello. It is taken with the
	// hello, so that a delivery's outcome is known before its turn's end.
	early holder.Report
}

func (d *daemon) files(id string) holder.Files { return holder.Files{Folder: d.Paths.Run, Agent: id} }

// connect ties the agent to the holder of a new run. The channel closes once that holder has
// answered or is known to have gone. afterEnd is called once it has gone.
func (r *runner) connect(afterEnd func()) <-chan struct{} {
	settled := make(chan struct{})
	r.link = &link{settle: sync.OnceFunc(func() { close(settled) }), afterEnd: afterEnd, pause: time.Millisecond}
	go r.dial(r.link)
	return settled
}

// dial tries to reach the holder. The tries go on until it has gone or the daemon stops.
func (r *runner) dial(to *link) {
	if r.d.ctx.Err() != nil {
		to.settle()
		return
	}
	client, hello, err := holder.Adopt(r.d.ctx, r.d.files(r.id), func(report holder.Report) {
		r.post(func() {
			if to.client == nil {
				to.early = report
			} else {
				r.stepFrom(to, agent.HolderReported{Report: report})
			}
		})
	})
	switch {
	case err == nil:
		r.useConnection(to, client, hello)
	case isGone(err) && !r.renewSockets():
		// A holder whose socket was only deleted would still run, and renewSockets would have had it listen again.
		_ = r.ask(func() error { return r.holderEnded(to) })
		to.settle()
		to.afterEnd()
	default:
		r.dialLater(to)
	}
}

func (r *runner) dialLater(to *link) {
	pause := to.pause
	to.pause = min(2*pause, reconnectWithin)
	time.AfterFunc(pause, func() { r.dial(to) })
}

// useConnection gives the agent a connection for as long as that lasts.
func (r *runner) useConnection(to *link, client *holder.Client, hello holder.Hello) {
	process, helperEnv := holderProcess(hello.PID), hello.HelperEnv
	r.helperEnv.Store(&helperEnv)
	r.post(func() {
		if to.client = client; to.early.Seq > hello.Report.Seq {
			hello.Report = to.early
		}
		r.stepFrom(to, agent.HolderConnected{PID: hello.PID, Process: process, Report: hello.Report})
		to.settle()
	})
	forget := context.AfterFunc(r.d.ctx, client.Close)
	client.AfterEnd(func() {
		forget()
		// This is waited for, so that the holder's pid is known before the next try.
		_ = r.ask(func() error {
			to.client = nil
			r.stepFrom(to, agent.HolderDisconnected{})
			return nil
		})
		r.dialLater(to)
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
