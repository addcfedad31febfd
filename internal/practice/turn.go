package practice

import (
	"strings"
	"time"

	"agentd/rpc"
)

// turn is the work on one prompt.
type turn struct {
	// steps are what is left to do. Each calls advance or end when it is done.
	steps []func()
	// begun is false while the turn lags.
	begun   bool
	spin    int
	asking  *dialog
	answers []string
	// replaced has a sentence for each replacement that was made.
	replaced []string
	// over is closed when the turn ends.
	over chan struct{}
}

const spinEvery = 100 * time.Millisecond

// takeNext starts the next prompt's turn, unless one runs.
func (a *Agent) takeNext() {
	if a.turn != nil || len(a.queue) == 0 {
		return
	}
	prompt := a.queue[0]
	a.queue = a.queue[1:]
	a.turn = &turn{over: make(chan struct{})}
	a.after(a.options.Lag, func() {
		a.note(Entry{Type: EntryPrompt, Text: prompt})
		a.begin(prompt)
	})
}

func (a *Agent) begin(prompt string) {
	a.turn.begun = true
	a.turn.steps = append(a.script(prompt), func() {
		reply := ReplyTo(prompt)
		if answers := a.turn.answers; len(answers) > 0 {
			reply = "You answered: " + strings.Join(answers, "; ")
		}
		if len(a.turn.replaced) > 0 {
			reply = strings.Join(a.turn.replaced, " ")
		}
		a.note(Entry{Type: EntryReply, Text: reply})
		a.end(rpc.TurnCompleted)
	})
	a.report("working")
	a.spin()
	a.advance()
}

// Ambush starts a turn that no prompt asked for, as a hook of a real CLI can, with an
// approval that takes the keys even from a draft. It does nothing during a turn.
func (a *Agent) Ambush(command string) {
	if a.turn == nil {
		a.turn = &turn{over: make(chan struct{})}
		a.begin("approve " + command)
		a.turn.asking.shown = true
	}
}

// ReplyTo is the reply to a prompt whose turn asks nothing.
func ReplyTo(prompt string) string {
	return "You said: " + shorten(strings.Join(strings.Fields(prompt), " "), 60)
}

func (a *Agent) advance() {
	step := a.turn.steps[0]
	a.turn.steps = a.turn.steps[1:]
	step()
}

// after runs an event later, if the turn still runs then.
func (a *Agent) after(delay time.Duration, event func()) {
	if delay == 0 {
		event()
		return
	}
	time.AfterFunc(delay, a.inTurn(event))
}

// inTurn returns a function by which another goroutine runs an event in this turn.
func (a *Agent) inTurn(event func()) func() {
	current := a.turn
	return func() {
		a.post(func() {
			if a.turn == current {
				event()
			}
		})
	}
}

func (a *Agent) spin() {
	a.turn.spin++
	a.after(spinEvery, a.spin)
}

func (a *Agent) interrupt() {
	if a.turn != nil {
		a.end(rpc.TurnInterrupted)
	}
}

func (a *Agent) end(how rpc.Turn) {
	close(a.turn.over)
	a.turn = nil
	a.note(Entry{Type: EntryEnd, Text: string(how)})
	a.report(map[rpc.Turn]string{rpc.TurnCompleted: "done", rpc.TurnInterrupted: "idle", rpc.TurnError: "error"}[how])
	a.takeNext()
}
