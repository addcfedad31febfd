package daemon

import "agentd/rpc"

const observedWhy = "it was started outside agentd, and is seen only through its transcript"

func (d *daemon) explain(_ *call, params rpc.AgentParams) (explanation rpc.Explanation, err error) {
	r, err := d.managed(params.Agent)
	if err != nil {
		observed, err := d.find(params.Agent)
		says := rpc.Evidence{Source: "transcript", Says: "the latest turn is " + string(observed.Turn)}
		return rpc.Explanation{Agent: observed, Why: observedWhy, Evidence: []rpc.Evidence{says}}, err
	}
	err = r.ask(func() error {
		explanation = r.agent.Explain()
		explanation.Agent = r.shown()
		return nil
	})
	return explanation, err
}

func (d *daemon) trace(_ *call, params rpc.AgentParams) (trace rpc.Trace, err error) {
	r, err := d.managed(params.Agent)
	if err != nil {
		observed, err := d.find(params.Agent)
		trace = rpc.Trace{Agent: observed.ID, Bound: observed.Transcript != nil, Why: observedWhy}
		if trace.Bound {
			trace.Transcript = *observed.Transcript
		}
		return trace, err
	}
	err = r.ask(func() error {
		trace = r.agent.Trace()
		return nil
	})
	return trace, err
}
