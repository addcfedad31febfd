package faults

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

// smallDisk is a file system that holds only agentd's state.
type smallDisk struct {
	t      *testing.T
	filler string
}

func onSmallDisk(t *testing.T) (*testrig.Sandbox, *testrig.Fake, smallDisk) {
	t.Helper()
	state := t.TempDir()
	must(t, syscall.Mount("tmpfs", state, "tmpfs", 0, "size=4m"))
	t.Cleanup(func() { must(t, syscall.Unmount(state, 0)) })
	s := sandbox(t)
	must(t, os.Symlink(state, pathsOf(s).State))
	return s, startFakes(s, 1, fake.Faults{})[0], smallDisk{t, filepath.Join(state, "filler")}
}

func (d smallDisk) fill() {
	d.t.Helper()
	if err := os.WriteFile(d.filler, make([]byte, 8<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		d.t.Fatalf("filling the disk: %v", err)
	}
}

func (d smallDisk) free() {
	d.t.Helper()
	must(d.t, os.Remove(d.filler))
}

func TestAFullDiskRefusesASendAndKeepsTheQueue(t *testing.T) {
	if !namespaced(t) {
		return
	}
	s, agent, disk := onSmallDisk(t)
	agent.Send("hold gate").AwaitDelivered()
	accepted := agent.Send("accepted")
	disk.fill()
	for _, args := range [][]string{{"send", agent.Name, "refused"}, {"cancel", accepted.ID}, {"start", "cat"}} {
		if out := s.Try(args...); out.Code != 1 || !strings.Contains(out.Stderr, "full") {
			t.Errorf("%s: %+v", args, out)
		}
	}
	s.Release("gate")
	agent.AwaitScreen("You said: hold gate")
	s.KillDaemon()
	agent.Await("idle", func(a rpc.Agent) bool { return a.Activity == rpc.ActivityIdle })
	if status := accepted.Get().Status; status != rpc.StatusQueued {
		t.Errorf("a message that cannot be marked on disk is %s", status)
	}
	disk.free()
	agent.WantPrompts("hold gate", "accepted")
}

// The store still says "sending" of a message that has gone in. Once the holder has had another,
// it no longer knows the first, and a new daemon would take that for one that never arrived.
func TestAFateThatAFullDiskKeptFromTheStoreIsNotForgotten(t *testing.T) {
	if !namespaced(t) {
		return
	}
	s, agent, disk := onSmallDisk(t)
	thaw := s.Freeze(holderOf(t, agent))
	first := agent.Send("first")
	disk.fill()
	thaw()
	if got := first.AwaitReply(); got.Turn != rpc.TurnCompleted || got.Reply != "You said: first" {
		t.Errorf("the sender was told %+v", got)
	}
	disk.free()
	agent.Send("second").AwaitReply()
	s.KillDaemon()
	agent.WantPrompts("first", "second")
}

func TestNoCommandReportsWhatAFullDiskKeptFromTheStore(t *testing.T) {
	if !namespaced(t) {
		return
	}
	s, agent, disk := onSmallDisk(t)
	agent.Send("hold gate").AwaitDelivered()
	queued := agent.Send("queued")
	agent.Do(rpc.MethodAgentInterrupt)
	queued.AwaitHeld(rpc.HoldPaused)
	disk.fill()
	if err := s.Call(rpc.MethodAgentMarkSeen, rpc.AgentParams{Agent: agent.ID}, nil); err == nil {
		t.Error("markSeen succeeded")
	}
	for _, args := range [][]string{{"continue", agent.Name}, {"rename", agent.Name, "other"}, {"rm", agent.Name}} {
		if out := s.Try(args...); out.Code != 1 || !strings.Contains(out.Stderr, "full") {
			t.Errorf("%s: %+v", args, out)
		}
	}
	queued.AwaitHeld(rpc.HoldPaused)
	disk.free()
	s.Run("rm", agent.Name)
	s.KillDaemon()
	if out := s.Try("get", agent.Name); out.Code != 4 || queued.Get().Status != rpc.StatusCancelled {
		t.Errorf("after the removal: %+v, and the message is %s", out, queued.Get().Status)
	}
}
