package rpc

import "time"

// MethodSessionUsage is the request that counts tokens.
const MethodSessionUsage = "session/usage"

// Usage is a count of tokens. Input leaves out the two cache counts.
type Usage struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cacheRead"`
	CacheWrite int64 `json:"cacheWrite"`
}

// Plus returns the sum of two counts.
func (u Usage) Plus(more Usage) Usage {
	return Usage{u.Input + more.Input, u.Output + more.Output, u.CacheRead + more.CacheRead, u.CacheWrite + more.CacheWrite}
}

// Total is the number of tokens of all four sorts.
func (u Usage) Total() int64 { return u.Input + u.Output + u.CacheRead + u.CacheWrite }

// The words of UsageParams.By.
const (
	ByDay     = "day"
	BySession = "session"
	ByProject = "project"
	ByModel   = "model"
	ByKind    = "kind"
)

// UsageGroups returns them all.
func UsageGroups() []string { return []string{ByDay, BySession, ByProject, ByModel, ByKind} }

// UsageParams counts the tokens of one agent, or with no Agent those of all sessions.
type UsageParams struct {
	Agent string `json:"agent,omitempty"`
	// By is day (the default), session, project, model or kind.
	By    string    `json:"by,omitempty"`
	Since time.Time `json:"since,omitzero"`
	// TimeZone says where days begin, as in Europe/Oslo or UTC. It defaults to the daemon's.
	TimeZone string `json:"timeZone,omitempty"`
	Host     string `json:"host,omitempty"`
}

// UsageReport is the result of session/usage. Days come oldest first, and other rows largest first.
type UsageReport struct {
	Rows []UsageRow `json:"rows"`
}

// UsageRow is the count of one day, session, project, model or kind.
type UsageRow struct {
	Key string `json:"key"`
	Usage
}
