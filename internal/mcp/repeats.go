package mcp

import (
	"maps"
	"sync"

	"agentd/rpc"
)

// repeats remembers each start and message until the model has been told how it ended.
// Meanwhile a call with the same arguments joins it.
type repeats struct {
	mu      sync.Mutex
	sending map[any]*sending
}

// sending is a message on its way to the daemon. The other fields are set once done has closed.
type sending struct {
	done    chan struct{}
	message rpc.Message
	// earlier is true if the daemon already had the message.
	earlier bool
	err     error
}

// once runs send, which goes on when the call that asked for it has had to answer.
func (r *repeats) once(args any, send func() (m rpc.Message, earlier bool, err error)) (s *sending, joined bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s, joined = r.sending[args]; joined {
		return s, true
	}
	if r.sending == nil {
		r.sending = map[any]*sending{}
	}
	s = &sending{done: make(chan struct{})}
	r.sending[args] = s
	go func() {
		defer close(s.done)
		message, earlier, err := send()
		r.mu.Lock()
		defer r.mu.Unlock()
		s.message, s.earlier, s.err = message, earlier, err
	}()
	return s, false
}

// forget makes the next call with the same arguments a new one.
func (r *repeats) forget(which func(*sending) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.sending, func(_ any, s *sending) bool { return which(s) })
}
