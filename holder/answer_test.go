package holder

import (
	"testing"
	"time"

	"agentd/aca"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

func TestAnAnswerIsRefusedWhenItsProgramGoesWhileItWaits(t *testing.T) {
	cli := *toy
	cli.Input.DialogDelay = time.Second
	h := echoing(t, &cli)
	cli.Input.Answer = func(aca.Reading, *screen.Snapshot, aca.Answer) (aca.Step, error) {
		return aca.Step{Key: "1", Decides: true}, nil
	}
	h.personTypes([]byte("ask Sure?\n"))
	h.awaitScreen(time.Minute, func(now aca.Reading) bool { return now.Question != nil })
	h.keyboard.typedAt, h.foreground.fixed = time.Time{}, true
	// This gets the lock when the answer first waits.
	go func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.become(program{pid: h.pty.pid, shell: true})
		h.publish()
	}()
	_, err := h.answer(rpc.AnswerParams{Question: h.watch.view.Question.ID, Options: []int{1}})
	if err == nil || rpc.AsError(err).Code != rpc.CodeRefused {
		t.Errorf("got %v, want a refusal", err)
	}
}
