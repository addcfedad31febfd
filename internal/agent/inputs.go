package agent

import (
	"time"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/state"
	"agentd/rpc"
	"agentd/store"
)

// Input is something that has happened. All the types are in this file, except those of handoff.go and server.go.
type Input interface{ apply(*Agent) }

// Tick says that time has passed.
type Tick struct{}

func (Tick) apply(*Agent) {}

// An agent's life.
type (
	// Restored is what the store has of an agent that an earlier daemon knew. Messages that
	// have left the queue come with their whole texts.
	Restored struct {
		Bindings  []store.Binding
		Unsettled []store.Message
	}
	// Launched is a new run, which is stored and whose holder has started.
	Launched struct {
		// AwaitsServer is true if messages must wait for ServerConnected.
		AwaitsServer bool
		Record       store.Agent
		// Binding is the session that the run is known to have.
		Binding rpc.Transcript
	}
	// Changing begins or ends a resume, a handoff or a removal, during which no message is offered.
	Changing struct{ On bool }
	// Removed says that the agent has left the store.
	Removed struct{}
)

// News of the holder.
type (
	// HolderConnected is the answer to a new connection's hello.
	HolderConnected struct {
		PID     int
		Process store.Process
		Report  holder.Report
	}
	// HolderReported is a change that the holder tells of, or its answer to a request.
	HolderReported struct{ Report holder.Report }
	// HolderDisconnected says that the connection has broken. The holder may still run.
	HolderDisconnected struct{}
	// HolderEnded says that the holder has gone. Last is the report that it left, if it did.
	HolderEnded struct{ Last *holder.Report }
)

// Results of effects.
type (
	// MarkedSending answers MarkSending with the message's whole text.
	MarkedSending struct{ Text string }
	// NotMarked answers MarkSending when the store fails.
	NotMarked struct{}
	// OfferAnswered answers Offer. Report is empty if the holder gave none. Broken is true
	// if the connection was lost, so that only the next hello can tell whether the offer arrived.
	OfferAnswered struct {
		Report holder.Report
		Broken bool
	}
	// TranscriptRead follows FollowSession, at each change of the session or of its binding.
	TranscriptRead struct {
		Binding rpc.Transcript
		// Why says how the binding was made, or why there is none.
		Why     string
		Session aca.Session
		// Signal is the state in the CLI's per-pid file.
		Signal state.Signal
		// AsOf is the time of the latest ReadSession that has been carried out.
		AsOf time.Time
	}
	// ProgramInspected answers InspectProgram.
	ProgramInspected struct {
		Roots     []string
		Dir       string
		Moves     aca.Moves
		StartedAt time.Time
	}
	// FilesRecorded answers the RecordFiles with that ID. It has a Tree, or Missing says why not.
	FilesRecorded struct {
		ID                              int
		Root, Repository, Tree, Missing string
		// ChangedAt is a time after which none of the files in Tree was changed.
		ChangedAt time.Time
	}
	// ChangesCounted answers CountChanges. Through is the latest turn that the count took in.
	ChangesCounted struct {
		Through int
		Changes *rpc.Changes
	}
	// WentOn answers GoOn.
	WentOn struct{}
	// DirectoryFound answers FindDirectory, if the agent has moved.
	DirectoryFound struct{ Dir string }
)

// Requests of clients. They are checked, and stored if need be, before they become inputs, so none can fail.
type (
	// Accepted is a new message, which Admit has allowed.
	Accepted struct{ Message store.Message }
	// Cancelled withdraws a queued message.
	Cancelled struct{ ID string }
	// Dismissed says that a person has dealt with a failed or unconfirmed message.
	Dismissed struct{ Message store.Message }
	// Edited replaces a queued message, and ends that editor's hold on it.
	Edited struct {
		Message store.Message
		By      Editor
	}
	// Held keeps a queued message back while it is edited.
	Held struct {
		ID string
		By Editor
	}
	// Released ends an editor's hold on a message, or without an ID on all.
	Released struct {
		ID string
		By Editor
	}
	// Continued ends a pause, and the wait for a limit.
	Continued struct{}
	// Seen says that a person has looked at the latest turn's end.
	Seen struct{}
	// Reviewed moves the reviewed mark up to a turn.
	Reviewed struct{ Through int }
	// Renamed gives the agent a new name.
	Renamed struct{ Name string }
	// Checked says where a plan's check of the agent's work stands.
	Checked struct{ Check store.Check }
)

// Editor tells one client from another. Any comparable value will do.
type Editor any
