package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"agentd/aca"
	shared "agentd/aca/internal/entry"
	"agentd/rpc"
)

// reader folds the lines of one transcript into a session.
type reader struct {
	id, parent string
	// named is true once the person has named the session, which outranks a made-up title.
	named bool
	// begun is true after the first message, which settles whose file this is.
	begun bool
	// requested is true while the latest request to the model has no answer.
	requested bool
	// dequeued counts the queued prompts that are about to go in as one turn, and joining
	// those of them that follow the first.
	dequeued, joining int
	// messageID is that of the latest reply, whose blocks take a line each.
	messageID string
	// shellInput is the latest shell-mode command, whose output starts a turn.
	shellInput string
	points     aca.Points
}

func newReader(path string) aca.Reader {
	r := &reader{}
	r.id, _ = identify(path)
	if folder := filepath.Dir(path); filepath.Base(folder) == subagentFolder {
		r.parent = filepath.Base(filepath.Dir(folder))
	}
	return r.read
}

func (r *reader) read(line []byte, session *aca.Session) error {
	session.ID = r.id
	if r.parent != "" {
		session.Sidechain, session.Parent = true, r.parent
	}
	if isMainRequest(line) {
		session.Resent, r.requested = r.requested, true
	}
	var e entry
	if err := e.parse(line); err != nil {
		return err
	}
	if e.Type == "user" || e.Type == "assistant" {
		if !r.begun && e.Sidechain {
			session.Sidechain, session.Parent = true, cmp.Or(r.parent, e.SessionID)
		}
		r.begun, r.requested, session.Resent = true, false, false
	}
	if e.Sidechain && !session.Sidechain {
		countTokens(&e, session)
		return nil // older versions write a subagent's entries into its parent's file
	}
	session.Cwd = cmp.Or(session.Cwd, e.Cwd)
	r.followRewind(&e, session)
	defer r.points.Note(e.UUID, session)

	switch e.Type {
	case "user":
		r.user(&e, line, session)
	case "assistant":
		r.assistant(&e, session)
		countTokens(&e, session)
	case "system":
		system(&e, session)
	case "attachment":
		joined := e.Attachment
		if joined.Type == "queued_command" && joined.Origin.human() && joined.Mode != "task-notification" {
			session.Prompted(unwrapPastes(joined.Prompt.text()), e.time())
		}
	case "queue-operation":
		if e.Operation == "dequeue" {
			r.dequeued++
		}
	case "custom-title":
		session.Title, r.named = e.CustomTitle, e.CustomTitle != ""
	case "ai-title", "summary":
		if !r.named {
			session.Title = cmp.Or(e.AITitle, e.Summary, session.Title)
		}
	}
	return nil
}

// followRewind goes back if something that the person typed follows an entry of an earlier turn.
// The rewind itself leaves no entry. Other entries may come late, or name a parent out of order.
func (r *reader) followRewind(e *entry, session *aca.Session) {
	byPerson := e.Subtype == "local_command" || e.Type == "user" && e.Origin.human() && !slices.ContainsFunc(e.Message.Content, isResult)
	if !byPerson || r.joining > 0 || len(session.Turns) == 0 {
		return
	}
	branch, known := r.points.Branch(e.Parent)
	if !known && e.Parent != "" {
		session.Apply(aca.Event{Kind: aca.EventGap, Text: `"uuid":"` + e.Parent + `"`})
	}
	if len(branch) > 0 && branch[len(branch)-1].StartedAt.Equal(session.Current().StartedAt) {
		return
	}
	// A turn whose start lay in a gap may be the parent's own.
	if known && (len(session.Current().Prompts) > 0 || session.Rewound()) {
		session.Rewind(branch, e.time())
	}
}

func (r *reader) user(e *entry, line []byte, session *aca.Session) {
	at, text := e.time(), e.Message.Content.text()
	switch {
	case slices.ContainsFunc(e.Message.Content, isResult):
		// A result may be written after the end of its turn, which it must not reopen.
		if len(session.Turns) == 0 {
			session.Begin(at)
		}
		results(e, line, session)
	case e.CompactSummary, len(e.Message.Content) == 0:
	case !e.Origin.human():
		r.begin(e, session)
	case e.Meta:
		if session.Latest().Guessed && strings.HasPrefix(text, "Stop hook feedback") {
			session.Running(at)
		}
	case e.Parent == "" && precedesItsTurn(session, at):
		session.Apply(aca.Event{Kind: aca.EventLatePrompt, Text: typed(text), At: at})
	case e.Origin.Kind != "":
		r.begin(e, session)
		session.Prompted(typed(text), at)
	case strings.HasPrefix(text, "[Request interrupted by user"):
		session.End(rpc.TurnInterrupted, at)
	case strings.HasPrefix(text, "<bash-input>"):
		r.shellInput = "!" + inTag(text, "bash-input")
		session.Touch(at)
	case strings.HasPrefix(text, "<bash-") && e.TurnOrigin != "":
		r.begin(e, session)
		session.Prompted(r.shellInput, at)
	case hasAnyPrefix(text, "<bash-", "<command-name>", "<local-command-"):
		session.Touch(at)
	default:
		r.begin(e, session)
		session.Prompted(typed(text), at)
	}
}

// results decodes the line once more for a session that wants the texts, which are most of a file.
func results(e *entry, line []byte, session *aca.Session) {
	var whole struct {
		Message struct {
			Content []struct {
				Content jsontext.Value `json:"content"`
			} `json:"content"`
		} `json:"message"`
	}
	if session.WantsResults() {
		_, _ = shared.Decode(line, &whole) // Results of another shape only lack their text.
	}
	for i, block := range e.Message.Content {
		var text string
		if i < len(whole.Message.Content) {
			text = shared.Result(session, whole.Message.Content[i].Content)
		}
		session.Answered(block.ToolUseID, text, block.Failed, e.time())
	}
}

// countTokens gives a reply's counts, which each of its lines repeats.
func countTokens(e *entry, session *aca.Session) {
	if message := &e.Message; e.Type == "assistant" && session.Heard() {
		madeIn := cmp.Or(e.MadeIn, e.SessionID, session.ID)
		session.Used(aca.Usage{
			Request: cmp.Or(message.ID+e.RequestID, e.UUID), Model: message.Model, Copied: madeIn != session.ID && madeIn != session.Parent,
			Input: int(message.Usage.Input), Output: int(message.Usage.Output),
			CacheRead: int(message.Usage.CacheReads), CacheWrite: int(message.Usage.CacheWrites),
		}, e.time())
	}
}

// precedesItsTurn reports whether a prompt is that of the only turn, which some versions write
// after the reply while they make the file.
func precedesItsTurn(session *aca.Session, at time.Time) bool {
	turn := session.Latest()
	return len(session.Turns) == 1 && len(turn.Prompts) == 0 && !at.IsZero() && at.Before(turn.StartedAt)
}

func isResult(b block) bool { return b.Type == "tool_result" }

func (r *reader) begin(e *entry, session *aca.Session) {
	if r.joining > 0 && r.dequeued == 0 {
		r.joining--
		return
	}
	session.Begin(e.time())
	r.dequeued, r.joining = 0, r.dequeued-1
}

func (r *reader) assistant(e *entry, session *aca.Session) {
	at, message := e.time(), &e.Message
	if e.APIError {
		session.Said(message.Content.text(), at)
		session.Apply(failure(e))
		return
	}
	if message.Model == "<synthetic>" {
		return // filler, such as the one that closes a resumed turn
	}
	session.Model = cmp.Or(message.Model, session.Model)
	session.Context.Used = cmp.Or(message.Usage.context(), session.Context.Used)

	if message.ID != "" && message.ID == r.messageID && session.Latest().State == rpc.TurnCompleted {
		session.SeemsEnded(at) // the reply that ended the turn has one more block
	}
	r.messageID, r.joining = message.ID, 0
	session.Running(at)
	text := message.Content.text()
	if text != "" {
		session.Said(text, at)
	}
	for _, block := range message.Content {
		if block.Type == "tool_use" {
			session.Called(toolCall(block), at)
		}
	}

	switch {
	case text == "" || len(session.Calls) > 0 && message.StopReason == "":
	case message.StopReason == "tool_use" || message.StopReason == "pause_turn":
	case message.StopReason == "end_turn" && (e.Entrypoint != "cli" || session.Sidechain):
		session.End(rpc.TurnCompleted, at)
	default:
		// In the terminal a Stop hook may still prolong the turn, and turn_duration ends it.
		session.SeemsEnded(at)
	}
}

func system(e *entry, session *aca.Session) {
	switch e.Subtype {
	case "turn_duration":
		if latest := session.Latest(); latest.Guessed || !latest.State.Ended() {
			session.End(rpc.TurnCompleted, e.time())
		}
	case "api_error":
		if session.Latest().State == rpc.TurnRunning {
			session.Apply(aca.Event{Kind: aca.EventRetry, At: e.time()})
		}
	case "compact_boundary":
		session.Compacted(e.time())
		session.Context.Used = int(e.Compaction.PostTokens)
	}
}

// typed returns a prompt as the person gave it.
func typed(text string) string {
	if hasAnyPrefix(text, "<command-message>", "<command-name>") {
		if name := inTag(text, "command-name"); name != "" {
			return strings.TrimSpace(name + " " + inTag(text, "command-args"))
		}
	}
	return unwrapPastes(text)
}

// unwrapPastes takes off the tags that Claude Code puts around a collapsed paste.
func unwrapPastes(text string) string {
	var plain strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "\n\n<pasted_content ")
		id, rest, _ := strings.Cut(rest, ">\n")
		paste, after, closed := strings.Cut(rest, "\n</pasted_content "+id+">")
		if !closed {
			return plain.String() + text
		}
		plain.WriteString(before)
		plain.WriteString(paste)
		text = strings.TrimPrefix(after, "\n")
	}
}

func inTag(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return inside
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
