package agent

import (
	"time"

	"agentd/aca"
	"agentd/holder"
	"agentd/rpc"
	"agentd/store"
)

// Effect is something for the daemon to do. The types in this file are all that there are.
type Effect interface{ effect() }

// Writes to the store. They cannot be refused: the daemon makes them in order, as soon as the store takes them.
type (
	// SaveState stores the agent's State.
	SaveState struct{ Record store.Agent }
	// SaveMessage stores all of a message but its text. Settled is true if it has just left the queue.
	SaveMessage struct {
		Message store.Message
		Settled bool
	}
	// SaveTurn stores a turn.
	SaveTurn struct{ Turn store.Turn }
	// SaveCheckpoint stores a turn's checkpoint.
	SaveCheckpoint struct{ Checkpoint store.Checkpoint }
	// SaveBinding makes a session the agent's current one.
	SaveBinding struct{ Binding store.Binding }
)

// The two steps by which a message goes to the holder.
type (
	// MarkSending stores a message as sending, with fsync, after all earlier writes.
	// Its result must be the next input.
	MarkSending struct{ Message store.Message }
	// Offer hands a message to the holder, which has the last word.
	Offer struct{ Offer holder.Offer }
)

// GoOn queues GoOnText with that key. WentOn answers it, once the message is in the store.
type GoOn struct{ Key string }

// Work with git, which goes on while the agent takes other inputs.
type (
	// RecordFiles takes a snapshot of the work tree that holds Dir.
	RecordFiles struct {
		ID  int
		Dir string
	}
	// CountChanges gives the stored checkpoints their refs, and counts what is to review.
	CountChanges struct{}
)

// News for clients.
type (
	// Publish is the agent's present state, which may be the same as before.
	Publish struct{ Snapshot Snapshot }
	// PublishMessage is a message's new state. Quiet is true for a change that subscribers can do without.
	PublishMessage struct {
		Message rpc.Message
		Quiet   bool
	}
)

// Work on the transcript and on the program's process.
type (
	// FollowSession follows the session of a process, in place of any that was followed before.
	FollowSession struct {
		CLI *aca.CLI
		// PID is zero for a program that has exited, or is yet to be heard of.
		PID       int
		Cwd       string
		StartedAt time.Time
		Roots     []string
		Known     rpc.Transcript
		Earlier   []string
	}
	// HintSession passes on what the CLI itself has said of its session.
	HintSession struct {
		Session string
		Status  aca.Status
	}
	// RecheckSession has the binding looked at again.
	RecheckSession struct{}
	// ReadSession has the transcript read to its end. The TranscriptRead that follows has At as its AsOf.
	ReadSession struct{ At time.Time }
	// LeaveSession says that the followed process has ended.
	LeaveSession struct{}
	// InspectProgram reads the arguments and environment of a CLI that a shell or a wrapper has started.
	InspectProgram struct {
		CLI *aca.CLI
		PID int
		Cwd string
	}
	// FindDirectory finds the real path of the directory that a CLI has moved to from Current.
	// Without a Dir, the CLI is asked where it keeps the session with SessionID.
	FindDirectory struct {
		CLI                     *aca.CLI
		Current, Dir, SessionID string
	}
)

func (SaveState) effect()      {}
func (SaveMessage) effect()    {}
func (SaveTurn) effect()       {}
func (SaveCheckpoint) effect() {}
func (RecordFiles) effect()    {}
func (CountChanges) effect()   {}
func (SaveBinding) effect()    {}
func (MarkSending) effect()    {}
func (GoOn) effect()           {}
func (Offer) effect()          {}
func (Publish) effect()        {}
func (PublishMessage) effect() {}
func (FollowSession) effect()  {}
func (HintSession) effect()    {}
func (RecheckSession) effect() {}
func (ReadSession) effect()    {}
func (LeaveSession) effect()   {}
func (InspectProgram) effect() {}
func (FindDirectory) effect()  {}
