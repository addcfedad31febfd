package claude

import (
	"bytes"
	"errors"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	shared "agentd/aca/internal/entry"
)

// entry is the part of a transcript's line that says something about the session.
type entry struct {
	Type       string `json:"type"`
	Subtype    string `json:"subtype"`
	Timestamp  string `json:"timestamp"`
	Cwd        string `json:"cwd"`
	SessionID  string `json:"sessionId"`
	Entrypoint string `json:"entrypoint"`
	Sidechain  bool   `json:"isSidechain"`
	UUID       string `json:"uuid"`
	Parent     string `json:"parentUuid"`
	RequestID  string `json:"requestId"`

	// MadeIn names the session that made a request, in a fork's copy of it. Otherwise SessionID does.
	MadeIn string `json:"requestSessionId"`

	Meta           bool   `json:"isMeta"`
	CompactSummary bool   `json:"isCompactSummary"`
	APIError       bool   `json:"isApiErrorMessage"`
	Origin         origin `json:"origin"`
	TurnOrigin     string `json:"turnOrigin"`
	Operation      string `json:"operation"`

	// Error is a word in an API error, and an object in the note of a retry.
	Error any     `json:"error"`
	Quota refusal `json:"quotaLimits"`

	Message struct {
		ID         string  `json:"id"`
		Model      string  `json:"model"`
		StopReason string  `json:"stop_reason"`
		Content    content `json:"content"`
		Usage      usage   `json:"usage"`
	} `json:"message"`
	Attachment struct {
		Type   string  `json:"type"`
		Prompt content `json:"prompt"`
		Mode   string  `json:"commandMode"`
		Origin origin  `json:"origin"`
	} `json:"attachment"`
	Compaction struct {
		PostTokens shared.Count `json:"postTokens"`
	} `json:"compactMetadata"`

	AITitle     string `json:"aiTitle"`
	CustomTitle string `json:"customTitle"`
	Summary     string `json:"summary"`
}

type origin struct {
	Kind string `json:"kind"`
}

// human is true also for the versions that record no origin.
func (o origin) human() bool { return o.Kind == "human" || o.Kind == "" }

type usage struct {
	Output      shared.Count `json:"output_tokens"`
	Input       shared.Count `json:"input_tokens"`
	CacheWrites shared.Count `json:"cache_creation_input_tokens"`
	CacheReads  shared.Count `json:"cache_read_input_tokens"`
}

func (u usage) context() int { return int(u.Input + u.CacheWrites + u.CacheReads) }

type block struct {
	Type      string         `json:"type"`
	Text      string         `json:"text"`
	ID        string         `json:"id"`
	Name      string         `json:"name"`
	Input     jsontext.Value `json:"input"`
	ToolUseID string         `json:"tool_use_id"`
	Failed    bool           `json:"is_error"`
}

// content is a list of blocks, which the file may also give as one string.
type content []block

// UnmarshalJSONFrom reads either form.
func (c *content) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '"' {
		return json.UnmarshalDecode(decoder, (*[]block)(c))
	}
	*c = content{{Type: "text"}}
	return json.UnmarshalDecode(decoder, &(*c)[0].Text)
}

func (c content) text() string {
	var texts []string
	for _, block := range c {
		if block.Type == "text" && block.Text != "" {
			texts = append(texts, block.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (e *entry) time() time.Time {
	at, _ := time.Parse(time.RFC3339Nano, e.Timestamp) // a bad time costs only the time
	return at
}

// decode reads JSON as leniently as JavaScript writes it: a cut string can end in half a character.
func decode(data []byte, into any) error {
	return json.Unmarshal(data, into, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// errNotJSON leaves the decoder's words out, because they quote the line and warnings are logged.
var errNotJSON = errors.New("the line is not JSON")

// parse fills the entry, and leaves its Type empty for a line that is of no use.
func (e *entry) parse(line []byte) error {
	line = bytes.TrimSpace(trimBOM(line))
	if len(line) == 0 || irrelevant(line) {
		return nil
	}
	if decode(line, e) == nil {
		return nil
	}
	*e = entry{}
	if decode(line, new(jsontext.Value)) != nil {
		return errNotJSON
	}
	return nil
}

// irrelevant spots, by their first bytes, the lines that make up most of a file's bulk:
// copies of requests, file snapshots and injected context.
func irrelevant(line []byte) bool {
	if line[len(line)-1] != '}' {
		return false
	}
	if rest, ok := bytes.CutPrefix(line, []byte(`{"type":"`)); ok {
		return bytes.HasPrefix(rest, []byte("api-request")) || bytes.HasPrefix(rest, []byte("file-history"))
	}
	// Only a key of the line's own object can come before its second brace.
	brace := bytes.IndexByte(line[1:], '{') + 1
	return bytes.HasSuffix(line[:brace], []byte(`,"attachment":`)) &&
		bytes.HasPrefix(line[brace:], []byte(`{"type":"`)) &&
		!bytes.HasPrefix(line[brace:], []byte(`{"type":"queued_command"`))
}

// isMainRequest spots the record of a request in the conversation itself, without decoding all of it.
func isMainRequest(line []byte) bool {
	return bytes.HasPrefix(line, []byte(`{"type":"api-request",`)) && bytes.Contains(line, []byte(`"querySource":"repl_main_thread`))
}

func trimBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\ufeff")) }
