package daemon

import (
	"agentd/internal/agent"
	"agentd/rpc"
)

// commit makes a request's write, after all earlier ones. Only if the store takes it does the agent get the inputs.
func (r *runner) commit(what string, write func() error, inputs ...agent.Input) error {
	if err := r.write(write); err != nil {
		return notStored(what, err)
	}
	for _, input := range inputs {
		r.step(input)
	}
	return nil
}

// write makes a write on which a promise rests, after all earlier ones.
func (r *runner) write(do func() error) error {
	if err := r.d.store.Intact(); err != nil {
		return err
	}
	return r.saver.then(do)
}

func notStored(what string, err error) error {
	return rpc.Errorf(rpc.CodeFailed, "notStored", "%s was not accepted, because the store could not be written: %v", what, err)
}
