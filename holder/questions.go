package holder

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/rpc"
)

const (
	// redrawFor is how long after a resize a question may be missing or cut differently.
	redrawFor = 2500 * time.Millisecond
	// When a deciding key leaves the same words on screen, they count as a new asking after
	// askedAgainAfter if the rest of the screen moved on, and in any case after ignoredAfter.
	askedAgainAfter = 700 * time.Millisecond
	ignoredAfter    = 3 * time.Second
)

// questions gives each asking its id. In doubt it gives a new one: that can only make
// an answer be refused, while an old id on a new question could approve it unseen.
type questions struct {
	prefix string
	count  int
	asking *asking
	// openedAt is when the latest asking began, even if it has closed.
	openedAt time.Time
	// redrawnAt is when the CLI last had cause to draw everything again.
	redrawnAt time.Time
	room      room
}

// asking is one question from when it opens to when it closes.
type asking struct {
	question rpc.Question
	dialog   aca.Dialog
	// blocks is the count of blocked signals when one first came with this asking.
	blocks int
	// missing is true while a resize has taken it off the screen.
	missing bool
	// spentAt is when a key was pressed that may have answered it; spentRows is that screen.
	spentAt   time.Time
	spentRows []uint64
	// repeats is true if this is the asking before it, under a new id, after a key with no effect.
	repeats bool
}

func (q *questions) close() { q.asking = nil }

// open returns a copy of the open question, with its id.
func (q *questions) open() *rpc.Question {
	if q.asking == nil {
		return nil
	}
	question := q.asking.question
	return &question
}

// takesKeys reports whether a question is open that no key has yet answered.
func (q *questions) takesKeys() bool {
	return q.asking != nil && q.asking.spentAt.IsZero() && q.asking.question.HeldBy == ""
}

func (q *questions) spend(rows []uint64, now time.Time) {
	if q.asking != nil {
		q.asking.spentAt, q.asking.spentRows = now, rows
	}
}

func (q *questions) observe(reading *aca.Reading, blocks int, now time.Time) {
	old := q.asking
	if old != nil && old.question.Kind == rpc.QuestionTrust && !old.missing && reading.Question == nil {
		// A CLI that is still starting may clear the screen and draw the dialog again.
		q.redrawnAt = now
	}
	// A terminal may stay too small for a dialog, which the CLI's signal then vouches for.
	vouched := old != nil && old.missing && reading.Signal == state.SignalBlocked && old.blocks == blocks
	redrawing := old != nil && old.spentAt.IsZero() && (vouched || now.Sub(q.redrawnAt) < redrawFor)
	if reading.Question == nil {
		if redrawing {
			old.missing = true
		} else {
			q.close()
		}
		return
	}
	question := *reading.Question
	if reading.Dialog.NotePage && old != nil && old.leadsToNote() {
		question = old.question
	}
	if question.Options == nil {
		question.Options = []rpc.Option{}
	}
	if old != nil && old.goesOn(&question, reading.Dialog, blocks, redrawing) {
		question.ID = old.question.ID
		question.Options = withOptionsSeenEarlier(question.Options, old.question.Options, reading.Dialog.More)
		old.question, old.dialog, old.missing = question, reading.Dialog, false
	} else {
		q.begin(question, reading.Dialog, now)
	}
	if reading.Signal == state.SignalBlocked {
		q.asking.blocks = blocks
	}
}

func (q *questions) begin(question rpc.Question, dialog aca.Dialog, now time.Time) {
	q.count++
	question.ID = q.prefix + strconv.Itoa(q.count)
	q.asking, q.openedAt = &asking{question: question, dialog: dialog}, now
}

// renewsAt returns when tick must next look at a spent question.
func (q *questions) renewsAt(now time.Time) time.Time {
	if q.asking == nil || q.asking.spentAt.IsZero() {
		return time.Time{}
	}
	if at := q.asking.spentAt.Add(askedAgainAfter); now.Before(at) {
		return at
	}
	return q.asking.spentAt.Add(ignoredAfter)
}

func (q *questions) tick(rows []uint64, now time.Time) {
	old := q.asking
	if old == nil || old.spentAt.IsZero() {
		return
	}
	// One changed row may be only a blinking mark.
	movedOn := changedRows(old.spentRows, rows) > 1
	if age := now.Sub(old.spentAt); age >= ignoredAfter || (movedOn && age >= askedAgainAfter) {
		q.begin(old.question, old.dialog, old.spentAt)
		q.asking.blocks, q.asking.repeats = old.blocks, !movedOn
	}
}

// leadsToNote reports whether a page for a note belongs to this asking. One that a person's key opened is a new one.
func (a *asking) leadsToNote() bool {
	takesNote := slices.ContainsFunc(a.question.Options, func(o rpc.Option) bool { return o.Selected && o.Note })
	return takesNote && (a.spentAt.IsZero() || a.dialog.NotePage)
}

// goesOn reports whether a newly read question is still this asking.
func (a *asking) goesOn(next *rpc.Question, dialog aca.Dialog, blocks int, redrawing bool) bool {
	old := &a.question
	cut := old.Cut || next.Cut
	switch {
	case old.Kind != next.Kind || a.dialog.Asking != dialog.Asking:
		return false
	case !redrawing && (a.missing || (a.blocks != 0 && a.blocks != blocks)):
		return false
	case redrawing && cut:
		return true
	case !sameWords(old.Text, next.Text, cut) || !sameWords(old.Detail, next.Detail, cut):
		return false
	}
	// A text field may be drawn in a label's place.
	inField := a.dialog.Focus+a.dialog.Field+dialog.Focus+dialog.Field != ""
	if !inField && !cut && len(old.Options) != len(next.Options) {
		return false
	}
	return inField || sameLabels(old.Options, next.Options)
}

// sameWords lets a text that is cut show more or less of itself, as it does when a moved
// cursor or a text field changes the dialog's height.
func sameWords(a, b string, cut bool) bool {
	a, b = aca.Squeeze(a), aca.Squeeze(b)
	return a == b || (cut && (strings.Contains(a, b) || strings.Contains(b, a)))
}

func sameLabels(a, b []rpc.Option) bool {
	for i := range min(len(a), len(b)) {
		if a[i].Takes == rpc.TakesText || a[i].Note {
			continue
		}
		left := strings.TrimSuffix(aca.Squeeze(a[i].Label), "…")
		right := strings.TrimSuffix(aca.Squeeze(b[i].Label), "…")
		if !strings.HasPrefix(left, right) && !strings.HasPrefix(right, left) {
			return false
		}
	}
	return true
}

// withOptionsSeenEarlier fills in the options that a list has scrolled out of sight.
func withOptionsSeenEarlier(now, earlier []rpc.Option, more bool) []rpc.Option {
	options := slices.Clone(now)
	for i, option := range earlier {
		option.Selected = false
		if i < len(now) && now[i].Label == "" {
			options[i] = option
		} else if i >= len(now) && more {
			options = append(options, option)
		}
	}
	return options
}

// navigation matches arrows, Tab, paging, mouse moves, the wheel and key releases.
var navigation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\t|\x1b(\[[\d;:]*|O)[ABCDHFZ]|\x1b\[[56]~|\x1b\[<(35|6[4-7]);\d+;\d+[Mm]|\x1b\[[\d;:]*:3u)+$`)
})

// mayDecide reports whether a person's keys could have answered the question on screen.
func mayDecide(keys []byte, reading aca.Reading) bool {
	question := reading.Question
	if question == nil || question.HeldBy != "" || navigation().Match(keys) {
		return false
	}
	inText := slices.ContainsFunc(question.Options, func(o rpc.Option) bool { return o.Selected && o.Takes == rpc.TakesText })
	if question.Kind == rpc.QuestionMulti || reading.Dialog.Field != "" || inText {
		return bytes.ContainsAny(keys, "\r\n\x1b\x03")
	}
	return true
}
