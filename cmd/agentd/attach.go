package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentd/holder"
	"agentd/internal/client/display"
	"agentd/internal/config"
	"agentd/internal/system/home"
	"agentd/internal/system/sock"
	"agentd/internal/terminal/attach"
	"agentd/internal/terminal/keys"
	"agentd/rpc"
)

func attachCommand() *cobra.Command {
	var stdio bool
	command := &cobra.Command{
		Use:   "attach NAME",
		Short: "Use an agent's terminal as if you had started it here",
		Long: `Use an agent's terminal as if you had started it here.

Ctrl+\ detaches and leaves the agent running; detach_key in the config picks another key.
Several terminals can attach at once. The agent takes the size of the one last typed in.`,
		Example: "  agentd attach api",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			if stdio {
				return relayTerminal(cmd, args[0])
			}
			return attachTo(cmd, args[0])
		},
	}
	command.Flags().BoolVar(&stdio, "stdio", false, "relay the terminal's stream for agentd on another machine")
	_ = command.Flags().MarkHidden("stdio")
	return command
}

// attachTo joins this terminal to an agent's, until the person detaches or the agent exits.
func attachTo(cmd *cobra.Command, nameOrID string) error {
	agent, terminal, err := findTerminal(cmd, nameOrID)
	if err != nil {
		return err
	}
	if os.Getenv(holder.EnvAgent) == agent.ID {
		return rpc.Errorf(rpc.CodeRefused, "self", "this is %s's own terminal, which cannot show itself; attach from another one", agent.Name)
	}
	if err := needTerminal(); err != nil {
		return err
	}
	keyName, key, err := detachKey()
	if err != nil {
		return err
	}
	markSeen(cmd, agent)
	defer markSeen(cmd, agent)
	ctx, stop := untilSignal(cmd)
	defer stop()
	conn, err := dialTerminal(agent, terminal)
	if err != nil {
		return err
	}
	outcome, err := attach.Attach(ctx, conn, attach.Options{In: os.Stdin, Out: os.Stdout, DetachKey: key})
	switch {
	case err != nil:
		return err
	case outcome.Exited:
		remark(cmd, "[%s %s]", agent.Name, howItEnded(cmd, agent, outcome.ExitCode))
	case ctx.Err() == nil:
		remark(cmd, "[detached from %s with %s]", agent.Name, keyName)
	}
	return nil
}

// howItEnded asks the daemon, since an exit code does not tell a stop from a kill.
func howItEnded(cmd *cobra.Command, agent rpc.Agent, code int) string {
	const knownWithinMs = 2000
	ended, _ := callDaemon[rpc.Agent](cmd, rpc.MethodAgentWait, rpc.WaitParams{Agent: agent.ID, For: "exited", TimeoutMs: knownWithinMs})
	if ended.Ending == rpc.EndingStopped || ended.Ending == rpc.EndingKilled {
		return "was " + display.Ending(&ended)
	}
	return fmt.Sprint("exited with code ", code)
}

// needTerminal fails unless there is a terminal to attach.
func needTerminal() error {
	if asJSON {
		return usageError("a terminal cannot be shown as JSON; use 'agentd peek --json'")
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
		return usageError("attaching needs a terminal on stdin and stdout; a script can use 'agentd peek' and 'agentd keys'")
	}
	return nil
}

func detachKey() (name string, key byte, err error) {
	paths, err := home.Find()
	if err != nil {
		return "", 0, err
	}
	settings, err := config.Load(paths.Config)
	if err != nil {
		return "", 0, err
	}
	sent, err := keys.Parse(settings.DetachKey, false)
	if err != nil {
		return "", 0, err
	}
	return settings.DetachKey, sent[0], nil
}

// markSeen may fail unnoticed: the terminal needs no daemon, and one that was stopped stays so.
func markSeen(cmd *cobra.Command, agent rpc.Agent) {
	if conn, err := connectRunning(); err == nil {
		_ = conn.Call(cmd.Context(), rpc.MethodAgentMarkSeen, rpc.AgentParams{Agent: agent.ID}, &agent)
		_ = conn.Close()
	}
}

// relayTerminal is the far end of an attach from another machine.
func relayTerminal(cmd *cobra.Command, nameOrID string) error {
	_, conn, err := openTerminal(cmd, nameOrID)
	if err != nil {
		return err
	}
	return relay(conn)
}

// untilSignal returns a context that ends at any signal that would end the process.
func untilSignal(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
}

func findTerminal(cmd *cobra.Command, nameOrID string) (agent rpc.Agent, terminal rpc.Terminal, err error) {
	conn, err := connect(cmd)
	if err != nil {
		return agent, terminal, err
	}
	defer func() { _ = conn.Close() }()
	if err = conn.Call(cmd.Context(), rpc.MethodAgentGet, rpc.AgentParams{Agent: nameOrID}, &agent); err == nil {
		err = conn.Call(cmd.Context(), rpc.MethodAgentTerminal, rpc.AgentParams{Agent: agent.ID}, &terminal)
	}
	return agent, terminal, err
}

func dialTerminal(agent rpc.Agent, terminal rpc.Terminal) (net.Conn, error) {
	if len(terminal.Command) > 0 {
		// It ends when its stdin does, which is when this process ends.
		remote := exec.Command(terminal.Command[0], terminal.Command[1:]...)
		remote.Stderr = os.Stderr
		conn, err := sock.Start(remote)
		if err != nil {
			return nil, err
		}
		return sock.PastGreeting(conn, attach.FirstBytes), nil
	}
	conn, err := sock.Dial(terminal.Socket)
	if err != nil && agent.Process == rpc.ProcessExited {
		return nil, rpc.Errorf(rpc.CodeRefused, "exited", "%s has exited, and its screen is gone; 'agentd resume' starts it again", agent.Name)
	}
	if err != nil {
		return nil, fmt.Errorf("reaching %s's terminal: %w", agent.Name, err)
	}
	return conn, nil
}

// openTerminal connects to an agent's holder.
func openTerminal(cmd *cobra.Command, nameOrID string) (rpc.Agent, net.Conn, error) {
	agent, terminal, err := findTerminal(cmd, nameOrID)
	if err != nil {
		return agent, nil, err
	}
	conn, err := dialTerminal(agent, terminal)
	return agent, conn, err
}
