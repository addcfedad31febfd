package client

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"agentd/internal/system/home"
	"agentd/internal/system/sock"
	"agentd/rpc"
)

// failVariable makes the stand-in daemon fail with that text.
const failVariable = "TEST_DAEMON_FAILS"

// TestMain lets the test binary stand in for `agentd serve`.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "serve" {
		fmt.Fprintln(os.Stderr, "agentd:", serve())
		os.Exit(1)
	}
	m.Run()
}

func serve() error {
	fmt.Fprintln(os.Stderr, "launched")
	if text := os.Getenv(failVariable); text != "" {
		return fmt.Errorf("%s", text)
	}
	paths, err := home.Find()
	if err != nil {
		return err
	}
	lock, err := syscall.Open(paths.Lock, syscall.O_CREAT|syscall.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	if syscall.Flock(lock, syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		os.Exit(exitAlreadyRunning)
	}
	listener, err := sock.Listen(paths.Socket)
	for err == nil {
		conn, err := listener.Accept()
		if err != nil {
			return err
		}
		rpc.Serve(conn, answer)
	}
	return err
}

// answer has one agent that stays as it is, and one that is new with each daemon.
func answer(_ context.Context, req *rpc.Request) (any, error) {
	switch req.Method {
	case rpc.MethodDaemonStop:
		os.Exit(0)
	case rpc.MethodAgentSubscribe:
		id := fmt.Sprint(os.Getpid())
		req.AfterReply(func() {
			req.Conn.Notify(rpc.MethodAgentDidChange, rpc.AgentChange{Agent: rpc.Agent{ID: id, Name: "changed"}})
		})
		return rpc.Subscription{Agents: []rpc.Agent{{ID: "0", Name: "same"}, {ID: id, Name: "new"}}}, nil
	}
	return rpc.DaemonStatus{PID: os.Getpid()}, nil
}

// newHome is too long for a socket's address.
func newHome(t *testing.T) home.Paths {
	paths := home.In(filepath.Join(t.TempDir(), strings.Repeat("h", 120)))
	if err := paths.Make(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _, err := Stop(context.Background(), paths); err != nil {
			t.Error(err)
		}
	})
	return paths
}

func daemonPID(t *testing.T, paths home.Paths) int {
	var status rpc.DaemonStatus
	err := Persist(t.Context(), paths, func(conn *rpc.Conn) error {
		return conn.Call(t.Context(), rpc.MethodDaemonStatus, nil, &status)
	})
	if err != nil {
		t.Error(err)
	}
	return status.PID
}

func launches(paths home.Paths) int {
	log, _ := os.ReadFile(paths.Log)
	return strings.Count(string(log), "launched")
}
