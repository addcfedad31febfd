package holder

import (
	"fmt"
	"reflect"
	"time"

	"agentd/aca"
	"agentd/internal/terminal/cast"
	"agentd/rpc"
)

// Moment is the state that Replay reads from time T on.
type Moment struct {
	T        float64       `json:"t"`
	Activity rpc.Activity  `json:"activity"`
	Ready    bool          `json:"ready"`
	HeldBy   rpc.Hold      `json:"heldBy,omitempty"`
	Draft    bool          `json:"draft"`
	Model    string        `json:"model,omitempty"`
	Question *rpc.Question `json:"question,omitempty"`
	// Doing, Failure and GoesOn are set where the screen tells of them.
	Doing   rpc.Doing `json:"doing,omitempty"`
	Failure string    `json:"failure,omitempty"`
	GoesOn  bool      `json:"goesOn,omitempty"`
	// Why is the reason at T. A new reason alone makes no new moment.
	Why string `json:"why,omitempty"`
}

// Replay reads a recording as a holder would have, on the recording's own clock and
// until the holder's timers run out. It returns each change.
func Replay(recording *cast.Recording, cli *aca.CLI) []Moment {
	r := replayer{start: time.Unix(1, 0)}
	r.watch = newWatch(recording.Cols, recording.Rows, cli, "q", r.start)
	r.note(0)
	for _, event := range recording.Events {
		now := r.start.Add(time.Duration(event.At * float64(time.Second)))
		r.runTimers(now)
		switch event.Code {
		case "o":
			r.watch.output([]byte(event.Data), now)
		case "i":
			r.watch.personTyped([]byte(event.Data), now)
		case "r":
			var cols, rows int
			if _, err := fmt.Sscanf(event.Data, "%dx%d", &cols, &rows); err == nil {
				r.watch.resize(min(max(cols, 1), rpc.MaxCols), min(max(rows, 1), rpc.MaxRows), now)
			}
		}
		r.note(event.At)
	}
	r.runTimers(time.Time{})
	return r.moments
}

type replayer struct {
	watch   *watch
	start   time.Time
	moments []Moment
}

// runTimers fires the timers that are due up to a time, or all of them for the zero time.
func (r *replayer) runTimers(until time.Time) {
	for due := r.watch.due(); !due.IsZero() && (until.IsZero() || !due.After(until)); due = r.watch.due() {
		r.watch.tick(due)
		r.note(due.Sub(r.start).Round(time.Microsecond).Seconds())
	}
}

func (r *replayer) note(t float64) {
	view, verdict := r.watch.view, r.watch.verdict()
	moment := Moment{
		Activity: verdict.Activity, Ready: verdict.Ready, HeldBy: verdict.HeldBy,
		Draft: verdict.Draft, Model: view.Model, Question: view.Question,
		Doing: view.Doing, Failure: view.Failure, GoesOn: view.GoesOn,
	}
	if n := len(r.moments); n > 0 {
		moment.T, moment.Why = r.moments[n-1].T, r.moments[n-1].Why
		if reflect.DeepEqual(moment, r.moments[n-1]) {
			return
		}
	}
	moment.T, moment.Why = t, verdict.Why
	if view.Why != "" {
		moment.Why += "; " + view.Why
	}
	r.moments = append(r.moments, moment)
}
