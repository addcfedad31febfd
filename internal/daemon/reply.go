package daemon

import (
	"agentd/internal/agent"
	"agentd/rpc"
)

// reply gives the reply of one turn, and never another turn's.
func (d *daemon) reply(c *call, params rpc.TurnParams) (reply rpc.Reply, err error) {
	if params.Turn != 0 {
		return d.replyOfTurn(c, params)
	}
	r, err := d.managed(params.Agent)
	if err != nil {
		observed, ok := d.library.Find(params.Agent)
		if !ok {
			return reply, err
		}
		turn := observed.Current
		if !observed.Rewound {
			turn.State = observed.Agent.Turn
		}
		return agent.ReplyOf(observed.Agent.Name, turn, observed.Rewound)
	}
	r.awaitTranscript(c)
	err = r.ask(func() (err error) {
		reply, err = r.agent.Reply()
		return err
	})
	return reply, err
}

func (d *daemon) replyOfTurn(c *call, params rpc.TurnParams) (rpc.Reply, error) {
	turns, err := d.turnsOf(c, params.Agent, params.Turn)
	switch {
	case err != nil:
		return rpc.Reply{}, err
	case len(turns) == 0:
		return rpc.Reply{}, rpc.Errorf(rpc.CodeNotFound, "noTurn", "%s has no turn %d; agentd turns lists them", params.Agent, params.Turn)
	case turns[0].Reply == "" && turns[0].Failure != nil && turns[0].Failure.Text != "":
		return rpc.Reply{}, rpc.Errorf(rpc.CodeNotFound, "noReply", "turn %d of %s has no reply, because it failed: %s", params.Turn, params.Agent, turns[0].Failure.Text)
	case turns[0].Reply == "":
		return rpc.Reply{}, rpc.Errorf(rpc.CodeNotFound, "noReply", "turn %d of %s has no reply in a transcript; its state is %s", params.Turn, params.Agent, turns[0].State)
	}
	return rpc.Reply{Text: turns[0].Reply, Turn: turns[0].State, TurnNumber: params.Turn, Failure: turns[0].Failure}, nil
}
