package daemon

import "agentd/internal/agent"

// beginChange holds an agent's messages back for a resume, a handoff, an undo or a removal. The function refuse sees
// the agent first, and may say no, as when another change is going on. If there is no error, the caller must call end.
func (r *runner) beginChange(refuse func(*agent.Snapshot) error) (end func(), err error) {
	err = r.ask(func() error {
		err := refuse(r.snapshot.Load())
		if err == nil {
			r.step(agent.Changing{On: true})
		}
		return err
	})
	return func() { _ = r.tell(agent.Changing{}) }, err
}
