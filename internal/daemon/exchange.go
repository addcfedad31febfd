package daemon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"agentd/internal/agent"
	"agentd/rpc"
)

// signed tells the receiver who speaks. That goes last, since lists show a prompt's first line.
func (a *asker) signed(text string) string {
	return text + rpc.SignatureStart + fmt.Sprintf("%s, not from a person. It can approve nothing, and gets your reply.]", a.called())
}

func (d *daemon) sendAs(c *call, params rpc.SendParams) (rpc.Message, error) {
	a := c.asker
	if params.Command {
		return rpc.Message{}, personOnly(a, "sending a command")
	}
	to, err := d.visible(a, params.Agent)
	if err = cmp.Or(err, agent.CheckText(params.Text)); err != nil {
		return rpc.Message{}, err
	}
	if params.When == rpc.WhenInterrupt {
		if err := d.checkOwnHelper(a, rpc.AgentParams{Agent: to.ID}); err != nil {
			return rpc.Message{}, err
		}
	}
	lock, _ := d.delegation.sending.LoadOrStore(a.id, &sync.Mutex{})
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()
	// A retry is no new message, so no limit holds it back.
	if _, isNew := d.store.MessageByKey(to.ID, params.Key); isNew != nil {
		if err := d.checkExchange(a, &to); err != nil {
			return rpc.Message{}, err
		}
	}
	params.Agent, params.From, params.Text = to.ID, a.id, a.signed(params.Text)
	return d.send(c, params)
}

func (d *daemon) checkExchange(a *asker, to *rpc.Agent) error {
	// Nearly every message is waited for, so one that could not be is not queued at all.
	d.mu.Lock()
	err := d.checkRing(a, to)
	d.mu.Unlock()
	if err != nil {
		return err
	}
	count, err := d.store.Exchanged(a.id, to.ID)
	if err == nil && count >= rpc.MaxExchange {
		return rpc.Errorf(rpc.CodeRefused, "tooManyMessages",
			"you and %s have exchanged the limit of %d messages with no word from a person; end your turn, and tell the person where the work stands", to.Name, rpc.MaxExchange)
	}
	return err
}

// agentWait is a request by which one agent waits for another. Both are ids.
type agentWait struct{ from, to string }

// checkRing refuses an agent that is the asker, or that waits for it. The caller holds the lock.
func (d *daemon) checkRing(a *asker, to *rpc.Agent) error {
	if to.ID == a.id {
		return rpc.Errorf(rpc.CodeRefused, "self", "you are %s, and can neither message nor wait for yourself; do the work in this turn", to.Name)
	}
	chain := d.chainOfWaits(to.ID, a.id)
	if chain == nil {
		return nil
	}
	for i, id := range chain {
		if r := d.agents[id]; r != nil {
			chain[i] = r.shown().Name
		}
	}
	return rpc.Errorf(rpc.CodeRefused, "ring",
		"%s is waiting for %s, so this would close a ring of waits; end your turn, and put what you have to say in your reply",
		chain[0], strings.Join(append(chain[1:], "you"), ", which is waiting for "))
}

// chainOfWaits returns the agents through which one waits for another, itself first. The waits have no ring, so this ends.
func (d *daemon) chainOfWaits(from, to string) []string {
	for wait := range d.delegation.waits {
		if wait.from != from {
			continue
		}
		if wait.to == to {
			return []string{from}
		}
		if rest := d.chainOfWaits(wait.to, to); rest != nil {
			return slices.Insert(rest, 0, from)
		}
	}
	return nil
}

// beginWait notes that the asker waits for an agent, unless that would close a ring.
func (d *daemon) beginWait(a *asker, nameOrID string) (end func(), err error) {
	to, err := d.visible(a, nameOrID)
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.checkRing(a, &to); err != nil {
		return nil, err
	}
	wait := &agentWait{a.id, to.ID}
	d.delegation.waits[wait] = true
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.delegation.waits, wait)
	}, nil
}

func (d *daemon) waitAs(c *call, params rpc.WaitParams) (rpc.Agent, error) {
	end, err := d.beginWait(c.asker, params.Agent)
	if err != nil {
		return rpc.Agent{}, err
	}
	defer end()
	return d.wait(c, params)
}

func (d *daemon) waitForMessageAs(c *call, params rpc.MessageWaitParams) (rpc.Message, error) {
	m, err := d.visibleMessage(c.asker, params.ID)
	if err != nil {
		return rpc.Message{}, err
	}
	if m.Open() {
		end, err := d.beginWait(c.asker, m.Agent)
		if err != nil {
			return rpc.Message{}, err
		}
		defer end()
	}
	return d.waitForMessage(c, params)
}
