package qwen

import (
	"cmp"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/aca/internal/geminilike"
	"agentd/rpc"
)

// line is one record. Each names the one before it, so that a rewind starts a branch.
type line struct {
	UUID      string    `json:"uuid"`
	Parent    string    `json:"parentUuid"`
	SessionID string    `json:"sessionId"`
	Timestamp string    `json:"timestamp"`
	Type      string    `json:"type"`
	Subtype   string    `json:"subtype"`
	Cwd       string    `json:"cwd"`
	Forked    *struct{} `json:"forkedFrom"`

	Message struct {
		Parts []part `json:"parts"`
	} `json:"message"`
	Model string `json:"model"`
	Usage *struct {
		Total entry.Count `json:"totalTokenCount"`
	} `json:"usageMetadata"`
	ContextLimit entry.Count `json:"contextWindowSize"`
	Result       struct {
		CallID string `json:"callId"`
		Status string `json:"status"`
	} `json:"toolCallResult"`

	Payload struct {
		DisplayText string  `json:"displayText"`
		Title       string  `json:"customTitle"`
		Request     request `json:"uiEvent"`
	} `json:"systemPayload"`
}

type part struct {
	Text    string `json:"text"`
	Thought bool   `json:"thought"`
	Call    *struct {
		ID   string         `json:"id"`
		Name string         `json:"name"`
		Args jsontext.Value `json:"args"`
	} `json:"functionCall"`
	Response struct {
		Body jsontext.Value `json:"response"`
	} `json:"functionResponse"`
}

type reader struct {
	// before has the conversation as it stood before each prompt, by the record that the prompt follows.
	before aca.Points
	// responded is true if a whole response has come since the model's last message was written.
	responded bool
	// ranSome and cancelledSome tell how the calls of the model's last message have gone so far.
	ranSome, cancelledSome bool
	// refusals counts the requests that have failed in a row.
	refusals int
}

func newReader(string) aca.Reader { return new(reader).read }

func (r *reader) read(data []byte, session *aca.Session) error {
	var l line
	if fits, err := entry.Decode(data, &l); !fits {
		return err
	}
	at := entry.Time(l.Timestamp)
	session.ID, session.Cwd = cmp.Or(l.SessionID, session.ID), cmp.Or(l.Cwd, session.Cwd)
	switch {
	case l.Type == "user":
		r.user(&l, session, at)
	case l.Type == "assistant":
		r.assistant(&l, session, at)
	case l.Type == "tool_result":
		r.result(&l, session, at)
	case l.Subtype == "ui_telemetry":
		r.request(&l, session, at)
	case l.Subtype == "custom_title":
		session.Title = l.Payload.Title
	case l.Subtype == "chat_compression":
		session.Compacted(at)
	case l.Subtype == "rewind":
		branch, known := r.before.Branch(l.point())
		if !known && l.Parent != "" {
			session.Apply(aca.Event{Kind: aca.EventGap})
		}
		session.Rewind(branch, at)
	}
	return nil
}

// point names the place in the conversation that a record follows, which may be its start.
func (l *line) point() string { return cmp.Or(l.Parent, "start") }

func (r *reader) user(l *line, session *aca.Session, at time.Time) {
	text := cmp.Or(l.Payload.DisplayText, typed(l.Message.Parts))
	switch l.Subtype {
	case "":
		r.before.Note(l.point(), session)
		r.responded, r.refusals = false, 0
		session.Begin(at)
		session.Prompted(text, at)
	case "mid_turn_user_message":
		session.Prompted(text, at)
	case "notification", "cron", "goal_runtime":
		// Qwen Code itself gives the model something to do.
		if session.Latest().State != rpc.TurnRunning {
			session.Begin(at)
		}
	}
}

// typed returns a prompt without the reminders that Qwen Code puts before it. Later parts are the files that it names with @.
func typed(parts []part) string {
	for _, part := range parts {
		text := part.Text
		for strings.HasPrefix(text, "<system-reminder>\n") {
			_, rest, closed := strings.Cut(text, "\n</system-reminder>\n\n")
			if !closed {
				break
			}
			text = rest
		}
		if text != "" {
			return text
		}
	}
	return ""
}

// assistant reads a response. No record ends a turn: one whose last response calls no tool seems over.
func (r *reader) assistant(l *line, session *aca.Session, at time.Time) {
	whole := r.responded || l.Usage != nil
	r.responded, r.ranSome, r.cancelledSome = false, false, false
	session.Model, session.Context.Limit = cmp.Or(l.Model, session.Model), cmp.Or(int(l.ContextLimit), session.Context.Limit)
	if l.Usage != nil {
		session.Context.Used = cmp.Or(int(l.Usage.Total), session.Context.Used)
	}
	if !whole && session.Latest().State == rpc.TurnError {
		return // The part of a response that came before its error.
	}
	var text strings.Builder
	for _, part := range l.Message.Parts {
		if !part.Thought {
			text.WriteString(part.Text)
		}
	}
	if session.Running(at); strings.TrimSpace(text.String()) != "" {
		session.Said(text.String(), at)
	}
	for _, part := range l.Message.Parts {
		if part.Call != nil {
			session.Called(toolCall(part.Call.ID, part.Call.Name, part.Call.Args), at)
		}
	}
	switch {
	case len(session.Calls) > 0, !whole && r.refusals > 0:
	case whole:
		session.SeemsEnded(at)
	default:
		// An interrupt leaves only what had been streamed by then.
		session.End(rpc.TurnInterrupted, at)
	}
}

func toolCall(id, name string, input []byte) aca.Call {
	call := geminilike.Call(id, name, input)
	call.Subject = subject
	if name == "run_shell_command" {
		var args struct {
			Command string `json:"command"`
		}
		_, _ = entry.Decode(input, &args) // Without it the question has the command as it is shown.
		call.Command = args.Command
	}
	return call
}

func (r *reader) result(l *line, session *aca.Session, at time.Time) {
	var response geminilike.Response
	if session.WantsResults() && len(l.Message.Parts) > 0 {
		_, _ = entry.Decode(l.Message.Parts[0].Response.Body, &response) // A result of another shape only lacks its text.
	}
	wasCancelled := l.Result.Status == "cancelled"
	r.ranSome, r.cancelledSome = r.ranSome || !wasCancelled, r.cancelledSome || wasCancelled
	session.Answered(l.Result.CallID, response.Text(), wasCancelled || l.Result.Status == "error", at)
	if r.cancelledSome && len(session.Calls) == 0 && session.Latest().State == rpc.TurnRunning {
		// The model hears of a refusal only if another call of the same response has run.
		session.Apply(aca.Event{Kind: aca.EventEnd, How: rpc.TurnInterrupted, Guessed: r.ranSome, At: at})
	}
}
