package store

// Delegation is an agent's place among agents that ask agents. The zero value is an agent that a person alone directs.
type Delegation struct {
	// Delegate is true if it was started to ask other agents.
	Delegate bool `json:"delegate,omitempty"`
	// HelperOf is the id of the agent that it works for, and Depth counts those above it. They may have been removed.
	HelperOf string `json:"helperOf,omitempty"`
	Depth    int    `json:"depth,omitempty"`
}

// Guarded reports whether the agent gets the MCP server, and the guards apply to it.
func (d Delegation) Guarded() bool { return d.Delegate || d.HelperOf != "" }

// OwnKey starts the key of a message that agentd has written itself, and which is thus no person's word.
const OwnKey = "agentd:"

// A turn is stored before it is tied to its message, so it counts as typed only if no message went in just before it.
const countExchange = `
	WITH sent AS (
		SELECT coalesce(max(created_at), 0) AS at FROM messages
		WHERE agent_id IN (?1, ?2) AND sender = '' AND instr(key, ?3) != 1
	), typed AS (
		SELECT coalesce(max(started_at), 0) AS at FROM turns t
		WHERE agent_id IN (?1, ?2) AND message_id = '' AND NOT unprompted AND NOT EXISTS (
			SELECT 1 FROM messages WHERE agent_id = t.agent_id AND sent_at <= t.started_at AND sent_at >
				coalesce((SELECT started_at FROM turns WHERE agent_id = t.agent_id AND number = t.number - 1), 0))
	)
	SELECT count(*) FROM messages, sent, typed
	WHERE (agent_id = ?1 AND sender = ?2 OR agent_id = ?2 AND sender = ?1) AND created_at > max(sent.at, typed.at)`

// Exchanged counts the messages between two agents since a person last sent or typed a prompt to either.
func (s *Store) Exchanged(one, other string) (count int, err error) {
	err = s.reads.QueryRow(countExchange, one, other, OwnKey).Scan(&count)
	return count, err
}
