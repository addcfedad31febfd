package daemon

import (
	"sync/atomic"

	"agentd/internal/agent"
	"agentd/internal/conversation"
)

// following is an agent's follower in the transcript library, if it has one.
type following struct {
	follower *conversation.Follower
	// unread is the follower's latest update, until the agent has had it.
	unread *atomic.Pointer[agent.TranscriptRead]
}

// follow has the library follow the agent's session, in place of the one before. Updates that come
// faster than the agent takes them replace each other.
func (r *runner) follow(e agent.FollowSession) {
	old, unread := r.transcript, new(atomic.Pointer[agent.TranscriptRead])
	r.d.library.AddRoots(e.CLI.Kind, e.Roots)
	r.transcript = following{unread: unread, follower: r.d.library.Follow(conversation.Managed(e), func(update conversation.Update) {
		if update.Binding.SessionID != "" {
			r.d.tallyLater(r.id)
		}
		if read := agent.TranscriptRead(update); unread.Swap(&read) == nil {
			// Every job begins by taking the update.
			r.post(func() {})
		}
	})}
	// Only now, so that its sessions are never without an owner.
	old.close()
}

// take returns the update that the agent has not had yet, or nil.
func (f following) take() *agent.TranscriptRead {
	if f.follower == nil {
		return nil
	}
	return f.unread.Swap(nil)
}

// expect names a text that is about to be typed, by which the session may be known.
func (f following) expect(text string) {
	if f.follower != nil {
		f.follower.Sending(text)
	}
}

// pass hands the follower an effect that is meant for it.
func (f following) pass(effect agent.Effect) {
	if f.follower == nil {
		return
	}
	switch e := effect.(type) {
	case agent.HintSession:
		f.follower.Hint(e.Session, e.Status)
	case agent.RecheckSession:
		f.follower.Recheck()
	case agent.ReadSession:
		f.follower.Read(e.At)
	case agent.LeaveSession:
		f.follower.Exited()
	}
}

func (f following) close() {
	if f.follower != nil {
		f.follower.Close()
	}
}

// awaitTranscript gives the file time to catch up with a turn's end, and a new daemon time for its first look.
func (r *runner) awaitTranscript(c *call) {
	_ = r.await(c, agent.ReplyWithin, func() bool { return r.agent.TranscriptCaughtUp() })
}
