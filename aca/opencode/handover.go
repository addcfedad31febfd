package opencode

import (
	"slices"
	"time"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/rpc"
)

// With these tools of Kilo's, the model hands over to the person.
const (
	// suggestTool offers a next step to click on. It runs until the next prompt, while the CLI is idle.
	suggestTool = "suggest"
	// planTool returns at once, and the CLI then asks what is to become of the plan.
	planTool = "plan_exit"
)

// handsOver reads a turn's last step, and reports whether that ends with one of those tools.
func (m *message) handsOver(session *aca.Session, at time.Time) bool {
	// A text is stored empty, and filled when it is whole. That may be after a later call has begun.
	writing := slices.ContainsFunc(m.parts, func(p part) bool { return p.Type == "text" && p.Text == "" })
	for _, part := range m.parts {
		if part.Tool != suggestTool && part.Tool != planTool || m.Error.Name != "" {
			continue
		}
		var result struct {
			Dismissed bool   `json:"dismissed"`
			Plan      string `json:"plan"`
		}
		_, _ = entry.Decode(part.State.Metadata, &result) // A call that still runs has none.
		switch {
		case result.Plan != "" && !session.Heard():
			// The log has the call already. This one stands for the question.
			session.Called(aca.Call{ID: part.CallID + "?", Doing: rpc.DoingThinking, Asks: true, Plan: result.Plan}, at)
			return true
		case part.Tool == suggestTool && (result.Dismissed || part.State.Status == "running" && len(session.Calls) == 1 && !writing):
			session.End(rpc.TurnCompleted, millis(max(part.State.Time.Start, m.created)))
			return true
		}
	}
	return false
}
