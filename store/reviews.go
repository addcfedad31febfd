package store

import (
	"database/sql"
	"errors"

	"agentd/rpc"
)

// Review is the comments that wait to be sent to an agent.
type Review struct {
	// LastID outlasts the comments, so that a client's stale id never names a new one.
	LastID   int       `json:"lastId"`
	Comments []Comment `json:"comments,omitempty"`
}

// Comment is a comment as it was made, with what it takes to find its lines again.
type Comment struct {
	rpc.Comment
	Anchor Anchor `json:"anchor,omitzero"`
}

// Anchor tells a comment's lines from others that read the same.
type Anchor struct {
	// Above and Below are checksums of the lines around them, nearest first.
	Above []uint32 `json:"above,omitempty"`
	Below []uint32 `json:"below,omitempty"`
	// Twins is how many other places had the same lines, and Rank how many of those came earlier.
	Twins int `json:"twins,omitempty"`
	Rank  int `json:"rank,omitempty"`
	// Rival is the most surrounding lines that any twin shared.
	Rival int `json:"rival,omitempty"`
}

// Review returns an agent's review, which is empty if it has had none.
func (s *Store) Review(agent string) (review Review, err error) {
	if err = s.reads.QueryRow("SELECT review FROM reviews WHERE agent_id = ?", agent).Scan(asJSON{&review}); errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return review, err
}

// PutReview replaces an agent's review, durably.
func (s *Store) PutReview(agent string, review Review) error {
	return putReview(s.durable, agent, review)
}

func putReview(db executor, agent string, review Review) error {
	return run(db, "INSERT OR REPLACE INTO reviews (agent_id, review) VALUES (?, ?)", agent, asJSON{review})
}

// SendReview stores the message that a review has become, what is left of the review, and
// the agent's State with its reviewed mark: all of that, durably, or nothing.
func (s *Store) SendReview(a *Agent, m *Message, left Review) error {
	return transact(s.durable, func(tx *sql.Tx) error {
		if err := addMessage(tx, m); err != nil {
			return err
		}
		if err := putReview(tx, a.ID, left); err != nil {
			return err
		}
		return run(tx, "UPDATE agents SET state = ? WHERE id = ?", asJSON{a.State}, a.ID)
	})
}
