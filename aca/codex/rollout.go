package codex

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"agentd/aca"
	shared "agentd/aca/internal/entry"
	"agentd/rpc"
)

// rollout reads one session file, which Codex calls a rollout.
type rollout struct {
	path  string
	names *nameIndex
	// named is true once the file has said whose it is. A fork repeats its origin's header next.
	named bool
	// turnID is the id of the latest turn.
	turnID   string
	requests requests
}

func (r *rollout) read(line []byte, session *aca.Session) error {
	e, err := decodeEntry(line)
	if err != nil {
		return err
	}
	at, _ := time.Parse(time.RFC3339, e.Timestamp)
	if at.IsZero() {
		at = session.LastActivity
	}
	switch p := &e.Payload; e.Type {
	case "session_meta":
		r.header(p, at, session)
	case "turn_context":
		session.Cwd, session.Model = cmp.Or(p.Cwd, session.Cwd), cmp.Or(p.Model, session.Model)
		r.requests.turn = cmp.Or(p.TurnID, r.requests.turn)
	case "compacted":
		r.requests.unanswered = false
		session.Compacted(at)
	case "token_usage_record":
		r.requests.unanswered = false
	case "event_msg":
		r.event(p, at, session)
	case "response_item":
		r.response(p, line, at, session)
	}
	return nil
}

func (r *rollout) header(p *payload, at time.Time, session *aca.Session) {
	if r.named {
		return
	}
	r.named = true
	session.ID, session.Cwd = cmp.Or(p.ID, session.ID), p.Cwd
	r.requests.origin = cmp.Or(p.ForkedFrom, session.ID)
	session.Parent, session.Sidechain = p.spawnedBy()
	_, session.Archived = place(r.path)
	if base := p.Base; base != nil {
		session.Base = &aca.Base{End: base.End, Find: func() string { return findRollout(r.path, base.Rollout) }}
	}
	session.Touch(at)
	r.title(session)
}

func (r *rollout) event(p *payload, at time.Time, session *aca.Session) {
	switch p.Type {
	case "task_started":
		r.turnID, r.requests.turn, r.requests.unanswered = p.TurnID, p.TurnID, true
		session.Begin(at)
		session.Context.Limit = cmp.Or(p.ContextWindow, session.Context.Limit)
		r.title(session)
	case "item_completed":
		r.item(p, at, session)
	case "user_message":
		session.Prompted(p.Message, at)
	case "agent_message":
		r.requests.unanswered = false
		session.Said(p.Message, at)
	case "token_count":
		p.Limits.note(session)
		if p.Info != nil {
			session.Context = rpc.Context{Used: p.Info.Last.Total, Limit: cmp.Or(p.Info.ContextWindow, session.Context.Limit)}
			r.requests.count(p.Info.Last, p.Info.Sum, at, session)
		}
	case "task_complete":
		r.complete(p, at, session)
	case "thread_rolled_back":
		// This is how older releases, and threads that they began, record a rewind.
		branch := session.Branch()
		session.Rewind(branch[:len(branch)-min(max(p.RolledBack, 0), len(branch))], at)
	case "turn_aborted":
		r.enter(p.TurnID, at, session)
		if p.Reason == "interrupted" || p.Reason == "replaced" {
			r.end(rpc.TurnInterrupted, at, session)
		} else {
			r.end(rpc.TurnError, at, session)
		}
	}
}

// complete repeats the last reply, which is news only if its own line was not read.
func (r *rollout) complete(p *payload, at time.Time, session *aca.Session) {
	last := p.LastAgentMessage
	if p.Error != nil {
		last = cmp.Or(p.Error.Message, last)
	}
	if r.enter(p.TurnID, at, session) && last != "" && last != session.Latest().Reply {
		session.Said(last, at)
	}
	switch reset := usedUpUntil(session, at); {
	case p.Error != nil:
		session.Apply(p.Error.event(at, session))
	case last == "" && !reset.IsZero() && len(session.Latest().Prompts) > 0:
		// Older releases record no error, but a turn that ends without a reply on a used-up plan has met its limit.
		session.Apply(aca.Event{Kind: aca.EventFailure, Cause: rpc.FailureLimit, ResetsAt: reset, At: at})
	default:
		session.End(rpc.TurnCompleted, at)
	}
	r.title(session)
}

func (r *rollout) item(p *payload, at time.Time, session *aca.Session) {
	switch p.Item.Type {
	case "UserMessage":
		// Codex wraps the answer to a question of its own as a prompt.
		text := p.Item.text()
		if r.enter(p.TurnID, at, session) && !strings.HasPrefix(text, "<send_user_message_question_reply>") {
			session.Prompted(text, at)
		}
	case "AgentMessage", "Plan":
		r.requests.unanswered = false
		if text := p.Item.text(); r.enter(p.TurnID, at, session) && text != "" {
			session.Said(text, at)
		}
	}
}

func (r *rollout) response(p *payload, line []byte, at time.Time, session *aca.Session) {
	switch p.Type {
	case "function_call", "custom_tool_call":
		if r.requests.unanswered = false; r.enter(p.Passthrough.TurnID, at, session) {
			call := readCall(p.CallID, p.Name, p.Input)
			call.Input = []byte(cmp.Or(p.Input, p.Arguments))
			session.Called(call, at)
		}
	case "function_call_output", "custom_tool_call_output":
		var whole struct {
			Payload struct {
				Output jsontext.Value `json:"output"`
			} `json:"payload"`
		}
		if session.WantsResults() {
			_, _ = shared.Decode(line, &whole) // An output of another shape only lacks its text.
		}
		session.Answered(p.CallID, shared.Result(session, whole.Payload.Output), outputFailed(line), at)
	case "message", "reasoning":
		session.Touch(at)
	}
}

// enter begins the turn with that id if its start was not read, and reports whether that
// turn still runs. An entry that comes after its turn's end must not start another.
func (r *rollout) enter(turnID string, at time.Time, session *aca.Session) bool {
	if turnID != "" && turnID != r.turnID {
		r.turnID = turnID
		session.Begin(at)
	}
	return turnID == "" || !session.Latest().State.Ended()
}

func (r *rollout) end(how rpc.Turn, at time.Time, session *aca.Session) {
	session.End(how, at)
	r.title(session)
}

// title looks the thread's name up. It is kept in another file, so a new name shows when
// a turn next starts or ends.
func (r *rollout) title(session *aca.Session) {
	session.Title = cmp.Or(r.names.lookUp(session.ID), session.Title)
}

// spawnedBy reports whether a header is a subagent's, and of which thread.
func (p *payload) spawnedBy() (parent string, ok bool) {
	var source struct {
		Subagent json.RawMessage `json:"subagent"`
	}
	_ = json.Unmarshal(p.Source, &source) // A person's session has a plain word here.
	if source.Subagent == nil && p.ThreadSource != "subagent" && p.Nickname == "" {
		return "", false
	}
	var subagent struct {
		Spawn struct {
			Parent string `json:"parent_thread_id"`
		} `json:"thread_spawn"`
	}
	_ = json.Unmarshal(source.Subagent, &subagent) // So has a review or a compaction.
	return cmp.Or(p.Parent, subagent.Spawn.Parent), true
}
