package mcp

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentd/rpc"
)

func (c *toolCall) startAgent(args startArgs) (string, error) {
	if strings.TrimSpace(args.Prompt) == "" {
		return "", errors.New("the prompt is empty; say what the agent is to do")
	}
	params := rpc.StartParams{Kind: args.Kind, Name: args.Name, Prompt: args.Prompt}
	if args.Worktree != "" {
		params.Worktree = &rpc.Worktree{Branch: args.Worktree}
	}
	c.doing("starting " + clip(args.Kind, maxLineBytes))
	return c.sendOnce(args, func() (first rpc.Message, earlier bool, err error) {
		tried := false
		err = c.withDaemon(c.life, func(d daemon) (err error) {
			if params.Name != "" {
				// This server may not be the one that was first asked.
				if first, earlier = d.firstMessage(params.Name, args.Prompt); earlier {
					return nil
				}
			}
			if tried {
				return errors.New("agentd restarted during the start; see in list_agents whether the agent runs before you start it again")
			}
			tried = true
			started, err := ask[rpc.Agent](d, rpc.MethodAgentStart, params)
			if err != nil {
				return err
			}
			params.Name = started.ID
			sent, err := d.myMessages(started.ID)
			if err == nil && len(sent) > 0 {
				first = sent[0]
			}
			return err
		})
		return first, earlier, err
	})
}

func (c *toolCall) sendMessage(args sendArgs) (string, error) {
	to, err := askOnce[rpc.Agent](c, rpc.MethodAgentGet, rpc.AgentParams{Agent: args.Agent})
	if err != nil {
		return "", err
	}
	args.Agent = to.ID
	params := rpc.SendParams{Agent: to.ID, Text: args.Text, Key: rand.Text()}
	return c.sendOnce(args, func() (sent rpc.Message, earlier bool, err error) {
		err = c.withDaemon(c.life, func(d daemon) error {
			mine, err := d.myMessages(to.ID)
			if err != nil {
				return err
			}
			if i := slices.IndexFunc(mine, func(m rpc.Message) bool { return m.Open() && d.says(m, args.Text) }); i >= 0 {
				sent, earlier = mine[i], mine[i].Key != params.Key
				return nil
			}
			sent, err = ask[rpc.Message](d, rpc.MethodAgentSend, params)
			return err
		})
		return sent, earlier, err
	})
}

// sendOnce sends a message, unless this call repeats another, and waits for its reply.
func (c *toolCall) sendOnce(args any, send func() (rpc.Message, bool, error)) (string, error) {
	s, joined := c.repeats.once(args, send)
	select {
	case <-s.done:
	case <-c.Done():
		return "agentd is still at it, as when a worktree's set-up runs. Make this same call again to go on waiting; nothing will be done twice.", nil
	}
	if s.err != nil {
		c.repeats.forget(func(other *sending) bool { return other == s })
		return "", s.err
	}
	text, err := c.awaitReply(s.message)
	if err == nil && (joined || s.earlier) {
		text = "This call repeats an earlier one, so nothing was sent again.\n" + text
	}
	return text, err
}

// myMessages returns the caller's messages to an agent, oldest first.
func (d daemon) myMessages(agent string) ([]rpc.Message, error) {
	list, err := ask[rpc.MessageList](d, rpc.MethodMessageList, rpc.MessageListParams{Agent: agent})
	return slices.DeleteFunc(list.Messages, func(m rpc.Message) bool { return m.From != d.me.ID }), err
}

// firstMessage finds the prompt with which the caller started an agent, if it is that text.
func (d daemon) firstMessage(name, text string) (rpc.Message, bool) {
	helper, err := ask[rpc.Agent](d, rpc.MethodAgentGet, rpc.AgentParams{Agent: name})
	if err != nil || helper.HelperOf != d.me.ID {
		return rpc.Message{}, false
	}
	mine, _ := d.myMessages(helper.ID)
	if len(mine) == 0 || !d.says(mine[0], text) {
		return rpc.Message{}, false
	}
	return mine[0], true
}

// says reports whether a message was sent with that text.
func (d daemon) says(m rpc.Message, text string) bool {
	if m.Truncated {
		m, _ = ask[rpc.Message](d, rpc.MethodMessageGet, rpc.MessageParams{ID: m.ID})
	}
	return strings.HasPrefix(m.Text, text+rpc.SignatureStart)
}

func (c *toolCall) stopAgent(args agentArgs) (string, error) {
	var stopped rpc.Agent
	err := c.withDaemon(c, func(d daemon) error {
		worker, err := d.worker(args.Agent)
		if err == nil {
			stopped, err = ask[rpc.Agent](d, rpc.MethodAgentStop, rpc.StopParams{Agent: worker.ID, Helpers: true})
		}
		return err
	})
	if err != nil {
		return "", err
	}
	c.repeats.forget(func(s *sending) bool { return s.message.Agent == stopped.ID })
	return fmt.Sprintf("%s has stopped. Its files stay in %s.", stopped.Name, stopped.Cwd), nil
}
