package rpc

import "time"

// MethodSessionSearch is the request that searches all sessions.
const MethodSessionSearch = "session/search"

// MethodSessionIndexProgress is a notification with IndexProgress, for a client whose session/search waits for the index.
const MethodSessionIndexProgress = "session/indexProgress"

// SearchParams finds the prompts, replies and titles that hold all the words of Query, which is plain text.
type SearchParams struct {
	Query string `json:"query"`
	// Project keeps the sessions that ran in or under this absolute directory, or in a worktree of it.
	Project string    `json:"project,omitempty"`
	Kind    string    `json:"kind,omitempty"`
	Since   time.Time `json:"since,omitzero"`
	// Limit is the most hits to return, 20 unless given.
	Limit int    `json:"limit,omitempty"`
	Host  string `json:"host,omitempty"`
}

// SearchResult is the result of session/search, best first.
type SearchResult struct {
	Hits []SearchHit `json:"hits"`
	// More is true if there are hits beyond the limit.
	More bool `json:"more"`
}

// SearchHit is one prompt, reply or title.
type SearchHit struct {
	// Agent is what agent/log and agent/resume take to reach the session.
	Agent string `json:"agent"`
	// FormerName is that of the session's agent, if it has been removed.
	FormerName string `json:"formerName,omitempty"`
	Kind       string `json:"kind"`
	SessionID  string `json:"sessionId"`
	Cwd        string `json:"cwd,omitempty"`
	Title      string `json:"title,omitempty"`
	// Role is user, agent, title, or name for the name of an agent.
	Role string `json:"role"`
	// Snippet is one line of the text round the first word found.
	Snippet string `json:"snippet"`
	// At is the time of the entry in the conversation's log.
	At time.Time `json:"at,omitzero"`
}

// The roles of a hit, beside those of a log's entries.
const (
	HitTitle = "title"
	HitName  = "name"
)

// IndexProgress says how many bytes of the transcripts have been read, out of those to read.
type IndexProgress struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}
