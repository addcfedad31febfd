package conversation

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"agentd/internal/state"
	"agentd/rpc"
)

func TestObservedSessionThroughATurn(t *testing.T) {
	w := newWorld(t)
	at := time.Now().Add(-time.Minute).UTC()
	w.add("s", records(at, "cwd:"+w.cwd, "model:m1", "prompt", "say:old", "end"))
	got := w.open().shows("s", "idle completed old").Agent
	want := rpc.Agent{
		ID: got.ID, Name: "my-shop-" + got.ID[:tagLength], Kind: "toy", Cwd: w.cwd, Title: "A title", Model: "m1",
		Activity: rpc.ActivityIdle, Turn: rpc.TurnCompleted, HeldBy: rpc.HoldUnknown, Context: &rpc.Context{Used: 5, Limit: 9},
		Transcript: &rpc.Transcript{Path: w.path("s"), SessionID: "s"}, LastActivity: at, StateSince: at,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	for _, step := range [][2]string{
		{"prompt", "working thinking running"},
		{"run", "working running running"},
		{"ask", "waiting running"},
		{"result", "working thinking running"},
		{"say:new", "working thinking running new"},
		{"end", "idle completed unseen new"},
	} {
		w.add("s", now(step[0]))
		w.shows("s", step[1])
	}
	w.MarkSeen(got.ID)
	w.shows("s", "idle completed new")

	w.Close()
	for _, key := range []string{got.ID, got.Name, "s"} {
		if o, _ := w.open().Find(key); o.Agent.ID != got.ID || o.Agent.Name != got.Name || o.Agent.Unseen {
			t.Errorf("after a restart, Find(%q) = %+v", key, o.Agent)
		}
	}
	for _, key := range []string{"", "-", "nobody", "other-" + got.ID[:tagLength]} {
		if _, found := w.Find(key); found {
			t.Errorf("found %q", key)
		}
	}
}

func TestNameWaitsForTheDirectory(t *testing.T) {
	w := newWorld(t)
	w.add("s", now("prompt"))
	w.open().shows("s", "working thinking running")
	w.add("s", now("cwd:"+w.cwd, "end"))
	if got := w.shows("s", "idle completed unseen").Agent; got.Name != "my-shop-"+got.ID[:tagLength] {
		t.Errorf("the name is %q", got.Name)
	}
}

func TestNamesAreUniqueWhereIDsStartAlike(t *testing.T) {
	x, cli := newIndex(), newWorld(t).cli
	const count = 5000 // enough for a dozen clashes
	for i := range count {
		x.add(cli, fmt.Sprint("/", i), "")
	}
	if len(x.tags) != count {
		t.Errorf("%d tags for %d sessions", len(x.tags), count)
	}
}

func TestGuessedEndMustStandForTheGracePeriod(t *testing.T) {
	w := newWorld(t)
	w.delays.grace = time.Minute
	w.open().begin("s", "prompt", "say:a", "seems")
	w.shows("s", "working thinking running a")
	w.add("s", now("run"))
	w.shows("s", "working running running a")
	w.add("s", records(time.Now().Add(100*time.Millisecond-time.Minute), "say:b", "seems"))
	w.shows("s", "idle completed unseen b")
}

func TestSilence(t *testing.T) {
	w := newWorld(t).withNotes()
	pid, _ := w.spawn("")
	w.note(pid, "alive", state.SignalWorking)
	w.beginAgo(3*time.Hour, "alive", "prompt", "run")
	w.beginAgo(2*time.Minute, "two minutes", "prompt", "run")
	w.beginAgo(usualDelays.silence-200*time.Millisecond, "too long", "prompt", "run")
	w.open().lists(time.Now().Add(-time.Hour), "alive", "too long", "two minutes")
	w.shows("too long", "unknown running")
	w.shows("two minutes", "working running running")
	w.shows("alive", "running working running running")
}

func TestNoteGivesTheProcessAndItsState(t *testing.T) {
	w := newWorld(t).withNotes()
	w.delays.lag = 10 * time.Millisecond
	pid, kill := w.open().spawn("")
	w.note(pid, "s", state.SignalWorking)
	w.begin("s", "prompt", "run")
	if o := w.shows("s", "running working running running"); o.Agent.PID != pid || !w.InUse(o.Agent.ID) {
		t.Errorf("pid = %d, in use = %v", o.Agent.PID, w.InUse(o.Agent.ID))
	}
	w.note(pid, "s", state.SignalBlocked)
	w.shows("s", "running waiting running")
	w.note(pid, "s", state.SignalIdle) // an interrupt that leaves no record
	w.shows("s", "running idle interrupted")
	w.note(pid, "s", state.SignalWorking)
	w.add("s", now("prompt", "end"))
	w.shows("s", "running working background completed unseen")

	w.note(pid, "next", state.SignalWorking)
	w.begin("next", "prompt")
	w.shows("s", "exited unknown completed unseen")
	w.shows("next", "running working thinking running")
	kill()
	if o := w.shows("next", "exited unknown interrupted"); o.Agent.PID != 0 || w.InUse("next") {
		t.Errorf("pid = %d, in use = %v", o.Agent.PID, w.InUse("next"))
	}
	w.add("next", now("prompt")) // resumed by a process that leaves no note
	w.shows("next", "working thinking running")
}

func TestProcessThatHoldsTheFileIsWatched(t *testing.T) {
	w := newWorld(t)
	w.begin("s", "prompt", "end")
	_, kill := w.open().spawn(fmt.Sprintf("exec 4<'%s'", w.path("s")))
	w.add("s", now("prompt", "run"))
	w.shows("s", "running working running running")
	kill()
	w.shows("s", "exited unknown interrupted")
}

func TestInUseSeesAnOpenFileOrLock(t *testing.T) {
	w := newWorld(t)
	w.beginAgo(48*time.Hour, "s", "prompt", "end")
	w.open()
	for _, path := range []string{w.path("s"), w.home + "/s.lock"} {
		_, kill := w.spawn(fmt.Sprintf("exec 4>>'%s'", path))
		held := w.InUse("s")
		kill()
		if !held || w.InUse("s") {
			t.Errorf("%s: in use %v while held and %v after", path, held, w.InUse("s"))
		}
	}
}

func TestInUseSeesATurnWhileTheCLIRunsThere(t *testing.T) {
	w := newWorld(t)
	w.beginAgo(time.Minute, "working", "prompt")
	w.beginAgo(time.Minute, "over", "prompt", "end")
	w.open().manage("own")
	if w.InUse("working") {
		t.Error("a managed agent counts as the session's process")
	}
	w.spawn("")
	if !w.InUse("working") || w.InUse("over") || w.InUse("unheard-of") {
		t.Errorf("working: %v, over: %v", w.InUse("working"), w.InUse("over"))
	}
	if w.manage("working").Close(); w.InUse("working") {
		t.Error("the open turn of a removed agent counts as another process's")
	}
}

func TestWindowAndSidechains(t *testing.T) {
	w := newWorld(t)
	w.beginAgo(48*time.Hour, "old", "prompt:private", "say:kept on disk", "end")
	w.beginAgo(time.Minute, "new", "prompt", "end")
	w.add("old/sub", now("cwd:/worktree", "parent:old", "prompt"))
	w.open().lists(time.Now().Add(-time.Second))
	w.lists(time.Now().Add(-time.Hour), "new")
	if sub, _ := w.Find("sub"); !sub.Agent.Sidechain || sub.Agent.Cwd != w.cwd {
		t.Errorf("sidechain = %+v", sub.Agent)
	}
	w.lists(time.Now().Add(-72*time.Hour), "new", "old")
	w.lists(time.Time{}, "new", "old", "sub")
	w.call(func() {
		if e := w.files[w.path("old")]; e.tail != nil || strings.Contains(fmt.Sprint(*e.session), "private") || e.session.Current().Reply != "" {
			t.Errorf("an old session keeps %+v", *e.session)
		}
	})
	if old, _ := w.Find("old"); old.Reply != "kept on disk" {
		t.Errorf("reply = %q", old.Reply)
	}
	w.drain()
	w.shows("old", "")
	w.shows("sub", "")
	w.add("old", now("prompt", "say:again", "end"))
	w.shows("old", "idle completed unseen again")
}

func TestOldTurnThatIsReadAgainIsNotUnseen(t *testing.T) {
	w := newWorld(t)
	at := time.Now().Add(-48 * time.Hour)
	for i := range 200 {
		w.add("s", records(at.Add(time.Duration(i)*time.Second), "say:"+strings.Repeat("x", 200)))
	}
	w.beginAgo(47*time.Hour, "s", "end")
	w.open().lists(time.Time{}, "s")
	w.add("s", now("other:"+strings.Repeat("x", 1000)))
	w.drain()
	if o, found := w.Find("s"); !found || o.Agent.Unseen {
		t.Errorf("Find = %+v", o.Agent)
	}
}

func TestSessionLeavesTheWindow(t *testing.T) {
	w := newWorld(t)
	w.begin("s", "prompt")
	w.open().shows("s", "working thinking running")
	w.put(w.path("s"), records(time.Now().Add(100*time.Millisecond-w.window), "prompt"), os.O_TRUNC)
	w.shows("s", "")
}

func TestAddedRootIsScannedOnceUnderAnyName(t *testing.T) {
	w := newWorld(t).open()
	w.put(w.home+"/more/s.jsonl", now("prompt"), 0)
	w.must(os.Symlink(w.home+"/more", w.home+"/link"))
	w.AddRoots("toy", []string{w.home + "/link", w.home + "/more/"})
	w.AddRoots("unheard-of", []string{w.home})
	w.lists(time.Time{}, "s")
	w.shows("s", "working thinking running")
}
