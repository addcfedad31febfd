package aca

import (
	"database/sql"
	"time"

	"agentd/internal/state"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// Transcripts says where a CLI keeps its sessions and how to read them.
type Transcripts struct {
	// Roots returns the folders of sessions for a CLI with this environment, arguments and
	// directory. Args and cwd are empty when sessions started elsewhere are looked for.
	Roots func(env rpc.Env, args []string, cwd string) []string
	// Archive returns the folder to which the CLI moves a root's sessions when a person puts them away.
	Archive func(root string) string
	// Depth is how many folders deep under a root a session's file can lie.
	Depth int
	// Identify returns the session id that a file's path gives (or that id's start, if that
	// is all the path has), and whether the file is a transcript or database at all.
	Identify func(path string) (id string, ok bool)
	// Version is set for a CLI that moves a session from file to file. Of a session's files,
	// the one with the greatest version is the live one.
	Version func(path string) string

	// NewReader reads one JSONL file. It is nil for a CLI that has Query.
	NewReader func(path string) Reader
	Marks     Marks
	// Query reads the sessions that changed after since from a SQLite store.
	Query func(db *sql.DB, since time.Time) ([]Session, error)
	// QueryTurns reads all the turns of one session from it, oldest first, where Query gives only the latest.
	QueryTurns func(db *sql.DB, sessionID string) ([]Turn, error)
	// QuerySessions lists all the sessions, without their turns. LastActivity changes whenever a session does.
	QuerySessions func(db *sql.DB) ([]Session, error)
	// QueryEvents gives all the events of the session with that ID to it, for those who listen.
	QueryEvents func(db *sql.DB, session *Session) error

	// Lag is how far a transcript may fall behind the screen, in a CLI that queues its writes. A turn's
	// end then waits that long for its record, unless the screen tells how the turn went.
	Lag time.Duration

	// Turning reads from the screen the rewinds and new conversations that are not written down at once.
	Turning func(*screen.Snapshot, *Reading) Turning

	// Locate names the session of a running CLI from what the process itself shows.
	Locate func(Process) (Location, bool)
	// HeldBy returns the transcript that an open file marks as in use, if any, for a CLI that does not keep transcripts open.
	HeldBy func(open string) (transcript string)
	// LocatesLate is true if a process shows a session that it has reopened only from the next prompt on.
	LocatesLate bool
	// LiveFolder returns the folder, if any, in which running CLIs announce themselves,
	// and ReadLive reads one file of it.
	LiveFolder func(root string) string
	ReadLive   func(data []byte) (Live, bool)
}

// Reader gives a line's events to a Session. For a first look it gets the file's
// first lines and then its last ones, so it must cope with a gap. It skips entries that it
// does not know, and returns an error only for a line that is not JSON.
type Reader func(line []byte, session *Session) error

// Marks are bits of text that every line holds which gives the model, the context or the title.
// With them such a line is found in the gap of a first look, without reading the others.
type Marks struct {
	Model, Context, Title string
	// TitleWithin is set for a CLI that writes the title again and again, so that it stays within so many bytes of the file's end.
	TitleWithin int64
}

// Process is a running CLI.
type Process struct {
	PID   int
	Roots []string
	// OpenFiles lists the paths that the CLI's own processes hold open.
	OpenFiles func() []string
	// Session is Reading.Session.
	Session string
}

// Location names a session. Path may be empty, or not exist yet.
type Location struct {
	SessionID, Path string
	// By is the word for boundBy, such as "pidFile", "title" or "openFile".
	By string
}

// Live is a running CLI's own note of its session and state.
type Live struct {
	PID       int
	SessionID string
	Signal    state.Signal
	// At is when the note was last changed.
	At time.Time
}
