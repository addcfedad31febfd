package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"agentd/internal/client"
	"agentd/internal/client/display"
	"agentd/rpc"
)

func (c *toolCall) waitForAgent(args waitArgs) (string, error) {
	if args == (waitArgs{}) {
		return "", errors.New("give the agent's name, or the handle from an earlier result")
	}
	var awaited rpc.Message
	var agent rpc.Agent
	err := c.withDaemon(c, func(d daemon) (err error) {
		if args.Handle != "" {
			awaited, err = ask[rpc.Message](d, rpc.MethodMessageGet, rpc.MessageParams{ID: args.Handle})
			return err
		}
		if agent, err = ask[rpc.Agent](d, rpc.MethodAgentGet, rpc.AgentParams{Agent: args.Agent}); err != nil {
			return err
		}
		mine, err := d.myMessages(agent.ID)
		if len(mine) > 0 {
			awaited = mine[len(mine)-1]
		}
		return err
	})
	switch {
	case err != nil:
		return "", err
	case awaited.ID != "":
		return c.awaitReply(awaited)
	}
	return c.awaitIdle(agent.ID)
}

// awaitReply waits for the end of a message's turn.
func (c *toolCall) awaitReply(m rpc.Message) (string, error) {
	text, over, err := c.await(m.Agent, m.ID, func(d daemon) (string, error) {
		ended, err := ask[rpc.Message](d, rpc.MethodMessageWait, rpc.MessageWaitParams{ID: m.ID, For: "reply"})
		if err != nil {
			return "", err
		}
		if ended.Status != rpc.StatusDelivered {
			return "", notDelivered(ended)
		}
		reply := rpc.Reply{Text: ended.Reply, Turn: ended.Turn, TurnNumber: ended.TurnNumber}
		if ended.Turn == rpc.TurnError && ended.TurnNumber > 0 {
			failed, _ := ask[rpc.Reply](d, rpc.MethodAgentReply, rpc.TurnParams{Agent: ended.Agent, Turn: ended.TurnNumber})
			reply.Failure = failed.Failure
		}
		return d.outcome(ended.Agent, reply)
	})
	// After a ring's refusal the message is still on its way.
	if over && c.client.Err() == nil && (err == nil || rpc.AsError(err).Reason != "ring") {
		c.repeats.forget(func(s *sending) bool { return s.message.ID == m.ID })
	}
	return text, err
}

// awaitIdle waits for an agent to which the caller has sent nothing.
func (c *toolCall) awaitIdle(id string) (string, error) {
	text, _, err := c.await(id, "", func(d daemon) (string, error) {
		agent, err := ask[rpc.Agent](d, rpc.MethodAgentWait, rpc.WaitParams{Agent: id, For: "idle"})
		if err != nil {
			return "", err
		}
		reply, err := ask[rpc.Reply](d, rpc.MethodAgentReply, rpc.TurnParams{Agent: id})
		if err != nil && rpc.AsError(err).Code == rpc.CodeNotFound {
			return agent.Name + " is idle, and has no reply.", nil
		} else if err != nil {
			return "", err
		}
		reply.TurnNumber = agent.TurnNumber
		return d.outcome(id, reply)
	})
	return text, err
}

// await gives what wait comes to. If the agent asks something new first, or time is up, it says how to go on, and over is false.
func (c *toolCall) await(id, handle string, wait func(daemon) (string, error)) (text string, over bool, err error) {
	ctx, cancel := context.WithCancel(c)
	last := rpc.Agent{Name: id}
	var watching sync.WaitGroup
	watching.Go(func() {
		// The wait itself reports any fault.
		_ = client.Watch(ctx, c.paths, rpc.SubscribeParams{Local: true}, client.Watcher{OnAgent: func(agent rpc.Agent) {
			if agent.ID != id || ctx.Err() != nil {
				return
			}
			last = agent
			c.doing(display.Style{}.Summary(&agent))
			if told, _ := c.told.Load(id); questionOf(&agent) != "" && told != questionOf(&agent) {
				cancel()
			}
		}})
	})
	err = c.withDaemon(ctx, func(d daemon) (err error) {
		text, err = wait(d)
		return err
	})
	over = err == nil || ctx.Err() == nil
	cancel()
	watching.Wait()
	if over {
		return text, true, err
	}
	if c.client.Err() == nil {
		c.told.Store(id, questionOf(&last))
	}
	return stillWaiting(&last, handle), false, nil
}

// questionOf tells one asking from another. It is empty while the agent asks nothing.
func questionOf(a *rpc.Agent) string {
	switch {
	case a.Question != nil:
		return a.Question.ID
	case a.Unreadable:
		return a.StateSince.String()
	}
	return ""
}

func stillWaiting(a *rpc.Agent, handle string) string {
	var why string
	switch q := a.Question; {
	case q != nil:
		why = fmt.Sprintf("%s asks the person: %s\nOnly the person can answer, and agentd has told them.",
			a.Name, clip(display.Line(q.Text+" "+q.Detail), maxLineBytes))
	case a.Unreadable:
		why = a.Name + " asks the person something. Only the person can answer, and agentd has told them."
	case a.Stuck != "" || a.Paused:
		why = fmt.Sprintf("%s takes no message until the person sees to it (%s).", a.Name, cmp.Or(a.Stuck, rpc.HoldPaused))
	default:
		why = fmt.Sprintf("%s has not replied yet; its state is %s.", a.Name, a.Word())
	}
	arguments := fmt.Sprintf(`"agent": %q`, a.Name)
	if handle != "" {
		arguments += fmt.Sprintf(`, "handle": %q`, handle)
	}
	return why + "\nTo go on waiting, call wait_for_agent with {" + arguments + "}. You may do other work first."
}

func notDelivered(m rpc.Message) error {
	if m.Status == rpc.StatusUnconfirmed {
		return fmt.Errorf("the message may or may not have gone in (%s); look with read_log before you send it again", m.Reason)
	}
	return fmt.Errorf("the message did not go in; it is %s: %s", m.Status, cmp.Or(m.Reason, "the person withdrew it"))
}

// outcome words the end of a turn. A turn that went wrong is an error, so that its last words are not taken for an answer.
func (d daemon) outcome(id string, reply rpc.Reply) (string, error) {
	agent, err := ask[rpc.Agent](d, rpc.MethodAgentGet, rpc.AgentParams{Agent: id})
	if err != nil {
		return "", err
	}
	said := clip(reply.Text, maxResultBytes)
	if len(said) < len(reply.Text) {
		said += fmt.Sprintf("\n[Cut short. read_log with turn %d has the rest.]", reply.TurnNumber)
	}
	switch reply.Turn {
	case rpc.TurnInterrupted:
		return "", fmt.Errorf("the turn of %s was interrupted, or the person refused what it asked; do not try another way before you have asked them. Its last words: %s",
			agent.Name, cmp.Or(said, "none"))
	case rpc.TurnError:
		failure := cmp.Or(reply.Failure, &rpc.Failure{Kind: rpc.FailureOther})
		why := cmp.Or(failure.Text, said, "it gave no reason")
		if failure.IsLimit() {
			why += "\nThe person's settings may let it go on later, or hand its work to another agent; see list_agents before you start the task again."
		}
		return "", fmt.Errorf("the turn of %s failed (%s): %s", agent.Name, failure.Kind, why)
	}
	if agent.HelperOf == d.me.ID && agent.TurnNumber == reply.TurnNumber {
		// The reply is the starter's to read, so the helper does not need the person.
		_, _ = ask[rpc.Agent](d, rpc.MethodAgentMarkSeen, rpc.AgentParams{Agent: id})
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s has ended turn %d, in %s.", agent.Name, reply.TurnNumber, agent.Cwd)
	if changes := display.Changes(agent.Changes); changes != "" {
		fmt.Fprintf(&text, " Its changes so far are %s; read_diff shows them.", changes)
	}
	text.WriteString(" Its reply:\n\n" + cmp.Or(said, "(none)"))
	return text.String(), nil
}
