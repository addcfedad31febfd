package faults

import (
	"database/sql"
	"os"
	"strings"
	"syscall"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
)

func turnWith(s *testrig.Sandbox, agent *testrig.Fake, gate, script string) {
	agent.Send("hold " + gate).AwaitDelivered()
	shell(s, "mkdir -p .git/info; echo 'gate*' > .git/info/exclude; "+script)
	s.Release(gate)
	agent.AwaitReady()
}

func TestAnUndoOnAFullDiskChangesNothing(t *testing.T) {
	if !namespaced(t) {
		return
	}
	s, agent, state := onSmallDisk(t)
	mount := func(dir string) smallDisk {
		must(t, os.MkdirAll(s.Path(dir), 0o700))
		must(t, syscall.Mount("tmpfs", s.Path(dir), "tmpfs", 0, "size=1m"))
		t.Cleanup(func() { must(t, syscall.Unmount(s.Path(dir), syscall.MNT_DETACH)) })
		return smallDisk{t, s.Path(dir + "/gate-filler")}
	}
	disks := map[string]smallDisk{"the state": state, "the files": mount("small"), "git's objects": mount(".git/objects")}
	shell(s, "seq 9 > a; seq 9 > small/b")
	turnWith(s, agent, "gate", "seq 10 > a; seq 10 > small/b; echo new > new")
	const listing = "ls -A . small; cat a small/b"
	for name, disk := range disks {
		// The merge with this edit is new to git each time.
		shell(s, "{ echo \""+name+"\"; seq 10; } > a")
		before := shell(s, listing)
		disk.fill()
		out := s.Try("undo", agent.Name)
		disk.free()
		if says := strings.ToLower(out.Stderr); out.Code != 1 || !strings.Contains(says, "space") || (name == "the files") != strings.Contains(says, "rolled back") {
			t.Errorf("with no room for %s: %+v", name, out)
		}
		if after := shell(s, listing); after != before {
			t.Fatalf("with no room for %s, the files went from\n%s\nto\n%s", name, before, after)
		}
	}
	s.Run("undo", agent.Name)
	shell(s, "test ! -e new; seq 9 | cmp - small/b")
}

// A person who tries again must not undo a second turn.
func TestAnUndoThatWasKilledAfterItsLastFileIsFinished(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	turnWith(s, agent, "gate1", "echo a > first")
	turnWith(s, agent, "gate2", "echo b > second")
	// The store refuses to close the journal's entry, which leaves it as a kill at that moment would.
	db, err := sql.Open("sqlite", "file:"+pathsOf(s).Store+"?_pragma=busy_timeout(60000)")
	must(t, err)
	defer func() { _ = db.Close() }()
	_, err = db.Exec("CREATE TRIGGER refuse BEFORE UPDATE ON undos BEGIN SELECT RAISE(ABORT, 'refused'); END")
	must(t, err)
	s.Run("undo", agent.Name)
	s.KillDaemon()
	_, err = db.Exec("DROP TRIGGER refuse")
	must(t, err)

	if out := s.Run("undo", agent.Name); !strings.Contains(out, "has been finished") || !s.Exists("first") || s.Exists("second") {
		t.Errorf("the second try says %q", out)
	}
	if out := s.Run("redo", agent.Name); strings.Contains(out, "interrupted") || !s.Exists("second") {
		t.Errorf("the redo says %q", out)
	}
}
