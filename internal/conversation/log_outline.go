package conversation

import (
	"errors"
	"sort"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

// maxMisses bounds the searches for entries that a damaged file names but lacks.
const maxMisses = 4

// errBeyondReach says that the answer lies in the part of a file that has not been read.
var errBeyondReach = errors.New("beyond what has been read")

// outline says where a transcript's turns lie and which follows which. It holds none of their words.
// Rewinds make the turns a tree, whose live branch leads back from the tip.
type outline struct {
	record recording
	// reach is how far before its end a file is read from, unless it has no more than wholeUpTo bytes.
	reach, wholeUpTo int64
	// from is where the reading began. If that is not 0, the first turn may lack its start.
	from  int64
	turns []span
	tip   link
	// basePath and baseEnd name the start of another file, which has the turns before these.
	basePath string
	baseEnd  int64
	// heard is the place of the latest event. restarts counts the fresh starts, and changes those and all events.
	heard                     int64
	restarts, changes, misses int
}

// span is one turn.
type span struct {
	// lead is the place of the last event before it, and start and last those of its own first and last.
	lead, start, last int64
	startedAt         time.Time
	outcome
	parent link
}

// outcome is how a turn ended, and the place and time of that.
type outcome struct {
	state   rpc.Turn
	failure string
	guessed bool
	place   int64
	at      time.Time
}

// link leads to the turn that comes before.
type link struct {
	// turn is an index, or noTurn.
	turn int
	// cut, if it is not 0, is the first place that a rewind has taken from the turn.
	cut int64
	// doubt, if there is one, stands in place of both.
	doubt *doubt
}

const noTurn = -1

// doubt says that the entry at a place follows the one whose line holds a text.
type doubt struct {
	place int64
	text  string
	// leadsTo stays as it is unless that turns out to be a rewind.
	leadsTo link
	settled bool
}

func (o *outline) restart(from int64) {
	o.from, o.turns, o.tip, o.heard, o.misses = from, nil, link{turn: noTurn}, -1, 0
	o.restarts++
	o.changes++
}

func (o *outline) noteBase(session *aca.Session) {
	if session.Base != nil && !session.Sidechain && o.basePath == "" {
		o.basePath, o.baseEnd = session.Base.Find(), session.Base.End
	}
}

func (o *outline) hear(place int64, e aca.Event) {
	o.changes++
	switch e.Kind {
	case aca.EventUsage, aca.EventCallsOver:
		return
	case aca.EventGap:
		o.tip = link{doubt: &doubt{place: place, text: e.Text, leadsTo: o.tip}}
		return
	case aca.EventRewind:
		if !e.Guessed {
			o.tip = o.linkTo(e.Branch)
		}
		return
	case aca.EventBegin:
		o.turns = append(o.turns, span{lead: o.heard, start: place, startedAt: e.At, parent: o.tip})
		o.tip = link{turn: len(o.turns) - 1}
	}
	if o.heard = place; len(o.turns) == 0 {
		return
	}
	turn := &o.turns[len(o.turns)-1]
	turn.last = place
	switch e.Kind {
	case aca.EventBegin, aca.EventWork, aca.EventPrompt, aca.EventText, aca.EventCall:
		turn.outcome = outcome{state: rpc.TurnRunning}
	case aca.EventEnd, aca.EventFailure:
		turn.outcome = outcome{e.How, e.Text, e.Guessed, place, e.At}
	case aca.EventLatePrompt:
		turn.startedAt = e.At
	}
}

// holding returns the last turn that starts by a place.
func (o *outline) holding(place int64) int {
	return sort.Search(len(o.turns), func(i int) bool { return o.turns[i].start > place }) - 1
}

// linkTo leads to the end of a rewind's branch.
func (o *outline) linkTo(branch []aca.Turn) link {
	if len(branch) == 0 {
		return link{turn: noTurn}
	}
	left := branch[len(branch)-1]
	i := o.holding(left.Place)
	if i > 0 && !o.turns[i].startedAt.Equal(left.StartedAt) {
		i-- // A turn that was cut short ends at the first line of the next.
	}
	return link{turn: i, cut: left.Place + 1}
}

// follow returns a link without its doubt.
func (o *outline) follow(l link) (link, error) {
	for ; l.doubt != nil; l = l.doubt.leadsTo {
		if !l.doubt.settled && !o.settle(l.doubt) {
			return l, errBeyondReach
		}
	}
	if o.from > 0 && l.turn <= 0 {
		return l, errBeyondReach
	}
	return l, nil
}

// settle looks for the entry that a doubt names. One that the whole file lacks was on a damaged line.
func (o *outline) settle(d *doubt) bool {
	place, found := int64(0), false
	if d.text != "" && (o.from > 0 || o.misses < maxMisses) {
		place, found = o.record.find(d.text, o.from, d.place)
	}
	switch {
	case found && o.holding(place) != o.holding(d.place-1):
		d.leadsTo = link{turn: o.holding(place), cut: place + 1}
	case !found && o.from > 0:
		return false
	case !found && d.text != "":
		o.misses++
	}
	d.settled = true
	return true
}

// end returns the first place after the part of a turn that a link leads to.
func (o *outline) end(l link) int64 {
	end := o.turns[l.turn].last + 1
	if l.turn+1 < len(o.turns) {
		end = min(end, o.turns[l.turn+1].start)
	}
	if l.cut > 0 {
		end = min(end, l.cut)
	}
	return end
}
