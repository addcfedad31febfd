package daemon

import (
	"log/slog"
	"slices"
	"sync"
	"time"

	"agentd/store"
)

const (
	// savePatience is how long an agent waits for the store before it goes on without.
	savePatience = 100 * time.Millisecond
	// saveRetryAfter is the pause after a write that failed, as on a full disk.
	saveRetryAfter = 2 * time.Second
)

// saver makes one agent's writes in order, and keeps those that the store does not take until it does.
type saver struct {
	log *slog.Logger
	// writing is held during writes.
	writing sync.Mutex

	mu      sync.Mutex
	pending []*write
	// behind is true while catchUp is at work or will try again. The agent then does not wait for further writes.
	behind, failing, closed bool
}

// write is one change to the store. A later one with the same key takes its place.
type write struct {
	key string
	do  func() error
	// message is what it stores, if that is a message.
	message *store.Message
}

func newSaver(log *slog.Logger) *saver { return &saver{log: log} }

func (s *saver) add(w write) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending = append(slices.DeleteFunc(s.pending, func(old *write) bool { return old.key == w.key }), &w)
}

// keepUp has what is pending written, and waits for that only as long as the store is quick.
func (s *saver) keepUp() {
	s.mu.Lock()
	idle := len(s.pending) == 0 || s.behind
	s.behind = len(s.pending) > 0 || s.behind
	s.mu.Unlock()
	if idle {
		return
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		s.catchUp()
	}()
	select {
	case <-done:
	case <-time.After(savePatience):
	}
}

// catchUp writes what is pending, and arranges to try again if that fails.
func (s *saver) catchUp() {
	for {
		err := s.flush()
		s.mu.Lock()
		if err != nil && !s.failing && !s.closed {
			s.log.Error("saving an agent", "error", err)
		}
		if s.failing = err != nil; s.failing && !s.closed {
			time.AfterFunc(saveRetryAfter, s.catchUp)
		}
		s.behind = len(s.pending) > 0
		done := s.failing || !s.behind
		s.mu.Unlock()
		if done {
			return
		}
	}
}

// flush writes all that is pending.
func (s *saver) flush() error { return s.then(func() error { return nil }) }

// then writes all that is pending, and if that succeeds makes one more write.
func (s *saver) then(last func() error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	for next := s.nextAfter(nil); next != nil; next = s.nextAfter(next) {
		if err := next.do(); err != nil {
			return err
		}
	}
	return last()
}

// nextAfter drops a write that has been made, and returns the one that is due.
func (s *saver) nextAfter(made *write) *write {
	s.mu.Lock()
	defer s.mu.Unlock()
	// It has gone from the front already if a later one has taken its place.
	if len(s.pending) > 0 && s.pending[0] == made {
		s.pending = slices.Delete(s.pending, 0, 1)
	}
	if len(s.pending) == 0 {
		return nil
	}
	return s.pending[0]
}

// unsaved returns the messages whose latest state the store does not have yet, by their ids.
func (s *saver) unsaved() map[string]*store.Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	messages := map[string]*store.Message{}
	for _, w := range s.pending {
		if w.message != nil {
			messages[w.key] = w.message
		}
	}
	return messages
}

// close makes a last try.
func (s *saver) close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.catchUp()
}
