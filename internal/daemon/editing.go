package daemon

import (
	"slices"

	"agentd/rpc"
)

// holdMessage keeps a queued message from going in while a person edits it.
func (d *daemon) holdMessage(c *call, params rpc.MessageParams) (rpc.Message, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	stored, err := d.loadMessage(params.ID)
	if err != nil {
		return rpc.Message{}, err
	}
	a, m := d.unsettled(stored)
	if m == nil || m.Status != rpc.StatusQueued {
		return rpc.Message{}, tooLate(stored)
	}
	if err := c.Err(); err != nil {
		// The client has left, and its holds may have been released already.
		return rpc.Message{}, err
	}
	if !slices.Contains(m.editors, c.Conn) {
		m.editors = append(m.editors, c.Conn)
	}
	d.refresh(a)
	d.showMessage(m)
	return d.upToDate(stored).Message, nil
}

func (d *daemon) releaseMessage(c *call, params rpc.MessageParams) (rpc.Message, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	stored, err := d.loadMessage(params.ID)
	if a, m := d.unsettled(stored); m != nil && m.release(c.Conn) {
		d.refresh(a)
		d.showMessage(m)
	}
	stored.Shorten()
	return d.upToDate(stored).Message, err
}

// releaseAll ends the holds of a client that has gone away.
func (d *daemon) releaseAll(client *rpc.Conn) {
	for _, a := range d.agents {
		for _, m := range slices.Clone(a.queue.waiting) {
			if m.release(client) {
				d.refresh(a)
				d.showMessage(m)
			}
		}
	}
}

// release ends a client's hold, and reports whether it had one.
func (m *message) release(client *rpc.Conn) bool {
	held := len(m.editors)
	m.editors = slices.DeleteFunc(m.editors, func(editor *rpc.Conn) bool { return editor == client })
	return len(m.editors) < held
}
