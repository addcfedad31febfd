package mcp

import (
	"context"
	"errors"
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
		if agent, err = d.worker(args.Agent); err != nil {
			return err
		}
		mine, err := d.myMessages(agent.ID)
		if len(mine) > 0 && !goesOnAfter(&agent, mine[len(mine)-1]) {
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

// worker returns the agent that has the work of the one named, which a handoff may have given to another.
func (d daemon) worker(name string) (rpc.Agent, error) {
	agent, err := ask[rpc.Agent](d, rpc.MethodAgentGet, rpc.AgentParams{Agent: name})
	if err == nil && agent.HandedTo != "" {
		if heir, err := d.worker(agent.HandedTo); err == nil {
			return heir, nil
		}
	}
	return agent, err
}

// goesOnAfter reports whether a message's failure is not the agent's last word, as after a limit.
func goesOnAfter(a *rpc.Agent, m rpc.Message) bool {
	return m.Turn == rpc.TurnError && (a.TurnNumber > m.TurnNumber || !a.ContinuesAt.IsZero())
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
		return d.outcome(ended.Agent, reply)
	})
	// After a ring's refusal the message is still on its way.
	if over && c.client.Err() == nil && (err == nil || rpc.AsError(err).Reason != "ring") {
		c.repeats.forget(func(s *sending) bool { return s.message.ID == m.ID })
	}
	return text, err
}

// awaitIdle waits until an agent has nothing left to do, also after a limit's reset.
func (c *toolCall) awaitIdle(id string) (string, error) {
	text, _, err := c.await(id, "", func(d daemon) (string, error) {
		agent, err := ask[rpc.Agent](d, rpc.MethodAgentWait, rpc.WaitParams{Agent: id, For: "idle"})
		for err == nil && !agent.ContinuesAt.IsZero() {
			if _, err = ask[rpc.Agent](d, rpc.MethodAgentWait, rpc.WaitParams{Agent: id, For: "working"}); err == nil {
				agent, err = ask[rpc.Agent](d, rpc.MethodAgentWait, rpc.WaitParams{Agent: id, For: "idle"})
			}
		}
		if err != nil {
			return "", err
		}
		reply, err := ask[rpc.Reply](d, rpc.MethodAgentReply, rpc.TurnParams{Agent: id})
		if err != nil && rpc.AsError(err).Code != rpc.CodeNotFound {
			return "", err
		}
		if !agent.Turn.Ended() {
			return agent.Name + " is idle, and has no reply.", nil
		}
		reply.Turn, reply.TurnNumber = agent.Turn, agent.TurnNumber
		return d.outcome(id, reply)
	})
	return text, err
}

// await gives what wait comes to. If the agent asks something new first, or time is up, it says how to go on, and over is false.
func (c *toolCall) await(id, handle string, wait func(daemon) (string, error)) (text string, over bool, err error) {
	ctx, cancel := context.WithCancel(c)
	last, seen := rpc.Agent{Name: id}, map[string]rpc.Agent{}
	var watching sync.WaitGroup
	watching.Go(func() {
		// The wait itself reports any fault.
		_ = client.Watch(ctx, c.paths, rpc.SubscribeParams{Local: true}, client.Watcher{OnAgent: func(agent rpc.Agent) {
			if seen[agent.ID] = agent; seen[id].ID == "" || ctx.Err() != nil {
				return
			}
			// A queued message goes along with a handoff.
			for last = seen[id]; seen[last.HandedTo].ID != ""; {
				last = seen[last.HandedTo]
			}
			c.doing(display.Style{}.Summary(&last))
			if told, _ := c.told.Load(last.ID); questionOf(&last) != "" && told != questionOf(&last) {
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
		c.told.Store(last.ID, questionOf(&last))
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
