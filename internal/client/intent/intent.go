// Package intent tells a person's answer from keys that were meant for something else: typed
// prose, a paste, type-ahead or a repeated key.
//
// An answer stands alone. It starts once its question has been in view for a moment, it holds
// only keys that mean something there, and a pause follows it. Any other key disarms the digits
// and Enter until a key that no prose holds.
package intent

import "time"

const (
	// Pause is longer than the gaps between the keys of a word.
	Pause = 400 * time.Millisecond
	// Settle is how long a person needs to notice a change that they did not ask for.
	Settle = 800 * time.Millisecond
)

// Guard follows the keys of one person. It reads no clock, and its zero value is armed.
type Guard struct {
	disarmed bool
	// Keys before openAt ran on from the one that opened a question, and those before
	// noticedAt were meant for what was shown earlier.
	openAt, noticedAt time.Time
}

// Opened notes that a key which prose may hold has brought up a question.
func (g *Guard) Opened(now time.Time) { g.openAt = now.Add(Pause) }

// Changed notes that another question or agent has come under the person's fingers.
func (g *Guard) Changed(now time.Time) { g.noticedAt = now.Add(Settle) }

// Disarm notes a key that means nothing here, or a paste.
func (g *Guard) Disarm() { g.disarmed = true }

// Arm notes a key that no prose holds, such as an arrow.
func (g *Guard) Arm() { g.disarmed, g.openAt = false, time.Time{} }

// Armed reports whether no stray key has come since the last deliberate one.
func (g *Guard) Armed() bool { return !g.disarmed }

// Noticed reports whether the person has had time to see what is shown.
func (g *Guard) Noticed(now time.Time) bool { return !now.Before(g.noticedAt) }

// ReadyAt returns when keys stop being early.
func (g *Guard) ReadyAt() time.Time {
	if g.openAt.After(g.noticedAt) {
		return g.openAt
	}
	return g.noticedAt
}

// Admit reports whether a key that prose may hold can be part of an answer. An early one disarms.
func (g *Guard) Admit(now time.Time) bool {
	g.disarmed = g.disarmed || now.Before(g.ReadyAt())
	return !g.disarmed
}
