package opencode

import (
	"cmp"
	"database/sql"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/rpc"
)

const (
	// A session's own row does not change with each step of a turn, so its last messages and their parts
	// are looked at too. The first condition spares that for sessions that have long been still.
	changedSessions = `
		SELECT id, coalesce(parent_id, ''), directory, title, time_created FROM session s
		WHERE time_updated > ?1 - 86400000 AND (time_updated > ?1 OR EXISTS (
			SELECT 1 FROM (SELECT id, time_updated FROM message WHERE session_id = s.id ORDER BY time_created DESC, id DESC LIMIT 8) m
			WHERE m.time_updated > ?1 OR EXISTS (SELECT 1 FROM part WHERE message_id = m.id AND time_updated > ?1)))
		ORDER BY time_created, id`

	firstUndone = `
		SELECT m.id, m.time_created, s.time_updated, '' FROM session s
		JOIN message m ON m.session_id = s.id AND m.id = CASE WHEN json_valid(s.revert) THEN s.revert ->> 'messageID' END
		WHERE s.id = ?`

	// The messages since so many prompts before a time. What a compaction stores in the person's role is no prompt.
	latestMessages = `
		SELECT id, time_created, time_updated, data FROM message
		WHERE session_id = ?1 AND time_created < ?2 AND time_created >= (SELECT coalesce(min(time_created), 0) FROM (
			SELECT time_created FROM message m WHERE session_id = ?1 AND time_created < ?2 AND instr(data, '"role":"user"') AND NOT EXISTS (
				SELECT 1 FROM part WHERE message_id = m.id AND instr(data, '"type":"compaction"')
				UNION ALL SELECT 1 FROM part WHERE message_id = m.id GROUP BY message_id HAVING min(instr(data, '"synthetic":true')))
			ORDER BY time_created DESC LIMIT ?3))
		ORDER BY time_created, id`

	messageParts = `SELECT id, time_created, time_updated, data FROM part WHERE message_id = ? ORDER BY id`
)

func formatV1() format {
	return format{table: "session", all: allSessions, changed: changedSessions, firstUndone: firstUndone, messages: messagesV1}
}

// message is a prompt, or the response to one request: a turn has one for each step.
type message struct {
	record `json:"-"`
	Role   string `json:"role"`
	// ParentID is the latest prompt that a step's request had.
	ParentID string `json:"parentID"`
	ModelID  string `json:"modelID"`
	Mode     string `json:"mode"`
	Finish   string `json:"finish"`
	Time     struct {
		Created   int64 `json:"created"`
		Completed int64 `json:"completed"`
	} `json:"time"`
	Error struct {
		Name string `json:"name"`
		Data struct {
			Message string `json:"message"`
		} `json:"data"`
	} `json:"error"`
	Tokens tokens `json:"tokens"`
	parts  []part
}

type part struct {
	Type      string `json:"type"`
	Text      string `json:"text"`
	Synthetic bool   `json:"synthetic"`
	// Auto is true for a compaction that OpenCode has begun by itself.
	Auto   bool   `json:"auto"`
	Tool   string `json:"tool"`
	CallID string `json:"callID"`
	State  struct {
		Status string         `json:"status"`
		Input  jsontext.Value `json:"input"`
		Error  string         `json:"error"`
		Output jsontext.Value `json:"output"`
		// Metadata has a shape of its own for each tool.
		Metadata jsontext.Value `json:"metadata"`
		Time     struct {
			Start int64 `json:"start"`
		} `json:"time"`
	} `json:"state"`
}

// messagesV1 skips a row that cannot be decoded.
func messagesV1(db *sql.DB, session string, which reach) (folds []func(*aca.Session), err error) {
	found, err := records(db, latestMessages, session, which.before, which.prompts)
	if err != nil {
		return nil, err
	}
	var messages []message
	for _, record := range found {
		m := message{record: record}
		if fits, _ := entry.Decode(record.data, &m); fits {
			messages = slices.Insert(messages, placeOf(&m, messages), m)
		}
	}
	for i := range messages {
		m := &messages[i]
		// A step that another follows ended nothing, and its parts can be large.
		lastStep := i+1 == len(messages) || messages[i+1].Role != "assistant"
		if m.Role == "user" || lastStep || which.whole {
			if err := m.readParts(db); err != nil {
				return nil, err
			}
		}
		switch m.Role {
		case "user":
			if lostItsStep(messages[:i], m) {
				folds = append(folds, func(s *aca.Session) { s.Begin(millis(m.created)) })
			}
			folds = append(folds, func(s *aca.Session) { prompt(m, s) })
		case "assistant":
			folds = append(folds, func(s *aca.Session) { step(m, s, lastStep) })
		}
	}
	return folds, nil
}

// placeOf puts a step before the prompts that were stored while its request was being prepared, since it does not answer them.
func placeOf(m *message, earlier []message) int {
	for i := len(earlier) - 1; i >= 0 && m.ParentID != ""; i-- {
		if earlier[i].id == m.ParentID || earlier[i].ParentID == m.ParentID {
			return i + 1
		}
		if earlier[i].Role != "user" {
			break
		}
	}
	return len(earlier)
}

// lostItsStep reports whether the prompt before the next one has had its turn, though no step is there to show that.
// At a new prompt, Kilo deletes a step that has failed or was given up before it said anything.
func lostItsStep(earlier []message, next *message) bool {
	if len(earlier) == 0 || earlier[len(earlier)-1].text() == "" || earlier[len(earlier)-1].Role != "user" || next.text() == "" {
		return false
	}
	for _, m := range slices.Backward(earlier) {
		if m.Role == "assistant" {
			// Otherwise both prompts were queued behind this step.
			return m.Time.Completed != 0 && m.Time.Completed < next.created
		}
	}
	return true
}

func (m *message) readParts(db *sql.DB) error {
	found, err := records(db, messageParts, m.id)
	for _, record := range found {
		var p part
		if fits, _ := entry.Decode(record.data, &p); fits {
			m.parts, m.updated = append(m.parts, p), max(m.updated, record.updated)
		}
	}
	return err
}

// text leaves out what OpenCode adds by itself, such as attached files.
func (m *message) text() string {
	var texts []string
	for _, part := range m.parts {
		if part.Type == "text" && !part.Synthetic && part.Text != "" {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (m *message) has(partType string) bool {
	return slices.ContainsFunc(m.parts, func(p part) bool { return p.Type == partType })
}

// givenUp reports whether a request has ended with neither an answer nor an error. OpenCode leaves
// that when it is stopped while it waits to try again, and when it goes on to compact a full context.
func (m *message) givenUp() bool {
	return m.Time.Completed != 0 && m.Finish == "" && m.Error.Name == "" && !m.has("step-finish") && !m.has("tool")
}

// prompt joins a running turn, as a queued prompt is stored at once. Compaction and a "!"
// command also start with a message in the person's role, but with no text of theirs.
func prompt(m *message, session *aca.Session) {
	at := millis(m.created)
	latest := session.Latest()
	if latest.Guessed && len(m.parts) == 0 {
		return // Its parts are yet to be stored, and tell whether the turn goes on.
	}
	if latest.Guessed && !slices.ContainsFunc(m.parts, func(p part) bool { return p.Auto }) {
		session.End(latest.State, latest.EndedAt)
	}
	if text := m.text(); text != "" {
		session.Prompted(text, at)
	} else {
		session.Running(at)
	}
}

func step(m *message, session *aca.Session, last bool) {
	at, ended := millis(m.created), millis(m.Time.Completed)
	turn := session.Running(at)
	session.Apply(aca.Event{Kind: aca.EventCallsOver, At: at})
	m.Tokens.count(session, m.ModelID, cmp.Or(m.Time.Created, m.created), at)
	session.Touch(millis(m.updated))
	if m.Mode == "compaction" {
		session.Context.Used = 0 // not known until the next reply
		session.Called(aca.Call{ID: m.id, Doing: rpc.DoingCompacting}, at)
		if m.Error.Name == "" && m.Time.Completed != 0 && !m.givenUp() {
			session.Compacted(ended)
			if len(turn.Prompts) > 0 {
				return // the turn that ran out of room goes on
			}
		}
	} else {
		session.Context.Used = cmp.Or(m.Tokens.total(), session.Context.Used)
		session.Model = cmp.Or(m.ModelID, session.Model)
		if text := m.text(); text != "" {
			partial := m.Time.Completed == 0 && !m.has("tool")
			session.Apply(aca.Event{Kind: aca.EventText, Text: text, Partial: partial, At: at})
		}
	}
	usedTools, refused := tools(m, session, at)
	switch {
	case last && m.handsOver(session, at):
	case !last || m.Time.Completed == 0:
	case m.Error.Name == "MessageAbortedError" || refused:
		session.End(rpc.TurnInterrupted, ended)
	case m.Error.Name == "ContextOverflowError":
		session.Apply(aca.Event{Kind: aca.EventFailure, Cause: rpc.FailureContext, Text: cmp.Or(m.Error.Data.Message, m.Error.Name), At: ended})
	case m.givenUp():
		session.Apply(aca.Event{Kind: aca.EventEnd, How: rpc.TurnInterrupted, Guessed: true, At: ended})
	case m.Error.Name != "":
		session.Fail(cmp.Or(m.Error.Data.Message, m.Error.Name), ended)
	case m.Finish == "" || m.Finish != "tool-calls" && !usedTools:
		session.End(rpc.TurnCompleted, ended)
	}
}

// tools notes a step's calls. A person's refusal of one ends the turn, unless it has a note.
func tools(m *message, session *aca.Session, at time.Time) (used, refused bool) {
	for _, part := range m.parts {
		if part.Type != "tool" {
			continue
		}
		used = true
		session.Called(toolCall(part.CallID, part.Tool, part.State.Input), at)
		switch why := part.State.Error; part.State.Status {
		case "pending", "running":
		case "error":
			session.Answered(part.CallID, why, true, at)
			refused = refused || strings.Contains(why, "user dismissed") ||
				strings.Contains(why, "user rejected permission") && !strings.Contains(why, "feedback")
		default:
			session.Answered(part.CallID, entry.Result(session, part.State.Output), false, at)
		}
	}
	return used, refused
}
