package daemon

import (
	"context"
	"errors"
	"time"

	"agentd/holder"
	"agentd/internal/agent"
	"agentd/rpc"
)

// typedWithin is how long keys and inserted text wait for a holder that does not answer.
const typedWithin = 20 * time.Second

// typeInto has an agent's holder type something, and returns the agent's state after it.
func (d *daemon) typeInto(c *call, nameOrID string, do func(context.Context, *holder.Client) (holder.Report, error)) (rpc.Agent, error) {
	r, err := d.managed(nameOrID)
	if err != nil {
		return rpc.Agent{}, err
	}
	ctx, cancel := context.WithTimeout(c, typedWithin)
	defer cancel()
	if err = r.viaHolder(ctx, do); errors.Is(err, context.DeadlineExceeded) {
		err = rpc.Errorf(rpc.CodeTimeout, "timeout",
			"the holder of %s has not answered for %v; the text may still be typed if it wakes, so look before you repeat it", r.shown().Name, typedWithin)
	}
	return r.shown(), err
}

func (d *daemon) keys(c *call, params rpc.KeysParams) (rpc.Agent, error) {
	if params.Text == "" && len(params.Keys) == 0 {
		return rpc.Agent{}, rpc.Errorf(rpc.CodeInvalidParams, "noKeys", "give a text or at least one key, such as Enter")
	}
	if err := agent.CheckSize(params.Text); err != nil {
		return rpc.Agent{}, err
	}
	return d.typeInto(c, params.Agent, func(ctx context.Context, client *holder.Client) (holder.Report, error) {
		return client.Keys(ctx, params)
	})
}

func (d *daemon) insert(c *call, params rpc.InsertParams) (rpc.Agent, error) {
	if err := agent.CheckText(params.Text); err != nil {
		return rpc.Agent{}, err
	}
	return d.typeInto(c, params.Agent, func(ctx context.Context, client *holder.Client) (holder.Report, error) {
		return client.Insert(ctx, params)
	})
}

func (d *daemon) interrupt(c *call, params rpc.AgentParams) (rpc.Agent, error) {
	r, err := d.managed(params.Agent)
	if err != nil {
		return rpc.Agent{}, err
	}
	err = r.await(c, agent.ProofWithin, func() bool { return r.agent.CanInterrupt() })
	if errors.Is(err, errTimedOut) {
		err = rpc.Errorf(rpc.CodeFailed, "noEffect", "the screen of %s shows no turn to interrupt, so no key was pressed; attach to look", params.Agent)
	}
	if err == nil {
		err = r.viaHolder(c, func(ctx context.Context, client *holder.Client) (holder.Report, error) { return client.Interrupt(ctx) })
	}
	return r.shown(), err
}

func (d *daemon) answer(c *call, params rpc.AnswerParams) (result rpc.AnswerResult, err error) {
	if params.Question == "" {
		return result, rpc.Errorf(rpc.CodeInvalidParams, "noQuestionGiven", "give the id of the question that you saw as the param question")
	}
	if err := agent.CheckSize(params.Text); err != nil {
		return result, err
	}
	r, err := d.managed(params.Agent)
	if err != nil {
		return result, err
	}
	// A question may follow a turn's end. It is that turn which has been seen, not one that the answer ends.
	r.post(func() {
		if open := r.shown().Question; open != nil && open.ID == params.Question {
			r.step(agent.Seen{})
		}
	})
	err = r.viaHolder(c, func(ctx context.Context, client *holder.Client) (_ holder.Report, err error) {
		result, err = client.Answer(ctx, params)
		return holder.Report{}, err
	})
	if next := r.shown().Question; result.Next != nil && next != nil && next.ID == result.Next.ID {
		// Only the daemon's copy has the diff.
		result.Next = next
	}
	return result, err
}

func (d *daemon) terminal(_ *call, params rpc.AgentParams) (rpc.Terminal, error) {
	r, err := d.managed(params.Agent)
	if err != nil {
		return rpc.Terminal{}, err
	}
	if !r.snapshot.Load().HasHolder {
		return rpc.Terminal{}, r.ask(func() error { return r.agent.CheckRunning() })
	}
	return rpc.Terminal{Socket: d.files(r.id).Terminal()}, nil
}
