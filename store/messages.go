package store

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"agentd/rpc"
)

const (
	// keptMessages bounds each agent's history, and keptOrphans that of removed agents.
	keptMessages = 1000
	keptOrphans  = 7 * 24 * time.Hour
)

// Message is a message as it is stored. HeldBy is not.
type Message struct {
	rpc.Message
	// Kind is the kind of agent that it was sent to.
	Kind   string
	Paused bool
}

// AddMessage stores a new message, durably.
func (s *Store) AddMessage(m *Message) error {
	return transact(s.durable, func(tx *sql.Tx) error { return addMessage(tx, m) })
}

func addMessage(tx *sql.Tx, m *Message) error {
	if err := run(tx, `INSERT INTO messages
		(id, agent_id, kind, moment, command, key, status, paused, dismissed, reason, turn, created_at, sent_at, sender, not_before, at_reset)
		VALUES (?, ?, ?, ?, ?, ?, ?, 0, 0, '', '', ?, 0, ?, ?, ?)`,
		m.ID, m.Agent, m.Kind, m.When, m.Command, m.Key, m.Status, micros{&m.CreatedAt}, m.From, micros{&m.At}, m.AtReset); err != nil {
		return err
	}
	return run(tx, "INSERT INTO texts (message_id, text, reply) VALUES (?, ?, '')", m.ID, m.Text)
}

// CommitMessage updates all of a message but its text and reply, durably.
func (s *Store) CommitMessage(m *Message) error { return updateMessage(s.durable, m) }

// SaveMessage updates all of a message but its text. A reply is stored if it has one.
func (s *Store) SaveMessage(m *Message) error {
	if m.Reply != "" {
		if err := s.SaveReply(m.ID, m.Reply); err != nil {
			return err
		}
	}
	return updateMessage(s.quick, m)
}

func updateMessage(db executor, m *Message) error {
	return run(db, `UPDATE messages SET kind = ?, moment = ?, status = ?, paused = ?, dismissed = ?, reason = ?, turn = ?, turn_number = ?, sent_at = ?,
		not_before = ?, at_reset = ? WHERE id = ?`,
		m.Kind, m.When, m.Status, m.Paused, m.Dismissed, m.Reason, m.Turn, m.TurnNumber, micros{&m.SentAt}, micros{&m.At}, m.AtReset, m.ID)
}

// EditMessage is CommitMessage with a new text.
func (s *Store) EditMessage(m *Message) error {
	return transact(s.durable, func(tx *sql.Tx) error {
		if err := updateMessage(tx, m); err != nil {
			return err
		}
		return run(tx, "UPDATE texts SET text = ? WHERE message_id = ?", m.Text, m.ID)
	})
}

// SaveReply stores the reply to a message.
func (s *Store) SaveReply(id, reply string) error {
	return run(s.quick, "UPDATE texts SET reply = ? WHERE message_id = ?", reply, id)
}

// Message returns a message with its whole text and its reply.
func (s *Store) Message(id string) (Message, error) {
	return only(s.messages("text, reply", "id = ?", id))
}

// AgentOfMessage returns the id of the agent that a message was sent to.
func (s *Store) AgentOfMessage(id string) (agent string, err error) {
	if err = s.reads.QueryRow("SELECT agent_id FROM messages WHERE id = ?", id).Scan(&agent); errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	return agent, err
}

// MessageByKey returns the agent's message that was sent with a key.
func (s *Store) MessageByKey(agent, key string) (Message, error) {
	return only(s.previews("agent_id = ? AND key = ? AND key != ''", agent, key))
}

// History returns previews of an agent's messages, or everyone's for an empty id, oldest
// first. Open leaves out those that are settled or dismissed.
func (s *Store) History(agent string, open bool) ([]Message, error) {
	where, args := "agent_id IN (SELECT id FROM agents)", []any(nil)
	if agent != "" {
		where, args = "agent_id = ?", []any{agent}
	}
	if open {
		where += " AND status NOT IN ('delivered', 'cancelled') AND NOT dismissed"
	}
	return s.previews(where, args...)
}

// Unsettled returns previews of an agent's messages that are yet to go in, or whose turn runs.
func (s *Store) Unsettled(agent string) ([]Message, error) {
	return s.previews("agent_id = ? AND (status IN ('queued', 'sending') OR turn = 'running')", agent)
}

// Prune drops an agent's oldest settled messages past the bound.
func (s *Store) Prune(agent string) error {
	return run(s.quick, `DELETE FROM messages WHERE seq IN (
		SELECT seq FROM messages WHERE agent_id = ? AND status NOT IN ('queued', 'sending')
		ORDER BY seq DESC LIMIT -1 OFFSET ?)`, agent, keptMessages)
}

// PruneOrphans drops the old messages of agents that have been removed.
func (s *Store) PruneOrphans(now time.Time) error {
	return run(s.quick, "DELETE FROM messages WHERE created_at < ? AND agent_id NOT IN (SELECT id FROM agents)",
		now.Add(-keptOrphans).UnixMicro())
}

func (s *Store) previews(where string, args ...any) ([]Message, error) {
	messages, err := s.messages(fmt.Sprintf("substr(CAST(text AS BLOB), 1, %d), ''", rpc.PreviewBytes+1), where, args...)
	for i := range messages {
		messages[i].Shorten()
	}
	return messages, err
}

func (s *Store) messages(textAndReply, where string, args ...any) ([]Message, error) {
	return collect(s.reads, func(rows *sql.Rows) (m Message, err error) {
		err = rows.Scan(&m.ID, &m.Agent, &m.Kind, &m.When, &m.Command, &m.Key, &m.Status, &m.Paused, &m.Dismissed,
			&m.Reason, &m.Turn, &m.TurnNumber, micros{&m.CreatedAt}, micros{&m.SentAt}, &m.From, micros{&m.At}, &m.AtReset, &m.Text, &m.Reply)
		return m, err
	}, `SELECT id, agent_id, kind, moment, command, key, status, paused, dismissed, reason, turn, turn_number, created_at, sent_at,
		sender, not_before, at_reset, `+
		textAndReply+" FROM messages JOIN texts ON message_id = id WHERE "+where+" ORDER BY seq", args...)
}

func only(messages []Message, err error) (Message, error) {
	if err == nil && len(messages) == 0 {
		err = ErrNotFound
	}
	if err != nil {
		return Message{}, err
	}
	return messages[0], nil
}

// Shorten cuts the text to a preview.
func (m *Message) Shorten() {
	if len(m.Text) > rpc.PreviewBytes {
		// The copy lets go of the long text, and the cut may have split a character.
		m.Text, m.Truncated = strings.Clone(strings.ToValidUTF8(m.Text[:rpc.PreviewBytes], "")), true
	}
}
