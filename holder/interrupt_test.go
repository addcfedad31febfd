package holder

import (
	"testing"
	"time"

	"agentd/aca"
	"agentd/internal/state"
)

// The program signals a turn, draws it only at the first key, and ends it at the second.
func TestKeysThatCameBeforeTheTurnWasDrawnArePressedAgain(t *testing.T) {
	t.Parallel()
	cli := *toy
	cli.Input.Interrupt = []string{"\n"}
	h := running(t, &cli, `stty -echo; printf 'box\033]7501;state=working\033\\'; read -r _
		printf '\rturn'; read -r _; printf '\rbox \033]7501;state=idle\033\\'; read -r _`)
	h.awaitScreen(time.Minute, func(now aca.Reading) bool { return now.Signal == state.SignalWorking })
	if !h.interruptTurn() {
		t.Errorf("the turn goes on: %+v", h.watch.verdict())
	}
}
