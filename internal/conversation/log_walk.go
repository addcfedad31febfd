package conversation

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"slices"
	"time"

	"agentd/rpc"
)

// countedUpTo is the size of the largest file that is read whole just to number its turns.
const countedUpTo = 8 << 20

// turn is a turn of the live branch. One without an outline stands for a change of session.
type turn struct {
	outline          *outline
	id               turnID
	lead, start, end int64
	startedAt        time.Time
	outcome
	number int
	// live is true for the conversation's last turn.
	live bool
}

// turnID names a turn in ids and cursors.
type turnID struct {
	// Transcript is a checksum of its name. Start is 0 in a database, where places shift.
	Transcript uint32 `json:"t"`
	Start      int64  `json:"s"`
	StartedAt  int64  `json:"a"`
}

func (id turnID) String() string {
	return fmt.Sprintf("%x-%x-%x", id.Transcript, id.Start, id.StartedAt)
}

// walk goes back through a conversation for one request.
type walk struct {
	ctx context.Context
	*Story
	cache *logCache
	sizes logSizes
	// whole has every file read from its start.
	whole bool
	// fresh has the outlines that have been brought up to date.
	fresh map[*outline]bool
	// numbers has the story's turns by their start.
	numbers map[int64][]*NumberedTurn
}

// back returns the last turns, oldest first, as soon as they are enough. That function gets them
// with the oldest last. complete is true if nothing comes before them.
func (w *walk) back(enough func(turns []*turn) bool) (turns []*turn, complete bool, err error) {
	for {
		turns, complete = turns[:0], true
		satisfied := false
		narrow, err := w.each(func(t *turn) bool {
			if satisfied {
				complete = false
				return false
			}
			t.live = len(turns) == 0
			turns = append(turns, t)
			satisfied = enough(turns)
			return true
		})
		if errors.Is(err, errBeyondReach) && !satisfied {
			narrow.reach *= 4
			delete(w.fresh, narrow)
			continue
		}
		if slices.Reverse(turns); errors.Is(err, errBeyondReach) {
			return turns, false, nil
		}
		return turns, complete, err
	}
}

// each visits the turns from the last to the first. With errBeyondReach it returns the outline that fell short.
func (w *walk) each(visit func(*turn) bool) (*outline, error) {
	// A change of session is told only if a turn came before it.
	var changes []*turn
	goOn := true
	for _, session := range slices.Backward(w.Sessions) {
		narrow, err := w.eachOf(session, func(t *turn) bool {
			for _, t := range append(changes, t) {
				goOn = goOn && visit(t)
			}
			changes = nil
			return goOn
		})
		if err != nil || !goOn {
			return narrow, err
		}
		changes = append(changes, &turn{id: turnID{Transcript: crc32.ChecksumIEEE([]byte(session.SessionID))}})
	}
	return nil, nil
}

func (w *walk) eachOf(session Session, visit func(*turn) bool) (*outline, error) {
	files, err := w.files(session)
	if err != nil {
		return nil, err
	}
	// An observed session's turns are counted, with those of the files that it goes on from.
	counted, before := !w.Managed, 0
	for _, f := range files {
		counted, before = counted && f.from == 0, before+len(f.turns)
	}
	// The turns of a transcript without times are matched to the numbered ones by their order.
	untimed := slices.DeleteFunc(slices.Clone(w.Turns), func(t NumberedTurn) bool { return t.SessionID != session.SessionID })
	for i, f := range files {
		l := f.tip
		if before -= len(f.turns); i > 0 {
			l = link{turn: f.holding(files[i-1].baseEnd - 1), cut: files[i-1].baseEnd}
		}
		for ; ; l = f.turns[l.turn].parent {
			if l, err = f.follow(l); err != nil {
				return f.outline, err
			} else if l.turn == noTurn {
				break
			}
			t := f.turn(l, session)
			switch last := len(untimed) - 1; {
			case counted:
				t.number = before + l.turn + 1
			case t.startedAt.IsZero() && last >= 0:
				t.number, untimed = untimed[last].Number, untimed[:last]
			case !w.number(t, session):
				continue
			}
			if !visit(t) {
				return nil, nil
			}
		}
	}
	return nil, nil
}

// number gives a turn what agentd knows of it. It returns false for the copy that a fork has of another session's turn.
func (w *walk) number(t *turn, session Session) bool {
	known := w.numbers[t.startedAt.UnixMicro()]
	i := slices.IndexFunc(known, func(n *NumberedTurn) bool { return n.SessionID == session.SessionID })
	if i < 0 {
		return !slices.ContainsFunc(known, func(n *NumberedTurn) bool {
			return slices.ContainsFunc(w.Sessions, func(s Session) bool { return s.SessionID == n.SessionID })
		})
	}
	t.number = known[i].Number
	// A CLI that is stopped early, or killed, writes no end.
	if state := known[i].State; state.Ended() && state != rpc.TurnCompleted && (t.state == rpc.TurnRunning || t.guessed && t.state == state) {
		t.state, t.guessed = state, false
	}
	return true
}

// outlined is a transcript with its outline.
type outlined struct {
	*outline
	// name stands for the transcript in ids.
	name uint32
}

func (f outlined) turn(l link, session Session) *turn {
	s := &f.turns[l.turn]
	t := &turn{outline: f.outline, lead: s.lead, start: s.start, end: f.end(l), startedAt: s.startedAt, outcome: s.outcome}
	if l.cut > 0 && l.cut <= s.place && l.cut < f.end(link{turn: l.turn}) {
		t.outcome = outcome{state: rpc.TurnCompleted} // Its end has been taken back.
	}
	t.id = turnID{Transcript: f.name, StartedAt: max(s.startedAt.UnixMilli(), 0)}
	if session.CLI.Transcripts.NewReader != nil {
		t.id.Start = s.start
	}
	return t
}

// files returns a session's transcript and then those that it goes on from. One that is gone has no turns to show.
func (w *walk) files(session Session) (files []outlined, err error) {
	for transcript := session.Transcript; transcript.Path != "" && len(files) < maxBases; {
		name := transcript.Path + "\x00" + transcript.SessionID
		o := w.cache.outlines[name]
		if o == nil {
			o = &outline{record: newRecording(session.CLI, transcript, w.cache.problems), reach: w.sizes.firstReach}
			w.cache.outlines[name] = o
		}
		if !w.Managed {
			o.wholeUpTo = countedUpTo
		}
		if w.whole && (o.from > 0 || o.restarts == 0) {
			o.reach = wholeFile
		}
		if !w.fresh[o] {
			if err := o.record.advance(w.ctx, o); errors.Is(err, fs.ErrNotExist) {
				break
			} else if err != nil {
				return nil, fmt.Errorf("read %s: %w", transcript.Path, err)
			}
		}
		if slices.ContainsFunc(files, func(f outlined) bool { return f.outline == o }) {
			break
		}
		w.fresh[o], transcript.Path = true, o.basePath
		files = append(files, outlined{o, crc32.ChecksumIEEE([]byte(name))})
	}
	return files, nil
}
