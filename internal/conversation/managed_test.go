package conversation

import (
	"fmt"
	"strings"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

// managed is a followed agent.
type managed struct {
	*Follower
	w      *world
	pid    int
	latest Update
}

// manage starts an agent, with a session id unless that is empty.
func (w *world) manage(session string) *managed {
	pid, _ := w.spawn("")
	return w.follow(Managed{PID: pid, Known: rpc.Transcript{SessionID: session}})
}

func (w *world) follow(s Managed) *managed {
	remade := *w.cli // as after a change to the config
	s.CLI, s.Cwd, s.StartedAt, s.Roots = &remade, w.cwd, time.Now(), []string{w.root}
	m := &managed{w: w, pid: s.PID}
	m.Follower = w.Follow(s, func(u Update) { w.update(func() { m.latest = u }) })
	w.expect("true", func() string { return fmt.Sprint(m.latest.Why != "") })
	return m
}

// bound waits for a binding, given as "SESSION BY".
func (m *managed) bound(want string) {
	m.w.Helper()
	m.w.expect(want, func() string { return strings.TrimSpace(m.latest.Binding.SessionID + " " + m.latest.Binding.BoundBy) })
}

// stays checks a binding once all that has been written has been read.
func (m *managed) stays(want string) {
	m.w.Helper()
	m.w.drain()
	m.bound(want)
}

// has waits for the turns, given as "PROMPT>REPLY STATE" with commas between them.
func (m *managed) has(want string) (s aca.Session) {
	m.w.Helper()
	m.w.expect(want, func() string {
		var turns []string
		s = m.latest.Session
		for _, turn := range s.Turns {
			turns = append(turns, fmt.Sprintf("%s>%s %s", strings.Join(turn.Prompts, "+"), turn.Reply, turn.State))
		}
		return strings.Join(turns, ", ")
	})
	return s
}
