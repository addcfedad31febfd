package rpc

import "time"

// InitializeResult introduces the daemon.
type InitializeResult struct {
	ProtocolVersion int             `json:"protocolVersion"`
	Version         string          `json:"version"`
	Capabilities    map[string]bool `json:"capabilities"`
	// WindowMinutes and DefaultFilter are the list's defaults, from config.toml.
	WindowMinutes float64 `json:"windowMinutes"`
	DefaultFilter string  `json:"defaultFilter"`
}

// DaemonStatus describes the running daemon.
type DaemonStatus struct {
	PID             int       `json:"pid"`
	Socket          string    `json:"socket"`
	Version         string    `json:"version"`
	ProtocolVersion int       `json:"protocolVersion"`
	Log             string    `json:"log"`
	StartedAt       time.Time `json:"startedAt"`
	Agents          int       `json:"agents"`
	Clients         int       `json:"clients"`
	Goroutines      int       `json:"goroutines"`
	// Problems are faults that the daemon works around, such as a store that it set aside.
	Problems []string `json:"problems,omitempty"`
}

// KindList is the result of kind/list.
type KindList struct {
	Kinds []Kind `json:"kinds"`
}

// Kind is a CLI or a profile that agent/start takes as its kind.
type Kind struct {
	Kind      string   `json:"kind"`
	Name      string   `json:"name"`
	Command   []string `json:"command"`
	Installed bool     `json:"installed"`
	// SendsInTurn is true when a message may have when: "now".
	SendsInTurn bool `json:"sendsInTurn"`
	// TakesMCP is true when a start may ask for delegate. Delegate is true for a profile that always does.
	TakesMCP bool `json:"takesMcp,omitempty"`
	Delegate bool `json:"delegate,omitempty"`
	// Experimental is true for a CLI with which agentd has never been run.
	Experimental bool `json:"experimental,omitempty"`
}

// AgentList is the result of agent/list.
type AgentList struct {
	Agents []Agent `json:"agents"`
	// Unreachable are the hosts whose agents may be missing or unknown.
	Unreachable []Host `json:"unreachable,omitempty"`
}

// Subscription is the state from which notifications go on.
type Subscription struct {
	Agents []Agent `json:"agents"`
	Seq    uint64  `json:"seq"`
}

// AgentChange is a new agent, or an agent's new state. Seq rises by one with each notification.
type AgentChange struct {
	Seq   uint64 `json:"seq"`
	Agent Agent  `json:"agent"`
}

// AgentRemoval says that an agent has left the list.
type AgentRemoval struct {
	Seq uint64 `json:"seq"`
	ID  string `json:"id"`
}

// MessageChange is a new message, or a message's new state.
type MessageChange struct {
	Seq     uint64  `json:"seq"`
	Message Message `json:"message"`
}

// MessageList is the result of message/list, oldest first.
type MessageList struct {
	Messages []Message `json:"messages"`
}

// AnswerResult says that the question closed. Next is the one that took its place.
type AnswerResult struct {
	Answered string    `json:"answered"`
	Next     *Question `json:"next,omitempty"`
}

// Reply is the text of an agent's latest turn.
type Reply struct {
	Text string `json:"text"`
	Turn Turn   `json:"turn"`
	// TurnNumber is set where a turn was asked for by its number.
	TurnNumber int `json:"turnNumber,omitempty"`
	// Failure is set if that turn failed.
	Failure *Failure `json:"failure,omitempty"`
}

// Terminal says how to reach an agent's terminal: by Socket, or for an agent on
// another machine by running Command, whose stdin and stdout stand in for that socket.
type Terminal struct {
	Socket  string   `json:"socket,omitempty"`
	Command []string `json:"command,omitempty"`
}

// Trace is an agent's transcript binding and how it was made.
type Trace struct {
	Transcript
	Agent string   `json:"agent"`
	Bound bool     `json:"bound"`
	Roots []string `json:"roots,omitempty"`
	Why   string   `json:"why"`
}

// Explanation is the evidence behind an agent's state.
type Explanation struct {
	Agent    Agent      `json:"agent"`
	Why      string     `json:"why"`
	Evidence []Evidence `json:"evidence"`
}

// Evidence is what one source says.
type Evidence struct {
	Source string `json:"source"`
	Says   string `json:"says"`
}
