package gemini

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/aca/internal/geminilike"
	"agentd/rpc"
)

const (
	// contextLimit is what Gemini CLI takes as the limit of every Gemini model.
	contextLimit = 1 << 20
	// contextStart opens the first message of a conversation.
	contextStart = "<session_context>"
	// rewrittenWithin bounds the burst in which compression writes the kept messages again.
	rewrittenWithin = time.Second
)

// line is the header, a message, or an operation on earlier lines. The operations remove turns that
// failed, so state comes from the order of the lines and not from the conversation that they leave.
type line struct {
	SessionID string `json:"sessionId"`
	StartTime string `json:"startTime"`
	Kind      string `json:"kind"`

	ID        string              `json:"id"`
	Timestamp string              `json:"timestamp"`
	Type      string              `json:"type"`
	Content   entry.Content[part] `json:"content"`
	Display   entry.Content[part] `json:"displayContent"`
	Model     string              `json:"model"`
	ToolCalls []toolUse           `json:"toolCalls"`
	Tokens    jsontext.Value      `json:"tokens"`

	Set struct {
		Summary string `json:"summary"`
		// Messages ends a rewriting of the conversation, in versions that have no $patch.
		Messages []struct{} `json:"messages"`
	} `json:"$set"`
	Patch *struct {
		Removed []string `json:"removeIds"`
	} `json:"$patch"`
	// RewindTo is the first of the messages that are taken back.
	RewindTo string `json:"$rewindTo"`
}

type part struct {
	Text     string    `json:"text"`
	Thought  bool      `json:"thought"`
	Response *struct{} `json:"functionResponse"`
}

type toolUse struct {
	ID        string         `json:"id"`
	Name      string         `json:"name"`
	Args      jsontext.Value `json:"args"`
	Status    string         `json:"status"`
	Result    jsontext.Value `json:"result"`
	Timestamp string         `json:"timestamp"`
}

// notPrompts are the starts of what the CLI itself writes in the person's role.
var notPrompts = []string{
	contextStart, "<hook_context>", "I ran the following shell command:", "User has manually exited Plan Mode",
}

type reader struct {
	path string
	// prompt is the id of the latest prompt, since a message is written again when it changes.
	prompt string
	// rewritingAt is set while kept messages are being written again under new ids.
	rewritingAt time.Time
	// before has the conversation as it stood before each prompt.
	before aca.Points
	// dropped is true if the CLI itself has removed the latest turn, which failed or was cancelled.
	dropped bool
}

func newReader(path string) aca.Reader { return (&reader{path: path}).read }

func (r *reader) read(data []byte, session *aca.Session) error {
	var l line
	if fits, err := entry.Decode(data, &l); !fits {
		return err
	}
	at := entry.Time(l.Timestamp)
	running := session.Latest().State == rpc.TurnRunning
	switch {
	case l.SessionID != "":
		project, parent := place(r.path)
		session.ID, session.Cwd = l.SessionID, projectRoot(project)
		session.Sidechain, session.Parent = l.Kind == "subagent", parent
		session.Touch(entry.Time(l.StartTime))
	case l.Set.Summary != "":
		session.Title = l.Set.Summary
	case l.Set.Messages != nil:
		r.rewritingAt = time.Time{}
	case l.Patch != nil:
		r.rewritingAt = time.Time{}
		r.dropped = r.dropped || session.Latest().State == rpc.TurnInterrupted && slices.Contains(l.Patch.Removed, r.prompt)
	case l.RewindTo != "":
		r.rewind(l.RewindTo, session)
	case !r.rewritingAt.IsZero() && at.Sub(r.rewritingAt) < rewrittenWithin:
	case l.Type == "user":
		r.user(&l, session, at)
	case l.Type == "gemini":
		reply(&l, session, at)
	case l.Type == "error" && running:
		session.Fail(firstText(l.Content), at)
	case l.Type == "info" && running && strings.HasPrefix(l.Content.Text, "Request cancelled"):
		session.End(rpc.TurnInterrupted, at)
	}
	return nil
}

// rewind tells a person's rewind from the CLI's removal of a turn that is failing or was just cancelled.
func (r *reader) rewind(id string, session *aca.Session) {
	branch, known := r.before.Branch(id)
	if !known {
		session.Apply(aca.Event{Kind: aca.EventGap})
	}
	state := session.Latest().State
	if known && id != r.prompt || session.Rewound() || state == rpc.TurnCompleted || state == rpc.TurnError {
		r.dropped = false
		session.Apply(aca.Event{Kind: aca.EventRewind, Branch: branch, Guessed: !known, At: session.LastActivity})
	} else if id == r.prompt {
		r.dropped = true
	}
}

// firstText returns what was typed. Later parts are the files that it names with @.
func firstText(content entry.Content[part]) string {
	for _, part := range content.Parts {
		if part.Text != "" && !part.Thought {
			return part.Text
		}
	}
	return content.Text
}

func (r *reader) user(l *line, session *aca.Session, at time.Time) {
	text := cmp.Or(firstText(l.Display), firstText(l.Content))
	switch {
	case slices.ContainsFunc(l.Content.Parts, func(p part) bool { return p.Response != nil }):
		session.Touch(at)
	case strings.Contains(text, "<state_snapshot>"):
		r.rewritingAt = at
		session.Compacted(at)
	case strings.HasPrefix(text, contextStart) && justCutShort(session, at):
		// Some versions drop such a turn by writing all earlier messages again.
		r.rewritingAt, r.dropped = at, true
	case text == "" || l.ID == r.prompt || slices.ContainsFunc(notPrompts, func(start string) bool { return strings.HasPrefix(text, start) }):
	case strings.HasPrefix(text, "System: ") && len(session.Turns) > 0:
		session.Running(at) // the CLI tells the model to go on
	default:
		if r.dropped {
			session.Apply(aca.Event{Kind: aca.EventRewind, Branch: session.Earlier, Guessed: true, At: at})
		}
		r.prompt, r.dropped = l.ID, false
		r.before.Note(l.ID, session)
		session.Begin(at)
		session.Prompted(text, at)
	}
}

func justCutShort(session *aca.Session, at time.Time) bool {
	latest := session.Latest()
	return (latest.State == rpc.TurnInterrupted || latest.State == rpc.TurnError) && at.Sub(latest.EndedAt) < rewrittenWithin
}

// reply reads a response. One that calls tools is first written without them.
func reply(l *line, session *aca.Session, at time.Time) {
	session.Model = cmp.Or(l.Model, session.Model)
	defer countTokens(l, session, at)
	if session.Context.Limit = 0; strings.HasPrefix(session.Model, modelPrefix) {
		session.Context.Limit = contextLimit
	}
	if latest := session.Latest(); at.Before(latest.StartedAt) || latest.State.Ended() && !latest.Guessed && !at.After(latest.EndedAt) {
		return // a late update to a turn that is over
	}
	text := firstText(l.Content)
	if session.Running(at); text != "" {
		session.Apply(aca.Event{Kind: aca.EventText, ID: l.ID, Text: text, At: at})
	}
	for _, use := range l.ToolCalls {
		readCall(use, session, at)
	}
	if len(l.ToolCalls) == 0 && text != "" {
		session.SeemsEnded(at)
	}
}

// readCall reads a call, which is written again with each change. Some versions write only the last.
func readCall(use toolUse, session *aca.Session, at time.Time) {
	over := slices.Contains([]string{"success", "error", "cancelled"}, use.Status)
	if !over || !slices.Contains(session.Results, use.ID) {
		session.Called(toolCall(use), at)
	}
	if !over {
		return
	}
	var result []struct {
		Function struct {
			Response geminilike.Response `json:"response"`
		} `json:"functionResponse"`
	}
	if session.WantsResults() {
		_, _ = entry.Decode(use.Result, &result) // A result of another shape only lacks its text.
	}
	var text string
	for _, part := range result {
		text += part.Function.Response.Text()
	}
	session.Answered(use.ID, text, use.Status != "success", entry.Time(use.Timestamp))
}

// countTokens takes counts that are missing or odd as zero, since they must not cost the reply.
func countTokens(l *line, session *aca.Session, at time.Time) {
	var tokens struct {
		// Input includes Cached.
		Input    entry.Count `json:"input"`
		Cached   entry.Count `json:"cached"`
		Tool     entry.Count `json:"tool"`
		Output   entry.Count `json:"output"`
		Thoughts entry.Count `json:"thoughts"`
		Total    entry.Count `json:"total"`
	}
	_, _ = entry.Decode(l.Tokens, &tokens)
	session.Context.Used = cmp.Or(int(tokens.Total), session.Context.Used)
	session.Used(aca.Usage{
		Request: l.ID, Model: session.Model, CacheRead: int(tokens.Cached),
		Input: int(max(tokens.Input-tokens.Cached, 0) + tokens.Tool), Output: int(tokens.Output + tokens.Thoughts),
	}, at)
}

func toolCall(use toolUse) aca.Call {
	call := geminilike.Call(use.ID, use.Name, use.Args)
	call.Subject = subject
	return call
}
