package opencode

import (
	"cmp"
	"database/sql"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/rpc"
)

const (
	changedSessionsV2 = `
		SELECT id, coalesce(parent_id, ''), directory, coalesce(title, ''), time_created FROM session_v2 s
		WHERE time_updated > ?1 - 86400000 AND (time_updated > ?1 OR EXISTS (
			SELECT 1 FROM (SELECT time_updated FROM session_message WHERE session_id = s.id ORDER BY seq DESC LIMIT 8) WHERE time_updated > ?1))
		ORDER BY time_created, id`

	firstUndoneV2 = `
		SELECT m.id, m.seq, s.time_updated, '' FROM session_v2 s
		JOIN session_message m ON m.session_id = s.id AND m.id = CASE WHEN json_valid(s.revert) THEN s.revert ->> 'messageID' END
		WHERE s.id = ?`

	// The messages since so many prompts before a place. A step holds its tools' output, and one that
	// two more follow tells nothing that they do not, so its data is left where it is unless all is wanted.
	latestMessagesV2 = `
		SELECT m.id, m.type, m.time_created, m.time_updated, CASE WHEN passed AND NOT ?4 THEN '{}' ELSE m.data END FROM (
			SELECT id, type = 'assistant' AND lead(type, 1) OVER later = type AND lead(type, 2) OVER later = type AS passed
			FROM session_message
			WHERE session_id = ?1 AND seq < ?2 AND type IN ('user', 'assistant', 'compaction', 'idle') AND seq >= (SELECT coalesce(min(seq), 0) FROM (
				SELECT seq FROM session_message WHERE session_id = ?1 AND seq < ?2 AND type = 'user' ORDER BY seq DESC LIMIT ?3))
			WINDOW later AS (ORDER BY seq)
		) JOIN session_message m USING (id) ORDER BY m.seq`

	// Since 2.2, the content of a step may be kept apart.
	contentV2 = `SELECT '', time_created, time_updated, data FROM session_part WHERE message_id = ? ORDER BY ordinal`
)

func formatV2() format {
	return format{table: "session_v2", all: allSessionsV2, changed: changedSessionsV2, firstUndone: firstUndoneV2, messages: messagesV2}
}

// messageV2 is a prompt, a step, a compaction, or the record of a turn's end.
type messageV2 struct {
	record `json:"-"`
	kind   string

	Text  string `json:"text"`
	Model struct {
		ID string `json:"id"`
	} `json:"model"`
	Content []contentPart `json:"content"`
	Finish  string        `json:"finish"`
	Tokens  tokens        `json:"tokens"`
	Time    struct {
		Created   int64 `json:"created"`
		Completed int64 `json:"completed"`
	} `json:"time"`
	Error struct {
		Type    string `json:"type"`
		Message string `json:"message"`
	} `json:"error"`
	Status  string `json:"status"`
	Outcome string `json:"outcome"`
}

type contentPart struct {
	Type  string `json:"type"`
	Text  string `json:"text"`
	ID    string `json:"id"`
	Name  string `json:"name"`
	State struct {
		Status  string         `json:"status"`
		Input   jsontext.Value `json:"input"`
		Content jsontext.Value `json:"content"`
		Error   jsontext.Value `json:"error"`
	} `json:"state"`
}

// messagesV2 skips a row that cannot be decoded.
func messagesV2(db *sql.DB, session string, which reach) (folds []func(*aca.Session), err error) {
	apart, err := hasTable(db, "session_part")
	if err != nil {
		return nil, err
	}
	messages, err := collect(db, latestMessagesV2, []any{session, which.before, which.prompts, which.whole}, func(rows *sql.Rows, m *messageV2) error {
		return rows.Scan(&m.id, &m.kind, &m.created, &m.updated, &m.data)
	})
	previous := &messageV2{}
	for _, stored := range messages {
		var m messageV2
		if fits, _ := entry.Decode(stored.data, &m); !fits {
			continue
		}
		m.id, m.kind, m.created, m.updated = stored.id, stored.kind, stored.created, stored.updated
		if apart && m.Model.ID != "" {
			if err := m.readContent(db); err != nil {
				return nil, err
			}
		}
		last := previous
		folds, previous = append(folds, func(s *aca.Session) { m.fold(s, last) }), &m
	}
	return folds, err
}

func (m *messageV2) readContent(db *sql.DB) error {
	found, err := records(db, contentV2, m.id)
	if len(found) > 0 {
		m.Content = nil
	}
	for _, record := range found {
		var part contentPart
		if fits, _ := entry.Decode(record.data, &part); fits {
			m.Content = append(m.Content, part)
		}
	}
	return err
}

func (m *messageV2) fold(session *aca.Session, previous *messageV2) {
	at := millis(m.created)
	switch m.kind {
	case "user":
		// A prompt is stored when it is taken up, so it joins a turn only between two steps.
		switch latest := session.Latest(); {
		case latest.Guessed:
			session.End(rpc.TurnCompleted, latest.EndedAt)
		case previous.kind == "assistant" && previous.failed():
			session.Fail(previous.failure(), millis(previous.updated))
		case previous.kind == "assistant" && previous.Time.Completed == 0:
			session.Begin(at)
		}
		session.Prompted(m.Text, at)
	case "assistant":
		m.step(session, at)
	case "compaction":
		session.Called(aca.Call{ID: m.id, Doing: rpc.DoingCompacting}, at)
		if m.Status != "running" {
			session.Returned(m.id, millis(m.updated))
		}
		if m.Status == "completed" {
			session.Compacted(millis(m.updated))
		}
		m.Tokens.count(session, cmp.Or(m.Model.ID, session.Model), cmp.Or(m.Time.Created, m.created), at)
	case "idle":
		m.end(session, at)
	}
}

func (m *messageV2) failed() bool    { return m.Error.Type != "" && m.Error.Type != "aborted" }
func (m *messageV2) failure() string { return cmp.Or(m.Error.Message, m.Error.Type) }

// step leaves a failure to the record of the end, since OpenCode may try again or compact.
func (m *messageV2) step(session *aca.Session, at time.Time) {
	session.Running(at)
	session.Apply(aca.Event{Kind: aca.EventCallsOver, At: at})
	m.Tokens.count(session, m.Model.ID, cmp.Or(m.Time.Created, m.created), at)
	session.Touch(millis(m.updated))
	var texts []string
	usedTools := false
	for _, part := range m.Content {
		usedTools = usedTools || part.Type == "tool"
		if part.Type == "text" && part.Text != "" {
			texts = append(texts, part.Text)
		}
	}
	if len(texts) > 0 {
		session.Apply(aca.Event{Kind: aca.EventText, Text: strings.Join(texts, "\n"), Partial: m.Time.Completed == 0 && !usedTools, At: at})
	}
	for _, part := range m.Content {
		if part.Type == "tool" {
			part.call(session, at)
		}
	}
	session.Context.Used = cmp.Or(m.Tokens.total(), session.Context.Used)
	session.Model = cmp.Or(m.Model.ID, session.Model)
	switch ended := millis(m.Time.Completed); {
	case m.Time.Completed == 0:
	case m.Error.Type == "aborted":
		// No record of the end follows a refusal.
		session.End(rpc.TurnInterrupted, ended)
	case m.Finish == "stop" && !usedTools:
		// Nor does one come before a queued prompt, or in a session that was copied from OpenCode 1.
		session.SeemsEnded(ended)
	}
}

func (p *contentPart) call(session *aca.Session, at time.Time) {
	session.Called(toolCall(p.ID, p.Name, p.State.Input), at)
	switch p.State.Status {
	case "streaming", "running":
	case "error":
		var why struct {
			Message string `json:"message"`
		}
		_, _ = entry.Decode(p.State.Error, &why) // An error of another shape is shown as it is.
		session.Answered(p.ID, cmp.Or(why.Message, entry.Result(session, p.State.Error)), true, at)
	default:
		session.Answered(p.ID, entry.Result(session, p.State.Content), false, at)
	}
}

// end changes no turn that is known to be over: the run that ended was then one without a message.
func (m *messageV2) end(session *aca.Session, at time.Time) {
	if latest := session.Latest(); latest.State != rpc.TurnRunning && !latest.Guessed {
		return
	}
	switch m.Outcome {
	case "failed":
		session.Fail(m.failure(), at)
	case "interrupted":
		session.End(rpc.TurnInterrupted, at)
	default:
		session.End(rpc.TurnCompleted, at)
	}
}
