package client

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"agentd/rpc"
)

func TestTwentyClientsStartOneDaemonOverAStaleSocket(t *testing.T) {
	paths := newHome(t)
	daemonPID(t, paths)
	if _, err := Stop(t.Context(), paths); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(paths.Socket); err != nil {
		t.Fatalf("no stale socket was left: %v", err)
	}
	if _, err := ConnectRunning(paths, nil); !errors.Is(err, ErrNotRunning) {
		t.Fatalf("ConnectRunning gave %v", err)
	}
	pids := make([]int, 20)
	var clients sync.WaitGroup
	for i := range pids {
		clients.Go(func() { pids[i] = daemonPID(t, paths) })
	}
	clients.Wait()
	if len(slices.Compact(pids)) != 1 || launches(paths) != 2 {
		t.Fatalf("the clients reached %v after %d launches", pids, launches(paths))
	}
}

func TestStartOutwaitsADaemonThatIsLeaving(t *testing.T) {
	paths := newHome(t)
	lock, err := os.Create(paths.Lock)
	if err != nil {
		t.Fatal(err)
	}
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		t.Fatal(err)
	}
	go func() {
		for tick := time.Tick(10 * time.Millisecond); launches(paths) < 2 && t.Context().Err() == nil; {
			<-tick
		}
		_ = lock.Close()
	}()
	daemonPID(t, paths)
}

func TestFailedStartSaysWhy(t *testing.T) {
	paths := newHome(t)
	for _, why := range []string{"config.toml:2: one\nconfig.toml:3: two", "another reason"} {
		t.Setenv(failVariable, why)
		if _, err := Dial(paths); err == nil || err.Error() != "the daemon did not start: "+why {
			t.Errorf("got %v", err)
		}
	}
}

func TestDaemonInheritsNoDescriptor(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reader.Close() }()
	inheritable, err := syscall.Dup(int(writer.Fd()))
	if err != nil {
		t.Fatal(err)
	}
	daemonPID(t, newHome(t))
	_ = errors.Join(writer.Close(), syscall.Close(inheritable), reader.SetDeadline(time.Now().Add(time.Minute)))
	if _, err := io.ReadAll(reader); err != nil {
		t.Fatalf("the daemon holds the pipe open: %v", err)
	}
}

func TestWatchReportsOnlyWhatDiffersAfterARestart(t *testing.T) {
	paths := newHome(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var seen []string
	err := Watch(ctx, paths, rpc.SubscribeParams{}, Watcher{
		OnRemove: func(agent rpc.Agent) { seen = append(seen, "removed "+agent.Name) },
		OnAgent: func(agent rpc.Agent) {
			switch seen = append(seen, agent.Name); len(seen) {
			case 3:
				if _, err := Stop(ctx, paths); err != nil {
					t.Error(err)
				}
			case 6:
				cancel()
			}
		},
	})
	if want := []string{"same", "new", "changed", "new", "removed changed", "changed"}; !slices.Equal(seen, want) {
		t.Fatalf("saw %q (%v), want %q", seen, err, want)
	}
}

func TestNoClientLaunchesADaemonWhileTheWayIsKept(t *testing.T) {
	paths := newHome(t)
	daemonPID(t, paths)
	way, err := MakeWay(t.Context(), paths)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := Connect(ctx, paths, nil); !errors.Is(err, context.DeadlineExceeded) || launches(paths) != 1 {
		t.Errorf("Connect gave %v after %d launches", err, launches(paths))
	}
	_ = way.Close()
	daemonPID(t, paths)
}
