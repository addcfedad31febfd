package claude

import (
	"encoding/json"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"agentd/aca"
	"agentd/rpc"
)

// A call that starts before the model's message has ended reaches the transcript only with
// its result, so a PreToolUse hook announces it.

// maxAnnouncedInput keeps the holder's reports small. A larger edit has to wait for the transcript.
const maxAnnouncedInput = 256 << 10

// toolHook is what a PreToolUse hook is told.
type toolHook struct {
	ToolUseID string         `json:"tool_use_id"`
	ToolName  string         `json:"tool_name"`
	ToolInput jsontext.Value `json:"tool_input"`
	Subagent  string         `json:"agent_id"`
}

// announcement is empty for the input of any other hook.
func (h toolHook) announcement() (string, error) {
	if h.ToolName == "" {
		return "", nil
	}
	if h.Subagent != "" {
		// Several may ask at once, so the latest call need not be the one in the dialog.
		return "", errors.New("a subagent's call is not the agent's")
	}
	use := block{ID: h.ToolUseID, Name: h.ToolName, Input: h.ToolInput}
	if len(use.Input) > maxAnnouncedInput || toolCall(use).Doing != rpc.DoingWriting {
		use.Input = nil
	}
	text, err := json.Marshal(object{"id": use.ID, "name": use.Name, "input": json.RawMessage(use.Input)})
	return string(text), err
}

func readCall(announced string) aca.Call {
	var use block
	if decode([]byte(announced), &use) != nil {
		return aca.Call{}
	}
	return toolCall(use)
}
