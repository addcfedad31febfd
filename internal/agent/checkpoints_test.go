package agent

import (
	"testing"
	"time"

	"agentd/holder"
	"agentd/rpc"
	"agentd/store"
)

func worldInGit() *world {
	w := newWorld(plainCLI())
	w.inGit = true
	return w
}

// recordFiles has git end a snapshot of files that were last changed so long ago.
func (w *world) recordFiles(tree string, ago time.Duration) {
	w.answerShot(FilesRecorded{Root: "/work", Tree: tree, ChangedAt: w.now.Add(-ago)})
}

func (w *world) sendAndBegin(tree string) {
	w.send("hello", rpc.WhenReady)
	w.recordFiles(tree, 0)
	w.takeOffer(holder.OutcomeSubmitted)
	w.beginTurn()
}

func TestWhatACheckpointComesTo(t *testing.T) {
	type outcome struct {
		start, end           string
		approximate, missing bool
	}
	late := func(w *world) {
		w.send("hello", rpc.WhenReady)
		w.wait(CheckpointWithin + time.Second)
		w.takeOffer(holder.OutcomeSubmitted)
		w.beginTurn()
	}
	for name, c := range map[string]struct {
		before func(*world)
		want   outcome
	}{
		"a message":                   {func(w *world) { w.sendAndBegin("a") }, outcome{start: "a", end: "b"}},
		"a typed prompt":              {func(w *world) { w.beginTurn(); w.recordFiles("a", time.Second) }, outcome{start: "a", end: "b"}},
		"a tool that is quicker":      {func(w *world) { w.beginTurn(); w.wait(time.Second); w.recordFiles("a", 0) }, outcome{"a", "b", true, false}},
		"a git that is late":          {func(w *world) { late(w); w.recordFiles("a", time.Hour) }, outcome{"a", "b", true, false}},
		"a git slower than the turn":  {late, outcome{missing: true}},
		"a git that fails":            {func(w *world) { w.beginTurn(); w.answerShot(FilesRecorded{Missing: "no"}) }, outcome{missing: true}},
		"a kill in the turn":          {func(w *world) { w.sendAndBegin("a"); w.startDaemon() }, outcome{start: "a", end: "b"}},
		"a kill before git has ended": {func(w *world) { w.beginTurn(); w.startDaemon() }, outcome{missing: true}},
		"a kill before the turn": {func(w *world) {
			w.send("hello", rpc.WhenReady)
			w.recordFiles("a", 0)
			w.takeOffer(holder.OutcomeSubmitted)
			w.agent = nil
			w.beginTurn()
			w.startDaemon()
		}, outcome{start: "a", end: "b"}},
		"an end that no daemon saw": {func(w *world) {
			w.sendAndBegin("a")
			w.agent = nil
			w.endTurn(rpc.TurnCompleted)
			w.startDaemon()
		}, outcome{"a", "b", true, false}},
		"a message that failed long before": {func(w *world) {
			w.send("hello", rpc.WhenReady)
			w.recordFiles("stale", 0)
			w.takeOffer(holder.OutcomeFailed)
			w.beginTurn()
			w.recordFiles("a", time.Second)
		}, outcome{start: "a", end: "b"}},
	} {
		w := worldInGit()
		c.before(w)
		w.endTurn(rpc.TurnCompleted)
		for len(w.shots) > 0 {
			w.recordFiles("b", 0)
		}
		saved := w.checkpoints[1]
		if got := (outcome{saved.Start, saved.End, saved.Approximate, saved.Missing != ""}); got != c.want || !w.agent.CheckpointsSettled() {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestAMessageWaitsForGitOnlySoLong(t *testing.T) {
	w := worldInGit()
	w.send("hello", rpc.WhenReady)
	if w.wait(CheckpointWithin - 10*time.Millisecond); len(w.offers) != 0 {
		t.Fatal("it did not wait")
	}
	if w.wait(20 * time.Millisecond); len(w.offers) != 1 {
		t.Fatal("it still waits")
	}
}

func TestAMessageThatWaitsForGitOutlivesItsHolder(t *testing.T) {
	w := worldInGit()
	id := w.send("hello", rpc.WhenReady)
	w.step(HolderEnded{})
	w.recordFiles("a", 0)
	if status := w.message(id).Status; status != rpc.StatusQueued || len(w.offers) != 0 {
		t.Fatalf("it is %s after %d offers", status, len(w.offers))
	}
}

func TestOneSnapshotServesBackToBackTurns(t *testing.T) {
	w := worldInGit()
	w.sendAndBegin("a")
	w.send("next", rpc.WhenReady)
	w.endTurn(rpc.TurnCompleted)
	if len(w.shots) != 1 || len(w.offers) != 0 {
		t.Fatalf("%d snapshots and %d offers", len(w.shots), len(w.offers))
	}
	if w.recordFiles("b", 0); w.shown.Turn != rpc.TurnCompleted {
		t.Error("the first turn's end was not published")
	}
	w.takeOffer(holder.OutcomeSubmitted)
	w.beginTurn()
	if first, second := w.checkpoints[1], w.checkpoints[2]; first.End != "b" || second.Start != "b" || first.Approximate || second.Approximate {
		t.Fatalf("%+v, then %+v", first, second)
	}
}

func TestATurnsEndComesWithItsChanges(t *testing.T) {
	changes := &rpc.Changes{Files: 1}
	for name, last := range map[string]func(*world){
		"counted":  func(w *world) { w.step(ChangesCounted{Through: 1, Changes: changes}) },
		"too slow": func(w *world) { w.wait(CheckpointWithin) },
	} {
		w := worldInGit()
		w.sendAndBegin("a")
		w.endTurn(rpc.TurnCompleted)
		if w.recordFiles("b", 0); w.shown.Status != rpc.AgentWorking || w.shown.Ready || w.messages[0].Turn != rpc.TurnRunning {
			t.Errorf("%s: the end was told before the count: %+v", name, w.shown)
		}
		if last(w); w.shown.Status != rpc.AgentDone || w.messages[0].Turn != rpc.TurnCompleted || (w.shown.Changes == changes) != (name == "counted") {
			t.Errorf("%s: %+v", name, w.shown)
		}
		if w.record.State.NextCheckpoint != (store.Checkpoint{}) {
			t.Errorf("%s: a snapshot is kept for a turn that no message will start", name)
		}
	}
}
