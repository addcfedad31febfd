package daemon

import (
	"errors"

	"agentd/holder"
	"agentd/rpc"
)

// viaHolder has an agent's holder do something, and returns the agent's state after it.
func (d *daemon) viaHolder(nameOrID string, do func(*holder.Client) (holder.Report, error)) (rpc.Agent, error) {
	return d.change(nameOrID, func(a *agent) error {
		if a.report.Process == rpc.ProcessExited {
			return a.checkRunning()
		}
		to, client := a.link, a.client()
		if client == nil {
			return errHolderGone
		}
		d.mu.Unlock()
		report, err := do(client)
		d.mu.Lock()
		d.takeReport(a, to, report)
		if errors.Is(err, rpc.ErrClosed) {
			return errHolderGone
		}
		return err
	})
}

func (d *daemon) keys(c *call, params rpc.KeysParams) (rpc.Agent, error) {
	if params.Text == "" && len(params.Keys) == 0 {
		return rpc.Agent{}, rpc.Errorf(rpc.CodeInvalidParams, "noKeys", "give a text or at least one key, such as Enter")
	}
	if err := checkSize(params.Text); err != nil {
		return rpc.Agent{}, err
	}
	return d.viaHolder(params.Agent, func(client *holder.Client) (holder.Report, error) { return client.Keys(c, params) })
}

func (d *daemon) insert(c *call, params rpc.InsertParams) (rpc.Agent, error) {
	if err := checkText(params.Text); err != nil {
		return rpc.Agent{}, err
	}
	return d.viaHolder(params.Agent, func(client *holder.Client) (holder.Report, error) { return client.Insert(c, params) })
}

func (d *daemon) interrupt(c *call, params rpc.AgentParams) (rpc.Agent, error) {
	c.Detach()
	a, err := d.lockManaged(params.Agent)
	if err != nil {
		return rpc.Agent{}, err
	}
	err = d.await(c, a.ID, proofWithin, func() bool { return !a.turn.tooYoung })
	d.mu.Unlock()
	if errors.Is(err, errTimedOut) {
		return rpc.Agent{}, rpc.Errorf(rpc.CodeFailed, "noEffect", "the screen of %s shows no turn to interrupt, so no key was pressed; attach to look", params.Agent)
	} else if err != nil {
		return rpc.Agent{}, err
	}
	return d.viaHolder(params.Agent, func(client *holder.Client) (holder.Report, error) { return client.Interrupt(c) })
}

func (d *daemon) answer(c *call, params rpc.AnswerParams) (result rpc.AnswerResult, err error) {
	if params.Question == "" {
		return result, rpc.Errorf(rpc.CodeInvalidParams, "noQuestionGiven", "give the id of the question that you saw as the param question")
	}
	if err := checkSize(params.Text); err != nil {
		return result, err
	}
	c.Detach()
	// A question may follow a turn's end. It is that turn which has been seen, not one that the answer ends.
	if _, err := d.change(params.Agent, func(a *agent) error {
		a.State.Unseen = a.State.Unseen && (a.shown.Question == nil || a.shown.Question.ID != params.Question)
		return nil
	}); err != nil {
		return result, err
	}
	after, err := d.viaHolder(params.Agent, func(client *holder.Client) (_ holder.Report, err error) {
		result, err = client.Answer(c, params)
		return holder.Report{}, err
	})
	if result.Next != nil && after.Question != nil && after.Question.ID == result.Next.ID {
		// Only the daemon's copy has the diff.
		result.Next = after.Question
	}
	return result, err
}

func (d *daemon) terminal(_ *call, params rpc.AgentParams) (rpc.Terminal, error) {
	a, err := d.lockManaged(params.Agent)
	if err != nil {
		return rpc.Terminal{}, err
	}
	defer d.mu.Unlock()
	if a.link == nil {
		return rpc.Terminal{}, a.checkRunning()
	}
	return rpc.Terminal{Socket: d.files(a.ID).Terminal()}, nil
}
