package copilot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/rpc"
)

// line is one event. The CLI's package has their schema, as schemas/session-events.schema.json.
type line struct {
	Type      string `json:"type"`
	ID        string `json:"id"`
	Timestamp string `json:"timestamp"`
	// Agent is set on the events of a subagent, which share the file.
	Agent string `json:"agentId"`
	Data  data   `json:"data"`
}

// data has the fields of all the types that are read.
type data struct {
	SessionID string `json:"sessionId"`
	Context   struct {
		Cwd string `json:"cwd"`
	} `json:"context"`
	Cwd           string `json:"cwd"`
	SelectedModel string `json:"selectedModel"`
	NewModel      string `json:"newModel"`
	Model         string `json:"model"`

	Content      string    `json:"content"`
	Source       string    `json:"source"`
	Delivery     string    `json:"delivery"`
	AgentMode    string    `json:"agentMode"`
	Continuation bool      `json:"isAutopilotContinuation"`
	Requests     []request `json:"toolRequests"`
	Summary      string    `json:"summary"`

	CallID       string `json:"toolCallId"`
	ParentCallID string `json:"parentToolCallId"`
	ByUser       bool   `json:"isUserRequested"`
	Success      bool   `json:"success"`
	Result       struct {
		Content string `json:"content"`
	} `json:"result"`
	Error failure `json:"error"`

	Message   string `json:"message"`
	ErrorType string `json:"errorType"`
	InfoType  string `json:"infoType"`

	Usage        usage     `json:"usage"`
	Accounting   *struct{} `json:"accountingSnapshot"`
	StartTime    float64   `json:"sessionStartTime"`
	ModelMetrics map[string]struct {
		Usage usage `json:"usage"`
	} `json:"modelMetrics"`
}

type failure struct {
	Message string `json:"message"`
}

type usage struct {
	Model      string      `json:"model"`
	CallID     string      `json:"apiCallId"`
	Input      entry.Count `json:"inputTokens"`
	Output     entry.Count `json:"outputTokens"`
	CacheRead  entry.Count `json:"cacheReadTokens"`
	CacheWrite entry.Count `json:"cacheWriteTokens"`
	Limit      entry.Count `json:"maxPromptTokens"`
	Purpose    string      `json:"interactionType"`
	Accounting struct {
		Session string `json:"sourceSessionId"`
	} `json:"accounting"`
}

// counted takes the cache out of the input, which includes it.
func (u usage) counted(request, model string) aca.Usage {
	return aca.Usage{
		Request: request, Model: model,
		Input: int(max(0, u.Input-u.CacheRead-u.CacheWrite)), Output: int(u.Output), CacheRead: int(u.CacheRead), CacheWrite: int(u.CacheWrite),
	}
}

func (l *line) ofSubagent() bool { return l.Agent != "" || l.Data.ParentCallID != "" }

// isPrompt leaves out what the CLI, a skill or another agent writes in the person's role.
func (l *line) isPrompt() bool {
	return l.Type == "user.message" && !l.ofSubagent() && !l.Data.Continuation && (l.Data.Source == "" || l.Data.Source == "user")
}

// reader finds the ends of turns. What the CLI calls a turn is one request to the model, and nothing
// marks the last one but that its reply calls no tool.
type reader struct {
	path string
	// requesting is true between a request's start and its end, and final if its reply has called no tool.
	requesting, final bool
	// mayGoOn is true if the CLI may follow a final reply with more: for a prompt that joined the
	// turn, for work in the background, or in autopilot.
	mayGoOn bool
	// itemised is true once a request's tokens have had a line of their own.
	itemised bool
}

func newReader(path string) aca.Reader { return (&reader{path: path}).read }

func (r *reader) read(text []byte, session *aca.Session) error {
	var l line
	if fits, err := entry.Decode(text, &l); !fits {
		return err
	}
	at, d := entry.Time(l.Timestamp), &l.Data
	switch {
	case l.Type == "session.usage_record":
		r.used(&l, session, at)
	case l.ofSubagent():
	case l.Type == "user.message":
		r.prompted(&l, session, at)
	case l.Type == "abort":
		if !session.Latest().State.Ended() || session.Latest().Guessed || at.Sub(session.Latest().EndedAt) < time.Second {
			session.End(rpc.TurnInterrupted, at)
		}
	case l.Type == "tool.execution_complete" && !d.ByUser:
		r.mayGoOn = r.mayGoOn || strings.Contains(d.Result.Content[:min(len(d.Result.Content), 80)], " in background")
		session.Answered(d.CallID, cmp.Or(d.Result.Content, d.Error.Message), !d.Success, at)
	case strings.HasPrefix(l.Type, "assistant."):
		r.assistant(&l, session, at)
	case strings.HasPrefix(l.Type, "session."):
		r.session(&l, session, at)
	}
	return nil
}

func (r *reader) prompted(l *line, session *aca.Session, at time.Time) {
	if !l.isPrompt() {
		session.Running(at)
		return
	}
	joins := l.Data.Delivery == "steering" && session.Latest().State == rpc.TurnRunning
	if !joins {
		session.Begin(at)
	}
	r.final, r.mayGoOn = false, joins || l.Data.AgentMode == "autopilot"
	session.Prompted(withPaste(l.Data.Content, r.path), at)
	session.Title = cmp.Or(sessionName(r.path), session.Title)
}

func (r *reader) assistant(l *line, session *aca.Session, at time.Time) {
	switch d := &l.Data; l.Type {
	case "assistant.turn_start":
		r.requesting, r.final = true, false
		session.Running(at)
	case "assistant.message":
		session.Model, r.final = cmp.Or(d.Model, session.Model), len(d.Requests) == 0
		if d.Content != "" {
			session.Said(d.Content, at)
		}
		for _, request := range d.Requests {
			session.Called(request.call(), at)
		}
	case "assistant.turn_end":
		if r.final {
			session.Apply(aca.Event{Kind: aca.EventEnd, How: rpc.TurnCompleted, Guessed: r.mayGoOn, At: at})
			session.Title = cmp.Or(sessionName(r.path), session.Title)
		}
		r.requesting, r.final = false, false
	}
}

func (r *reader) session(l *line, session *aca.Session, at time.Time) {
	running := session.Latest().State == rpc.TurnRunning
	switch d := &l.Data; l.Type {
	case "session.start", "session.resume":
		if running {
			session.End(rpc.TurnInterrupted, session.LastActivity)
		}
		session.ID, session.Cwd = cmp.Or(d.SessionID, session.ID), cmp.Or(d.Context.Cwd, session.Cwd)
		session.Model = cmp.Or(d.SelectedModel, session.Model)
		if l.Type == "session.start" {
			session.Touch(at)
		}
	case "session.context_changed":
		session.Cwd = cmp.Or(d.Cwd, session.Cwd)
	case "session.model_change":
		session.Model = cmp.Or(d.NewModel, session.Model)
	case "session.task_complete":
		if r.final = true; d.Summary != "" && running {
			session.Said(d.Summary, at)
		}
	case "session.compaction_complete":
		if d.Success {
			session.Compacted(at)
		}
	case "session.info":
		if d.InfoType == "rewind" {
			// The turns that were taken back have been cut out of the file, so all that comes before is kept.
			session.Rewind(session.Branch(), at)
		}
	case "session.error":
		if running {
			session.Apply(aca.Event{Kind: aca.EventFailure, Text: d.Message, Cause: causeOf(d), Guessed: r.requesting, At: at})
		}
	case "session.shutdown":
		if running {
			session.End(rpc.TurnInterrupted, at)
		}
		r.usedInAll(d, session, at)
	}
}

// causeOf is empty where only the words can tell.
func causeOf(d *data) rpc.FailureKind {
	switch {
	case d.ErrorType == "quota":
		return rpc.FailureLimit
	case d.ErrorType == "authentication" || d.ErrorType == "authorization":
		return rpc.FailureAuth
	case d.ErrorType == "context_limit" || strings.Contains(d.Message, "rejected the prompt as too long"):
		return rpc.FailureContext
	}
	return ""
}

func (r *reader) used(l *line, session *aca.Session, at time.Time) {
	u := l.Data.Usage
	r.itemised = true
	if !l.ofSubagent() && u.Purpose == "conversation-agent" {
		session.Context = rpc.Context{Used: int(u.Input + u.Output), Limit: cmp.Or(int(u.Limit), session.Context.Limit)}
	}
	// A fork copies the event with its time, and a provider's ids may repeat.
	counted := u.counted(u.CallID+l.Timestamp, cmp.Or(u.Model, session.Model))
	id, _ := identify(r.path)
	counted.Copied = u.Accounting.Session != "" && u.Accounting.Session != cmp.Or(session.ID, id)
	session.Used(counted, at)
}

// usedInAll counts the sums that a version without a line for each request writes as it quits.
func (r *reader) usedInAll(d *data, session *aca.Session, at time.Time) {
	if r.itemised || d.Accounting != nil {
		return
	}
	for _, model := range slices.Sorted(maps.Keys(d.ModelMetrics)) {
		session.Used(d.ModelMetrics[model].Usage.counted(fmt.Sprintf("%.0f %s", d.StartTime, model), model), at)
	}
}
