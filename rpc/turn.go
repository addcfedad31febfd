package rpc

import "time"

// TurnParams names one of an agent's turns by its number. For agent/reply, 0 is the latest.
type TurnParams struct {
	Agent string `json:"agent"`
	Turn  int    `json:"turn,omitempty"`
}

// TurnList is the result of agent/turns, oldest first.
type TurnList struct {
	Turns []TurnSummary `json:"turns"`
}

// TurnSummary is one turn of an agent.
type TurnSummary struct {
	Number int    `json:"number"`
	State  Turn   `json:"state"`
	Prompt string `json:"prompt,omitempty"`
	Reply  string `json:"reply,omitempty"`
	// Truncated is true when Prompt or Reply is only a preview. agent/reply has the whole reply.
	Truncated bool     `json:"truncated"`
	Failure   *Failure `json:"failure,omitempty"`
	// Message is the id of the message that started it. A turn that a person typed has none.
	Message   string    `json:"message,omitempty"`
	StartedAt time.Time `json:"startedAt,omitzero"`
	EndedAt   time.Time `json:"endedAt,omitzero"`
	// Changes counts what it did to the files. A turn that has not ended has none, and nor has one with NoCheckpoint, which says why.
	// If git takes over two seconds to count them, they are in a later list.
	Changes      *Changes `json:"changes,omitempty"`
	NoCheckpoint string   `json:"noCheckpoint,omitempty"`
	// Approximate is true if its checkpoints may lack some of its changes, or hold others.
	Approximate bool `json:"approximate"`
	// Shared is true if another agent's turn overlapped it in the same work tree.
	Shared bool `json:"shared"`
	Undone bool `json:"undone"`
	// Usage counts the tokens of its requests, with those of its subagents.
	Usage *Usage `json:"usage,omitempty"`
}
