package codex

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
)

// entry is one line of a rollout.
type entry struct {
	Timestamp string  `json:"timestamp"`
	Type      string  `json:"type"`
	Payload   payload `json:"payload"`
}

// payload holds the fields that agentd reads, of all sorts of entry.
type payload struct {
	Type string `json:"type"`

	// The header and a turn's context.
	ID           string          `json:"id"`
	Cwd          string          `json:"cwd"`
	Model        string          `json:"model"`
	Source       json.RawMessage `json:"source"`
	ThreadSource string          `json:"thread_source"`
	Nickname     string          `json:"agent_nickname"`
	Parent       string          `json:"parent_thread_id"`
	ForkedFrom   string          `json:"forked_from_id"`
	Base         *struct {
		// Rollout is the id of a file, which only for a thread's first file is the thread's.
		Rollout string `json:"thread_id"`
		End     int64  `json:"end_byte_offset"`
	} `json:"history_base"`

	// Events.
	TurnID           string     `json:"turn_id"`
	ContextWindow    int        `json:"model_context_window"`
	Item             item       `json:"item"`
	Message          string     `json:"message"`
	LastAgentMessage string     `json:"last_agent_message"`
	Reason           string     `json:"reason"`
	RolledBack       int        `json:"num_turns"`
	Error            *turnError `json:"error"`
	Limits           rateLimits `json:"rate_limits"`
	Info             *struct {
		Last          tokens `json:"last_token_usage"`
		Sum           tokens `json:"total_token_usage"`
		ContextWindow int    `json:"model_context_window"`
	} `json:"info"`

	// Tool calls.
	CallID      string `json:"call_id"`
	Name        string `json:"name"`
	Input       string `json:"input"`
	Arguments   string `json:"arguments"`
	Passthrough struct {
		TurnID string `json:"turn_id"`
	} `json:"internal_chat_message_metadata_passthrough"`
}

// item is a finished part of a turn.
type item struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	Content []struct {
		Text string `json:"text"`
	} `json:"content"`
}

func (i item) text() string {
	var text strings.Builder
	text.WriteString(i.Text)
	for _, part := range i.Content {
		text.WriteString(part.Text)
	}
	return text.String()
}

// decodeEntry decodes a line. A field of another type than expected is left empty.
func decodeEntry(line []byte) (entry, error) {
	line = trimLine(line)
	if e, ok := skim(line); ok || len(line) == 0 {
		return e, nil
	}
	var e entry
	if short, ok := shortHeader(line); ok && json.Unmarshal(short, &e) == nil && e.Payload.Cwd != "" && e.Payload.ID != "" {
		return e, nil
	}
	e = entry{}
	err := json.Unmarshal(line, &e)
	if mismatch := new(json.UnmarshalTypeError); errors.As(err, &mismatch) {
		err = nil
	}
	return e, err
}

func trimLine(line []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
}

// headSize is how far into a line its sort and its ids are looked for.
const headSize = 400

// skim reads a line from its head alone, where the rest is of no use: instructions, tool
// output and history are most of a rollout's bytes. It gives up unless the line is laid
// out as Codex writes it.
func skim(line []byte) (e entry, ok bool) {
	head := line[:min(len(line), headSize)]
	envelope, body, found := bytes.Cut(head, []byte(`,"payload":{`))
	if !found || !bytes.HasPrefix(envelope, []byte(`{"timestamp":"`)) || line[len(line)-1] != '}' {
		return e, false
	}
	e.Timestamp, e.Type = wordAfter(envelope, `"timestamp":"`), wordAfter(envelope, `"type":"`)
	if bytes.HasPrefix(body, []byte(`"type":"`)) {
		e.Payload.Type = wordAfter(body, `"type":"`)
	}
	switch e.Type {
	case "", "session_meta", "turn_context":
		return e, false
	case "event_msg", "response_item":
	default:
		return e, true
	}
	switch e.Payload.Type {
	case "", "task_started", "task_complete", "turn_aborted", "token_count", "thread_rolled_back",
		"user_message", "agent_message", "function_call", "custom_tool_call":
		return e, false
	case "function_call_output", "custom_tool_call_output":
		e.Payload.CallID = wordAfter(body, `"call_id":"`)
		return e, e.Payload.CallID != ""
	case "item_completed":
		switch wordAfter(body, `"item":{"type":"`) {
		case "", "UserMessage", "AgentMessage", "Plan":
			return e, false
		}
	}
	return e, true
}

// wordAfter returns the JSON string that prefix opens, if it is all there and has no escapes.
func wordAfter(data []byte, prefix string) string {
	_, rest, _ := bytes.Cut(data, []byte(prefix))
	word, _, closed := bytes.Cut(rest, []byte(`"`))
	if !closed || bytes.ContainsRune(word, '\\') {
		return ""
	}
	return string(word)
}

// shortHeader cuts a header off before the model's instructions, which run to 20 KB. Only the
// header of a rewind or a fork has a field after them that agentd reads.
func shortHeader(line []byte) (short []byte, ok bool) {
	if wordAfter(line[:min(len(line), headSize)], `"type":"`) != "session_meta" || bytes.Contains(line, []byte(`"history_base":`)) {
		return nil, false
	}
	before, _, ok := bytes.Cut(line, []byte(`,"base_instructions":`))
	return append(bytes.Clone(before), "}}"...), ok
}
