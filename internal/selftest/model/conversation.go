package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// conversation is a request in no dialect.
type conversation struct {
	cli  string
	side Side
	// plainTitle is true when a title is wanted as bare words, not as JSON.
	plainTitle bool
	// whole is true when the answer is wanted in one piece.
	whole bool
	// fresh is what follows the model's last message.
	fresh []entry
	// chain is a hash of the prompts so far, which tells a second copy from a retry.
	chain string
}

// entry is a prompt, or the result of the call with that id.
type entry struct{ key, callID, text string }

// notPrompts are the starts of what CLIs themselves write in the person's role.
var notPrompts = []string{
	"<system-reminder>", "<command-name>", "<command-message>", "<local-command-", "<bash-", "<task-notification>",
	"[Request interrupted by user", "This session is being continued from",
	"<environment_context>", "<environment_details>", "<user_shell_command", "<turn_aborted>", "<user_instructions>", "# AGENTS.md instructions",
	"Another language model started to solve", "<session_context>", "<state_snapshot>", "I ran the following shell command:",
	"The conversation history before this point was compacted", "This is the Gemini CLI. We are setting up the context",
	"<plan-mode-active>", "Recently accessed file (",
}

// prompted adds a text in the person's role. The id is empty in dialects that give none.
func (c *conversation) prompted(id, text string) {
	text = unstamped(text)
	start := strings.TrimSpace(text)
	if start == "" || slices.ContainsFunc(notPrompts, func(prefix string) bool { return strings.HasPrefix(start, prefix) }) {
		return
	}
	c.chain = fmt.Sprintf("%x", sha256.Sum256([]byte(c.chain+start)))
	c.fresh = append(c.fresh, entry{key: cmp.Or(id, c.chain), text: text})
}

func (c *conversation) returned(callID, text string) {
	c.fresh = append(c.fresh, entry{callID: callID, text: text})
}

// answered notes a message of the model's. Results stay, because after a refusal
// some CLIs write a message in its name before the model has seen the result.
func (c *conversation) answered() {
	c.fresh = slices.DeleteFunc(c.fresh, func(e entry) bool { return e.callID == "" })
}

// endsWith reports whether the latest entry holds one of the texts.
func (c *conversation) endsWith(texts ...string) bool {
	return len(c.fresh) > 0 && slices.ContainsFunc(texts, func(text string) bool {
		return strings.Contains(c.fresh[len(c.fresh)-1].text, text)
	})
}

// content is a message's parts, which the dialects also let be a bare string.
type content []part

type part struct {
	Type      string  `json:"type"`
	Text      string  `json:"text"`
	ToolUseID string  `json:"tool_use_id"`
	Content   content `json:"content"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]part)(c))
}

func (c content) text() string {
	var texts []string
	for _, part := range c {
		texts = append(texts, part.Text)
	}
	return strings.Join(texts, "\n")
}
