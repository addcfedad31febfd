package aca

import (
	"crypto/sha256"
	"encoding/hex"

	"agentd/internal/state"
)

// Turning is what a screen shows of a person leaving the conversation's end, in a CLI
// whose transcript tells of that only with the next prompt.
type Turning int

const (
	// TurningOffered is a dialog that can rewind.
	TurningOffered Turning = iota + 1
	// TurningRewound follows that dialog if it has rewound. The box then holds the first prompt that was taken back, if any.
	TurningRewound
	// TurningDeclined follows it if it has not.
	TurningDeclined
	// TurningCleared is a new conversation.
	TurningCleared
)

// Cut is a rewind or a new conversation that was seen on the screen.
type Cut state.Cut

// Fingerprint tells prompts apart without giving their text away. It goes by the end, which is
// what a box shows of a long one.
func Fingerprint(prompt string) string {
	const covered = 64
	text := Squeeze(prompt)
	sum := sha256.Sum256([]byte(text[max(0, len(text)-covered):]))
	return hex.EncodeToString(sum[:8])
}

// Leaves returns what a cut leaves of a branch. That is nothing unless exactly one turn fits.
func (c Cut) Leaves(branch []Turn) []Turn {
	var left []Turn
	fitting := 0
	for i, turn := range branch {
		if len(turn.Prompts) > 0 && Fingerprint(turn.Prompts[0]) == c.Prompt {
			left, fitting = branch[:i:i], fitting+1
		}
	}
	if fitting != 1 {
		return nil
	}
	return left
}
