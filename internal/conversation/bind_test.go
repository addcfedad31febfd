package conversation

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/system/proc"
	"agentd/rpc"
)

// withOpenFiles makes the CLI's session the transcript that its process holds open.
func (w *world) withOpenFiles() *world {
	w.cli.Transcripts.Locate = func(p aca.Process) (aca.Location, bool) {
		for _, path := range p.OpenFiles() {
			if id, ok := w.cli.Transcripts.Identify(path); ok {
				return aca.Location{SessionID: id, Path: path, By: "openFile"}, true
			}
		}
		return aca.Location{}, false
	}
	return w
}

func TestTwoAgentsBesideAnOldTranscriptEachGetTheirOwn(t *testing.T) {
	for by, name := range map[string]func(m *managed, session string){
		byPIDFile: func(m *managed, session string) { m.w.note(m.pid, session, state.SignalIdle) },
		byTitle:   func(m *managed, session string) { m.Hint(session, aca.Status{}) },
		byStatus:  func(m *managed, session string) { m.Hint("", aca.Status{SessionID: session}) },
		byPrompt:  func(m *managed, session string) { m.Sending("for\r\n" + session) },
	} {
		t.Run(by, func(t *testing.T) {
			w := newWorld(t).withNotes()
			w.beginAgo(time.Minute, "old", "prompt:for a", "end")
			a, b := w.open().manage(""), w.manage("")
			a.stays("")
			name(a, "a")
			name(b, "b")
			w.begin("b", "prompt:for b")
			w.begin("a", "prompt:for a")
			a.has("for a> running")
			b.has("for b> running")
			a.bound("a " + by)
			b.bound("b " + by)
			w.neverShowed("a", "b")
			w.lists(time.Time{}, "old")
		})
	}
}

func TestBindingFollowsClearAndResume(t *testing.T) {
	w := newWorld(t).withNotes()
	w.beginAgo(48*time.Hour, "old", "prompt:long ago", "end")
	m := w.open().manage("first")
	m.bound("first launch")
	w.note(m.pid, "first", state.SignalWorking)
	w.begin("first", "prompt:a", "end")
	m.has("a> completed")
	w.expect("working", func() string { return string(m.latest.Signal) })

	w.add("second", "") // as yet empty
	w.drain()
	w.begin("second", "prompt:b") // before the CLI names it
	m.stays("first pidFile")
	w.note(m.pid, "second", state.SignalIdle)
	m.has("b> running")
	m.Hint("", aca.Status{SessionID: "first"}) // a status line that comes late
	m.stays("second pidFile")

	w.note(m.pid, "old", state.SignalIdle)
	m.has("long ago> completed")
	w.expect(w.path("old"), func() string { return m.latest.Binding.Path })
	w.neverShowed("first", "second", "old")
}

func TestStartOfAnIDIsEnoughWhereItIsUnique(t *testing.T) {
	w := newWorld(t)
	w.beginAgo(48*time.Hour, "0123456789-one", "prompt:one")
	w.beginAgo(48*time.Hour, "0123456789-two", "prompt:two")
	m := w.open().manage("")
	m.Hint("0123456789-", aca.Status{})
	m.stays("0123456789- title")
	m.has("")
	m.Hint("0123456789-tw", aca.Status{})
	m.has("two> running")
	m.bound("0123456789-two title")

	short := w.manage("abcdefgh-and-more")
	w.begin("abcdefgh", "id:abcdefgh-and-more", "prompt:short")
	short.has("short> running")
	short.bound("abcdefgh-and-more launch")
}

func TestBindingIsNotStolen(t *testing.T) {
	w := newWorld(t).open()
	m, other := w.manage("own"), w.manage("held")
	w.begin("held", "prompt:held")
	w.begin("own", "prompt:a", "run")
	other.has("held> running")
	m.has("a> running")
	m.Recheck()
	w.begin("own/sub", "parent:own", "prompt")
	w.begin("second-cli", "prompt", "end")
	w.add("own", now("result", "end"))
	m.has("a> completed")
	m.Recheck()
	m.stays("own launch")
	for session, why := range map[string]string{"sub": "subagent", "held": "another running agent"} {
		m.Hint(session, aca.Status{})
		w.expect("true", func() string { return fmt.Sprint(strings.Contains(m.latest.Why, why)) })
		m.bound("own launch")
	}
}

func TestOpenFilesAreThoseOfTheCLIsOwnProcesses(t *testing.T) {
	w := newWorld(t).withOpenFiles()
	for _, session := range []string{"own", "tool", "second"} {
		w.beginAgo(time.Minute, session, "prompt")
	}
	// child runs a script under the CLI that holds a session open.
	child := func(script, session string) string {
		w.put(w.home+script, fmt.Sprintf("exec 4<'%s'; echo; read line", w.path(session)), 0)
		return "/bin/sh " + w.home + script
	}
	w.open()
	launcher, _ := w.spawn(child("/toy-native", "own"))
	w.follow(Managed{PID: launcher}).bound("own openFile")
	withTool, _ := w.spawn(child("/tool", "tool"))
	w.follow(Managed{PID: withTool}).stays("")
	withSecond, _ := w.spawn(fmt.Sprintf("exec 5<'%s'\n%s 5<&-", w.path("tool"), child("/toy-second", "second")))
	w.follow(Managed{PID: withSecond}).stays("tool openFile")
}

func TestNoteOfAnEarlierProcessWithTheSamePIDIsIgnored(t *testing.T) {
	w := newWorld(t).withNotes()
	w.cli.Transcripts.Locate = func(aca.Process) (aca.Location, bool) { return aca.Location{SessionID: "old"}, true }
	w.beginAgo(2*time.Minute, "old", "prompt")
	pid, _ := w.spawn("")
	info, err := proc.Stat(pid)
	w.must(err)
	path := w.note(pid, "", "")
	w.put(path, fmt.Sprintf(`{"PID":%d,"SessionID":"old"}`, pid), os.O_TRUNC)
	w.must(os.Chtimes(path, time.Time{}, info.Started.Add(-time.Minute)))
	w.open().follow(Managed{PID: pid}).stays("")
	w.shows("old", "exited unknown interrupted")
}

func TestLastResortTakesOnlyANewSessionOfTheDirectory(t *testing.T) {
	w := newWorld(t).withNotes()
	w.beginAgo(time.Second, "old", "prompt", "end")
	m := w.open().manage("")
	m.Recheck()
	stranger, kill := w.spawn("")
	w.note(stranger, "strangers", state.SignalIdle)
	w.drain()
	w.add("old", now("prompt"))
	w.add("far", now("cwd:/far", "prompt"))
	w.begin("sub", "parent:old", "prompt")
	w.begin("strangers", "prompt")
	m.stays("")
	kill()
	w.shows("strangers", "exited unknown interrupted")
	m.Recheck()
	m.stays("")

	w.begin("own", "prompt:a", "end")
	m.bound("own directory")
	w.begin("cleared")
	m.bound("cleared directory")
	w.neverShowed("own", "cleared")
}

func TestEndOfItsOwnTurnDoesNotClaimTheNextSession(t *testing.T) {
	w := newWorld(t)
	w.delays.claim = time.Millisecond
	m := w.open().manage("")
	w.begin("own", "prompt:a", "end")
	m.bound("own directory")
	m.Recheck()
	w.drain()
	w.beginAgo(-time.Second, "strangers", "prompt:b", "end")
	w.shows("strangers", "idle completed unseen")
	m.stays("own directory")
}

func TestOnlyAPlansQuestionLeadsFromACallToANewSession(t *testing.T) {
	for call, want := range map[string]string{"run": "own prompt", "ask": "own prompt", "plan:a.md": "next directory"} {
		t.Run(call, func(t *testing.T) {
			w := newWorld(t)
			m := w.open().manage("")
			m.Sending("a")
			w.begin("own", "prompt:a", call)
			m.has("a> running")
			w.drain()
			w.beginAgo(-time.Minute, "next", "prompt:b")
			m.stays(want)
			m.Recheck()
			m.stays(want)
		})
	}
}

func TestLastResortWaitsWhileItIsAmbiguous(t *testing.T) {
	for name, rival := range map[string]func(*world){
		"another agent":   func(w *world) { w.manage("") },
		"another process": func(w *world) { w.spawn("") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).open()
			m := w.manage("")
			rival(w)
			w.begin("s", "prompt", "end")
			m.stays("")
			w.expect("true", func() string { return fmt.Sprint(strings.Contains(m.latest.Why, "nothing tells them apart")) })
			m.Recheck() // only this agent's turn began and ended with the session's
			m.bound("s directory")
		})
	}
}

func TestAgentsInStepWithTheSameTextStayUnbound(t *testing.T) {
	w := newWorld(t)
	w.delays.claim = time.Millisecond
	a, b := w.open().manage(""), w.manage("")
	for _, m := range []*managed{a, b} {
		m.Sending("same")
		m.Recheck()
	}
	w.begin("s", "prompt:same", "end")
	w.shows("s", "idle completed unseen")
	a.stays("")
	b.stays("")
}

func TestSessionsStayClaimedAfterExitAndOutOfTheWindowAfterRemoval(t *testing.T) {
	w := newWorld(t)
	w.beginAgo(time.Minute, "earlier", "prompt", "end")
	w.beginAgo(time.Minute, "s", "prompt:a")
	pid, _ := w.open().spawn("")
	m := w.follow(Managed{PID: pid, Known: rpc.Transcript{SessionID: "s", BoundBy: "title"}, Earlier: []string{"earlier"}})
	w.shows("s", "")
	w.shows("earlier", "")
	w.must(w.watcher.events.Remove(w.root))
	w.add("s", now("end"))
	m.Exited()
	m.has("a> completed")
	w.must(w.watcher.events.Add(w.root))
	w.lists(time.Time{})

	m.Close()
	w.lists(time.Now().Add(-time.Hour))
	w.lists(time.Time{}, "earlier", "s")
	w.add("s", now("prompt"))
	w.shows("s", "working thinking running")
	w.lists(time.Now().Add(-time.Hour), "s")
	m.has("a> completed")
}

func TestANewSessionIsFoundAsSoonAsItsAgentIsRemoved(t *testing.T) {
	w := newWorld(t)
	w.delays.claim = time.Hour
	m := w.open().manage("")
	m.Sending("hello")
	w.begin("s", "prompt:hello")
	m.has("hello> running")
	m.Close()
	if _, found := w.Find("s"); !found {
		t.Error("the session still waits for an agent to claim it")
	}
}

func TestFollowsAFileOutsideTheRoots(t *testing.T) {
	w := newWorld(t).open()
	path := w.home + "/.kept/chat.log"
	m := w.follow(Managed{Known: rpc.Transcript{Path: path}})
	w.put(path, now("id:s", "prompt:a"), 0)
	m.has("a> running")
	w.put(path, now("end"), os.O_APPEND)
	m.has("a> completed")
	m.bound("s launch")
}

func TestAgentWithoutTranscriptsIsToldWhy(t *testing.T) {
	w := newWorld(t).open()
	why := make(chan string)
	f := w.Follow(Managed{CLI: &aca.CLI{}}, func(u Update) { why <- u.Why })
	f.Recheck()
	f.Exited()
	if got := <-why; !strings.Contains(got, "no transcript") {
		t.Errorf("why = %q", got)
	}
	f.Close()
}

func TestAReadIsAnsweredWithAllThatTheFileHas(t *testing.T) {
	w := newWorld(t).open()
	path, at := w.home+"/chat.log", time.Now()
	w.put(path, now("id:s", "prompt:a"), 0)
	m := w.follow(Managed{Known: rpc.Transcript{Path: path}})
	m.has("a> running")
	// The file's event can only come after the question.
	w.call(func() {
		m.Read(at)
		w.put(path, strings.Repeat("\n", 3*step)+now("end"), os.O_APPEND)
	})
	w.expect("true", func() string { return fmt.Sprint(m.latest.AsOf.Equal(at)) })
	m.has("a> completed")
}
