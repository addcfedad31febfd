package cursor

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strconv"
	"time"

	"agentd/aca"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// NewEditor describes the Cursor editor, whose chats can be observed but not run.
func NewEditor() *aca.CLI {
	return &aca.CLI{
		Kind:         "cursor-editor",
		Name:         "Cursor editor",
		Experimental: true,
		Read:         func(*screen.Snapshot) aca.Reading { return aca.Reading{} },
		Launch: func(aca.Launch) (aca.Launched, error) {
			return aca.Launched{}, errors.New("a chat of the Cursor editor can only be opened in that editor")
		},
		Transcripts: &aca.Transcripts{
			Roots:    editorRoots,
			Identify: func(path string) (string, bool) { return "", filepath.Base(path) == "state.vscdb" },
			Query:    queryEditor,
		},
	}
}

func editorRoots(env rpc.Env, _ []string, _ string) []string {
	const storage = "Cursor/User/globalStorage"
	return []string{
		filepath.Join(cmp.Or(env["XDG_CONFIG_HOME"], filepath.Join(env["HOME"], ".config")), storage),
		filepath.Join(env["HOME"], "Library/Application Support", storage),
	}
}

// tailBubbles is how many of a chat's last entries are read.
const tailBubbles = 40

// composer is the editor's word for a chat, and bubble for one entry of it.
type composer struct {
	ComposerID string
	Name       string
	Headers    []struct{ BubbleID string } `json:"fullConversationHeadersOnly"`
}

type bubble struct {
	Type           int
	Text           string
	CreatedAt      json.RawMessage
	WorkspaceURIs  []string
	ToolFormerData struct{ Name, Status string }
}

const (
	userBubble      = 1
	assistantBubble = 2
)

func queryEditor(db *sql.DB, since time.Time) ([]aca.Session, error) {
	composers, err := readComposers(db)
	if err != nil {
		return nil, fmt.Errorf("reading the Cursor editor's chats: %w", err)
	}
	var sessions []aca.Session
	for _, c := range composers {
		count := len(c.Headers)
		last, err := c.bubble(db, count-1)
		if err != nil {
			return nil, err
		}
		if at := last.time(); !at.IsZero() && !at.After(since) {
			continue
		}
		s := aca.Session{ID: c.ComposerID, Title: c.Name}
		// The first entry gives the directory and the start; the rest of a long chat is skipped.
		for i := 0; i < count; i = max(i+1, count-tailBubbles) {
			b, err := c.bubble(db, i)
			if err != nil {
				return nil, err
			}
			b.addTo(&s)
		}
		if s.LastActivity.After(since) {
			sessions = append(sessions, s)
		}
	}
	return sessions, nil
}

// readComposers returns the chats that have entries. One that cannot be read costs only itself.
func readComposers(db *sql.DB) ([]composer, error) {
	// A range uses the key's index, which LIKE would not, in a table of gigabytes.
	result, err := db.Query(`SELECT value FROM cursorDiskKV WHERE key > 'composerData:' AND key < 'composerData;'`)
	if err != nil {
		return nil, err
	}
	defer result.Close()
	var composers []composer
	for result.Next() {
		var value []byte
		if err := result.Scan(&value); err != nil {
			return nil, err
		}
		var c composer
		if json.Unmarshal(value, &c) == nil && c.ComposerID != "" && len(c.Headers) > 0 {
			composers = append(composers, c)
		}
	}
	return composers, result.Err()
}

// bubble returns entry i, or an empty one if that is missing or unreadable.
func (c composer) bubble(db *sql.DB, i int) (b bubble, err error) {
	var value []byte
	key := "bubbleId:" + c.ComposerID + ":" + c.Headers[i].BubbleID
	err = db.QueryRow(`SELECT value FROM cursorDiskKV WHERE key = ?`, key).Scan(&value)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return b, fmt.Errorf("reading a chat of the Cursor editor: %w", err)
	}
	_ = json.Unmarshal(value, &b)
	return b, nil
}

// time accepts RFC 3339 and Unix milliseconds.
func (b bubble) time() (at time.Time) {
	if ms, err := strconv.ParseInt(string(b.CreatedAt), 10, 64); err == nil {
		return time.UnixMilli(ms)
	}
	_ = json.Unmarshal(b.CreatedAt, &at)
	return at
}

func (b bubble) addTo(s *aca.Session) {
	at := cmp.Or(b.time(), s.LastActivity)
	if s.Cwd == "" && len(b.WorkspaceURIs) > 0 {
		if uri, err := url.Parse(b.WorkspaceURIs[0]); err == nil && uri.Scheme == "file" {
			s.Cwd = uri.Path
		}
	}
	switch tool := b.ToolFormerData; {
	case b.Type == userBubble:
		s.Begin(at)
		s.Prompted(b.Text, at)
	case b.Type != assistantBubble:
	case tool.Name != "":
		s.Called(aca.Call{Doing: doing(tool.Name)}, at)
		if tool.Status == "completed" {
			s.Returned("", at)
		}
	case b.Text != "":
		s.Said(b.Text, at)
		s.SeemsEnded(at)
	default:
		s.Running(at)
	}
}
