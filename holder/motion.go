package holder

import (
	"hash/maphash"
	"slices"
	"time"

	"agentd/internal/terminal/screen"
)

const (
	// echoFor is how long after a key a change counts as its echo.
	echoFor = 250 * time.Millisecond
	// movingFor outlasts the pauses in a streaming reply.
	movingFor = 1500 * time.Millisecond
)

// motion notices text that keeps changing by itself.
type motion struct {
	// rows has a hash of each row's text.
	rows      []uint64
	blank     bool
	changedAt time.Time
	echoUntil time.Time
	// last and beforeLast are the two latest changes that were not echoes.
	last, beforeLast time.Time
}

var rowSeed = maphash.MakeSeed()

func (m *motion) reset(now time.Time) { *m = motion{blank: true, changedAt: now} }

// rest forgets earlier changes: the screen's words have said that nothing runs.
func (m *motion) rest() { m.last, m.beforeLast = time.Time{}, time.Time{} }

func (m *motion) expectEcho(now time.Time) { m.echoUntil = now.Add(echoFor) }

func (m *motion) observe(snapshot *screen.Snapshot, now time.Time) {
	rows := make([]uint64, len(snapshot.Rows))
	m.blank = true
	for y, row := range snapshot.Rows {
		rows[y] = maphash.String(rowSeed, row.Text)
		m.blank = m.blank && row.Text == ""
	}
	if slices.Equal(rows, m.rows) {
		return
	}
	m.rows, m.changedAt = rows, now
	if now.After(m.echoUntil) && !m.blank {
		m.beforeLast, m.last = m.last, now
	}
}

// stopsAt returns when the text stops counting as moving. A single change is not motion.
func (m *motion) stopsAt() time.Time {
	if m.beforeLast.IsZero() || m.last.Sub(m.beforeLast) > movingFor {
		return time.Time{}
	}
	return m.last.Add(movingFor)
}

func changedRows(before, after []uint64) int {
	changed := max(len(before), len(after)) - min(len(before), len(after))
	for y := range min(len(before), len(after)) {
		if before[y] != after[y] {
			changed++
		}
	}
	return changed
}
