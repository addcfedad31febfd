package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/config"
	"agentd/internal/system/home"
	"agentd/internal/system/sock"
	"agentd/rpc"
)

// Whatever clients, the holder and restarts do, the daemon offers exactly the message that the
// model says is due, and lists each message as the model has it.
func TestTheQueueFollowsItsModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t)
		t.Repeat(map[string]func(*rapid.T){
			"send": w.send, "send more": w.send, "send again": w.sendAgain, "cancel": w.cancel, "continue": w.continueQueue,
			"finish a delivery": w.finishDelivery, "end a turn": w.endTurn, "type or clear": w.toggleDraft,
			"break the link": w.breakLink, "stop or start the daemon": w.toggleDaemon,
			"": w.check,
		})
		if w.client == nil {
			w.start(t)
			w.check(t)
		}
	})
}

// world is a real daemon and store, with a model for their one holder.
type world struct {
	model model
	paths home.Paths
	// client is nil while no daemon runs.
	client *rpc.Conn
	stop   func()
}

func must(t *rapid.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newWorld(t *rapid.T) *world {
	folder, err := os.MkdirTemp("", "queue")
	must(t, err)
	w := &world{paths: home.In(folder), stop: func() {}}
	must(t, w.paths.Make())
	listener, err := sock.Listen(holder.Files{Folder: w.paths.Run, Agent: modelAgent}.Control())
	must(t, err)
	t.Cleanup(func() {
		w.stop()
		must(t, errors.Join(listener.Close(), os.RemoveAll(folder)))
	})
	go sock.AcceptAll(listener, func(socket net.Conn) { rpc.Serve(socket, w.model.handle) })
	w.start(t)
	return w
}

func (w *world) start(t *rapid.T) {
	cli := &aca.CLI{Kind: aca.Generic, Input: aca.Input{SendsInTurn: true}}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() {
		ended <- Run(ctx, Options{Paths: w.paths, CLIs: func(*config.Config) aca.Set { return aca.Set{cli} }, Log: slog.New(slog.DiscardHandler)})
	}()
	w.stop = func() {
		w.client, w.stop = nil, func() {}
		cancel()
		must(t, <-ended)
	}
	eventually(t, func() error {
		socket, err := sock.Dial(w.paths.Socket)
		if err == nil {
			w.client = rpc.NewClient(socket, nil)
		}
		return err
	})
}

func eventually(t *rapid.T, try func() error) {
	deadline := time.Now().Add(30 * time.Second)
	for err := try(); err != nil; err = try() {
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
		time.Sleep(time.Millisecond)
	}
}

func (w *world) call(method string, params, result any) error {
	return w.client.Call(context.Background(), method, params, result)
}

// change alters the model, or skips the step if it says that it cannot.
func (w *world) change(t *rapid.T, can func(*model) bool) {
	w.model.mu.Lock()
	defer w.model.mu.Unlock()
	if !can(&w.model) {
		t.Skip()
	}
	w.model.publish()
}

func (w *world) check(t *rapid.T) {
	if w.client == nil {
		return
	}
	eventually(t, func() error {
		// Keys pass through the holder, so once they are answered the daemon has its latest report.
		var list rpc.MessageList
		err := errors.Join(
			w.call(rpc.MethodAgentKeys, rpc.KeysParams{Agent: modelAgent, Text: " "}, nil),
			w.call(rpc.MethodMessageList, rpc.MessageListParams{}, &list))
		w.model.mu.Lock()
		defer w.model.mu.Unlock()
		must(t, w.model.mistake)
		return errors.Join(err, w.model.differs(list.Messages))
	})
}

func (w *world) send(t *rapid.T) {
	message := &modelMessage{status: rpc.StatusQueued, when: rapid.SampledFrom([]rpc.When{rpc.WhenReady, rpc.WhenReady, rpc.WhenNow}).Draw(t, "when")}
	w.change(t, func(m *model) bool {
		if w.client != nil {
			message.text = fmt.Sprint("message ", len(m.messages))
			m.messages = append(m.messages, message)
		}
		return w.client != nil
	})
	message.id = w.sendWithKey(t, message)
}

func (w *world) sendWithKey(t *rapid.T, message *modelMessage) (id string) {
	var sent rpc.Message
	must(t, w.call(rpc.MethodAgentSend, rpc.SendParams{Agent: modelAgent, Text: message.text, When: message.when, Key: message.text}, &sent))
	return sent.ID
}

func (w *world) anyMessage(t *rapid.T) *modelMessage {
	if w.client == nil || len(w.model.messages) == 0 {
		t.Skip()
	}
	return w.model.messages[rapid.IntRange(0, len(w.model.messages)-1).Draw(t, "message")]
}

func (w *world) sendAgain(t *rapid.T) {
	if message := w.anyMessage(t); w.sendWithKey(t, message) != message.id {
		t.Fatal("the same key made another message")
	}
}

func (w *world) cancel(t *rapid.T) {
	message := w.anyMessage(t)
	var tooLate bool
	w.change(t, func(*model) bool {
		if tooLate = message.status == rpc.StatusDelivered; message.status == rpc.StatusQueued {
			message.status = rpc.StatusCancelled
		}
		return true
	})
	if err := w.call(rpc.MethodMessageCancel, rpc.MessageParams{ID: message.id}, nil); (err != nil) != tooLate {
		t.Fatalf("cancelling %q: %v", message.text, err)
	}
}

func (w *world) continueQueue(t *rapid.T) {
	w.change(t, func(m *model) bool {
		if w.client != nil {
			m.setPaused(false)
		}
		return w.client != nil
	})
	must(t, w.call(rpc.MethodAgentContinue, rpc.AgentParams{Agent: modelAgent}, nil))
}

func (w *world) finishDelivery(t *rapid.T) {
	outcome := rapid.SampledFrom([]holder.Outcome{
		holder.OutcomeSubmitted, holder.OutcomeSubmitted, holder.OutcomeRefused, holder.OutcomeFailed, holder.OutcomeUnconfirmed,
	}).Draw(t, "outcome")
	w.change(t, func(m *model) bool {
		can := m.offered != nil
		if can {
			m.finish(outcome)
		}
		return can
	})
}

func (w *world) endTurn(t *rapid.T) {
	how := rapid.SampledFrom([]rpc.Turn{rpc.TurnCompleted, rpc.TurnInterrupted, rpc.TurnError}).Draw(t, "how")
	w.change(t, func(m *model) bool {
		// With a delivery open, a daemon that was away could not know which of the two came first.
		can := m.inTurn && m.offered == nil
		if can {
			m.endTurn(how)
		}
		return can
	})
}

func (w *world) toggleDraft(t *rapid.T) {
	w.change(t, func(m *model) bool {
		m.draft = !m.draft && m.offered == nil
		return true
	})
}

func (w *world) breakLink(t *rapid.T) {
	next := rapid.SampledFrom([]mishap{offerLost, answerLost}).Draw(t, "mishap")
	w.change(t, func(m *model) bool {
		m.mishap = next
		return true
	})
}

func (w *world) toggleDaemon(t *rapid.T) {
	if w.client == nil {
		w.start(t)
	} else {
		w.stop()
	}
}
