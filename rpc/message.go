package rpc

import "time"

// PreviewBytes is how much of a message's text lists and notifications carry.
const PreviewBytes = 8 << 10

// Message is one text for an agent, and its fate.
type Message struct {
	ID string `json:"id"`
	// Agent is the agent's id.
	Agent string `json:"agent"`
	Text  string `json:"text"`
	// Truncated is true when Text is only a preview; message/get has all of it.
	Truncated bool   `json:"truncated"`
	When      When   `json:"when"`
	Command   bool   `json:"command"`
	Key       string `json:"key,omitempty"`
	Status    Status `json:"status"`
	HeldBy    Hold   `json:"heldBy,omitempty"`
	// From is the id of the agent that sent it. It is empty for a person's message.
	From string `json:"from,omitempty"`
	// At is the time before which it does not go in. AtReset is true if that was given as a usage limit's reset.
	At      time.Time `json:"at,omitzero"`
	AtReset bool      `json:"atReset,omitempty"`
	// Reason says why a message failed, was cancelled or is unconfirmed.
	Reason string `json:"reason,omitempty"`
	// Dismissed is true for a failed or unconfirmed message that a person has dealt with.
	Dismissed bool `json:"dismissed"`
	// Turn is the state of the turn that a delivered message started or joined.
	Turn Turn `json:"turn,omitempty"`
	// TurnNumber is that turn's number, once it has begun.
	TurnNumber int `json:"turnNumber,omitempty"`
	// Reply is that turn's last text. Only message/get and message/wait give it.
	Reply     string    `json:"reply,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
	SentAt    time.Time `json:"sentAt,omitzero"`
}

// Status is where a message stands.
type Status string

// The statuses of a message.
const (
	StatusQueued      Status = "queued"
	StatusSending     Status = "sending"
	StatusDelivered   Status = "delivered"
	StatusCancelled   Status = "cancelled"
	StatusFailed      Status = "failed"
	StatusUnconfirmed Status = "unconfirmed"
)

// Pending reports whether the message may still go in.
func (s Status) Pending() bool { return s == StatusQueued || s == StatusSending }

// When says at which moment a message may go in.
type When string

// The moments. None of them passes a draft, a question or an unknown screen.
const (
	WhenReady     When = "ready"
	WhenNow       When = "now"
	WhenInterrupt When = "interrupt"
)
