package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"agentd/internal/client"
	"agentd/internal/system/proc"
	"agentd/rpc"
)

// clear ends the agent, its holder and the daemon, and waits until they have gone.
func (s *stage) clear() error {
	if _, err := os.Stat(s.paths.Run); err != nil {
		return nil
	}
	// This brings the daemon back if it has died, since only it can end the agent.
	if err := s.execute(io.Discard, "agentd", "list"); err != nil {
		return err
	}
	conn, err := client.ConnectRunning(s.paths, nil)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var daemon rpc.DaemonStatus
	var agent rpc.Agent
	err = conn.Call(ctx, rpc.MethodDaemonStatus, struct{}{}, &daemon)
	if conn.Call(ctx, rpc.MethodAgentGet, rpc.AgentParams{Agent: name}, &agent) == nil {
		err = errors.Join(err, endWith(holderOf(agent), func() error { return s.execute(io.Discard, "agentd", "rm", name) }))
	} else if s.holder != 0 {
		// The landing has removed the agent, and its holder may still be on its way out.
		err = errors.Join(err, endWith(s.holder, func() error { return nil }))
	}
	return errors.Join(err, endWith(daemon.PID, func() error { return s.execute(io.Discard, "agentd", "daemon", "stop") }))
}

func holderOf(agent rpc.Agent) (pid int) {
	process, _ := proc.Stat(agent.PID)
	return process.Parent
}

// endWith runs a command that ends a process, and waits for that end.
func endWith(pid int, command func() error) error {
	gone := make(chan struct{})
	stop, notRunning := proc.OnExit(pid, func() { close(gone) })
	if notRunning != nil {
		return command()
	}
	defer stop()
	if err := command(); err != nil {
		return err
	}
	select {
	case <-gone:
		return nil
	case <-time.After(patience):
		return fmt.Errorf("process %d did not end", pid)
	}
}
