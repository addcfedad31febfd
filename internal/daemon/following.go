package daemon

import (
	"sync/atomic"

	"agentd/internal/agent"
	"agentd/internal/conversation"
	"agentd/internal/launch"
	"agentd/internal/system/proc"
	"agentd/rpc"
)

// following is an agent's follower in the transcript library, if it has one.
type following struct {
	follower *conversation.Follower
	// unread is the follower's latest update, until the agent has had it.
	unread *atomic.Pointer[agent.TranscriptRead]
}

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

func (f following) pass(effect agent.Effect) {
	if f.follower == nil {
		return
	}
	switch e := effect.(type) {
	case agent.HintSession:
		f.follower.Hint(e.Session, e.Status)
	case agent.RecheckSession:
		f.follower.Recheck()
	case agent.LeaveSession:
		f.follower.Exited()
	}
}

func (f following) close() {
	if f.follower != nil {
		f.follower.Close()
	}
}

func (r *runner) inspectProgram(e agent.InspectProgram) agent.Input {
	pairs, _ := proc.Environ(e.PID)
	env := rpc.EnvFrom(pairs)
	if len(env) == 0 {
		env = r.d.Env
	}
	command, _ := proc.Args(e.PID)
	launched := r.d.launcher().ReadCommand(e.CLI, command, e.Cwd)
	info, _ := proc.Stat(e.PID)
	return agent.ProgramInspected{
		Roots: e.CLI.Transcripts.Roots(env, command[min(1, len(command)):], e.Cwd),
		Dir:   launch.Elsewhere(launched.Dir, e.Cwd), Moves: launched.Moves, StartedAt: info.Started,
	}
}

func findDirectory(e agent.FindDirectory) agent.Input {
	if e.Dir == "" {
		e.Dir = e.CLI.Directory(e.Current, e.SessionID)
	}
	if dir := launch.Elsewhere(e.Dir, e.Current); dir != "" {
		return agent.DirectoryFound{Dir: dir}
	}
	return nil
}
