package store

import (
	"database/sql"
	"errors"

	"agentd/rpc"
)

// Predecessor is an agent whose work another has taken over. It may have been removed since.
type Predecessor struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Kind    string `json:"kind"`
	Profile string `json:"profile,omitempty"`
	// ObservedID is as in Launch.
	ObservedID string `json:"observedId,omitempty"`
	// Note is what the person said on handing over.
	Note string `json:"note,omitempty"`

	// Transcript is its last conversation, and Unfinished is true if the last turn had not completed.
	Transcript rpc.Transcript `json:"transcript,omitzero"`
	Unfinished bool           `json:"unfinished,omitempty"`
	// Failure is what its CLI said of that turn, which may never reach the transcript.
	Failure string `json:"failure,omitempty"`
	// LastTurn is the number of that turn, and Reviewed was its reviewed mark.
	LastTurn int `json:"lastTurn,omitempty"`
	Reviewed int `json:"reviewed,omitempty"`
}

// Handoff is all that changes when one agent's work goes to another.
type Handoff struct {
	// From is nil for an observed session.
	From, To *Agent
	// Brief is nil if there is nothing to tell.
	Brief *Message
	// Queue has the messages that follow the brief, in their order. Ended are those of From that cannot go along.
	Queue, Ended []Message
}

// HandOver stores both agents, and moves the queue and the review's comments: all of that, durably, or nothing.
func (s *Store) HandOver(h Handoff) error {
	return transact(s.durable, func(tx *sql.Tx) error {
		err := putAgent(tx, h.To)
		if h.Brief != nil {
			err = errors.Join(err, addMessage(tx, h.Brief))
		}
		for _, m := range h.Queue {
			err = errors.Join(err, updateMessage(tx, &m),
				run(tx, "UPDATE messages SET agent_id = ?, seq = (SELECT max(seq) + 1 FROM messages) WHERE id = ?", h.To.ID, m.ID))
		}
		for _, m := range h.Ended {
			err = errors.Join(err, updateMessage(tx, &m))
		}
		if h.From == nil {
			return err
		}
		return errors.Join(err, putAgent(tx, h.From),
			run(tx, "UPDATE OR REPLACE reviews SET agent_id = ? WHERE agent_id = ?", h.To.ID, h.From.ID))
	})
}
