package testrig

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"syscall"

	"agentd/internal/system/home"
	"agentd/internal/system/proc"
	"agentd/internal/system/sock"
	"agentd/rpc"
)

func (s *Sandbox) status() (status rpc.DaemonStatus, runs bool) {
	out := s.Try("--json", "daemon", "status")
	runs = out.Code == 0 && json.Unmarshal([]byte(out.Stdout), &status) == nil && status.PID != 0
	return status, runs
}

// ensureDaemon has agentd start its own daemon, which then has the sandbox's environment.
func (s *Sandbox) ensureDaemon() (rpc.DaemonStatus, error) {
	out := s.Try("list")
	status, runs := s.status()
	if !runs {
		return status, fmt.Errorf("the daemon did not start: %s", out.Stderr)
	}
	return status, nil
}

// Daemon starts the daemon if need be, and describes it.
func (s *Sandbox) Daemon() rpc.DaemonStatus {
	s.t.Helper()
	status, err := s.ensureDaemon()
	s.must(err)
	return status
}

// KillDaemon sends the daemon SIGKILL and waits for its end. The next call or command starts a new one.
func (s *Sandbox) KillDaemon() {
	s.t.Helper()
	daemon := s.Daemon()
	s.Signal(daemon.PID, syscall.SIGKILL)
	s.Eventually("the daemon to die", func() bool {
		// Its socket lives until its last thread has gone, which may be after it reads as dead.
		socket, err := sock.Dial(daemon.Socket)
		if err != nil {
			return !Alive(daemon.PID)
		}
		defer func() { _ = socket.Close() }()
		peer := sock.PeerPID(socket)
		return peer != 0 && peer != daemon.PID
	})
	s.hangUp()
}

// RestartDaemon restarts the daemon as a person would.
func (s *Sandbox) RestartDaemon() {
	s.t.Helper()
	s.Run("daemon", "restart")
	s.hangUp()
}

// Alive reports whether a process runs.
func Alive(pid int) bool {
	info, err := proc.Stat(pid)
	return err == nil && !info.Zombie
}

func (s *Sandbox) dial(notified rpc.Handler) (*rpc.Conn, error) {
	status, err := s.ensureDaemon()
	if err != nil {
		return nil, err
	}
	socket, err := sock.Dial(status.Socket)
	if err != nil {
		return nil, err
	}
	return rpc.NewClient(socket, notified), nil
}

// Connect returns a client of the test's own. notified gets its notifications, and may be nil.
func (s *Sandbox) Connect(notified rpc.Handler) *rpc.Conn {
	s.t.Helper()
	conn, err := s.dial(notified)
	s.must(err)
	s.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// Call makes a request on the sandbox's own connection, which follows the daemon through restarts.
func (s *Sandbox) Call(method string, params, result any) error {
	conn, err := s.connection()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	return conn.Call(ctx, method, params, result)
}

// MustCall is a Call that must succeed.
func (s *Sandbox) MustCall(method string, params, result any) {
	s.t.Helper()
	if err := s.Call(method, params, result); err != nil {
		s.Fatalf("%s %.300s: %v", method, fmt.Sprintf("%+v", params), err)
	}
}

func (s *Sandbox) connection() (_ *rpc.Conn, err error) {
	s.daemon.mu.Lock()
	defer s.daemon.mu.Unlock()
	if s.daemon.conn != nil {
		select {
		case <-s.daemon.conn.Done():
		default:
			return s.daemon.conn, nil
		}
	}
	s.daemon.conn, err = s.dial(nil)
	return s.daemon.conn, err
}

func (s *Sandbox) hangUp() {
	s.daemon.mu.Lock()
	defer s.daemon.mu.Unlock()
	if s.daemon.conn != nil {
		_ = s.daemon.conn.Close()
		s.daemon.conn = nil
	}
}

var crash = regexp.MustCompile(`(?m)^(panic|fatal error): `)

func (s *Sandbox) close() {
	s.hangUp()
	if len(s.Processes()) > 0 {
		s.removeAgents()
		s.hangUp()
		s.Try("daemon", "stop")
	}
	if !within(s.grace, func() bool { return len(s.Processes()) == 0 }) {
		for _, pid := range s.Processes() {
			args, _ := proc.Args(pid)
			s.t.Errorf("process %d was left running: %.100q", pid, args)
			_ = s.TrySignal(pid, syscall.SIGKILL)
		}
	}
	// The next command replaces a daemon that has crashed, so nothing else would show it.
	if log, _ := os.ReadFile(home.In(s.AgentdHome).Log); crash.Match(log) {
		s.t.Errorf("a daemon crashed:\n%.4000s", log[crash.FindIndex(log)[0]:])
	}
	s.Model.Close()
	if err := os.RemoveAll(s.Root); err != nil {
		s.t.Errorf("removing the sandbox: %v", err)
	}
}

func (s *Sandbox) removeAgents() {
	var list rpc.AgentList
	if err := s.Call(rpc.MethodAgentList, rpc.ListParams{Filter: "all", Local: true}, &list); err != nil {
		s.t.Errorf("listing the agents to remove: %v", err)
	}
	var removals sync.WaitGroup
	for _, agent := range list.Agents {
		if !agent.Managed {
			continue
		}
		removals.Go(func() {
			if err := s.Call(rpc.MethodAgentRemove, rpc.RemoveParams{Agent: agent.ID}, &rpc.Agent{}); err != nil {
				s.t.Errorf("removing %s: %v", agent.Name, err)
			}
		})
	}
	removals.Wait()
}

// Processes returns the sandbox's live processes: those whose program or directory lies in Root.
func (s *Sandbox) Processes() []int {
	var pids []int
	for _, info := range proc.All() {
		if info.Zombie || info.PID == os.Getpid() {
			continue
		}
		args, _ := proc.Args(info.PID)
		cwd, _ := proc.Cwd(info.PID)
		if len(args) > 0 && strings.HasPrefix(args[0], s.Root+"/") || strings.HasPrefix(cwd+"/", s.Root+"/") {
			pids = append(pids, info.PID)
		}
	}
	return pids
}
