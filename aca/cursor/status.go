package cursor

import (
	"encoding/json"
	"fmt"
	"strings"

	"agentd/aca"
	"agentd/rpc"
)

// status is what Cursor gives to its status-line command.
type status struct {
	SessionID      string `json:"session_id"`
	TranscriptPath string `json:"transcript_path"`
	Cwd            string `json:"cwd"`
	Autorun        any    `json:"autorun"`
	Model          struct {
		DisplayName string `json:"display_name"`
	} `json:"model"`
	Context struct {
		Used int `json:"total_input_tokens"`
		Size int `json:"context_window_size"`
	} `json:"context_window"`
}

func parseStatus(stdin []byte) (s status, err error) {
	if err := json.Unmarshal(stdin, &s); err != nil {
		return s, fmt.Errorf("reading Cursor's status: %w", err)
	}
	return s, nil
}

func readStatus(stdin []byte) (aca.Status, error) {
	s, err := parseStatus(stdin)
	context := rpc.Context{Used: s.Context.Used, Limit: s.Context.Size}
	return aca.Status{SessionID: s.SessionID, Path: s.TranscriptPath, Model: s.Model.DisplayName, Context: context}, err
}

// Footer returns a status line that says what Cursor's own footer would. Any status line
// replaces that footer, and a box without one is never taken to be ready.
func Footer(stdin []byte) string {
	s, err := parseStatus(stdin)
	if err != nil || s.Model.DisplayName == "" {
		return "Cursor"
	}
	first := s.Model.DisplayName
	if s.Context.Size > 0 {
		first += fmt.Sprintf(" · %.1f%%", 100*float64(s.Context.Used)/float64(s.Context.Size))
	}
	if s.Autorun == true {
		first += " · Run Everything"
	}
	return strings.TrimSpace(aca.Clean(first + "\n" + s.Cwd))
}
