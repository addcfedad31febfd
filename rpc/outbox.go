package rpc

import (
	"bytes"
	"io"
	"slices"
	"sync"
	"time"
)

const (
	// maxBacklogBytes of unwritten notifications get a peer dropped.
	maxBacklogBytes = 8 << 20
	// pauseBytes of unwritten frames keep a server from taking more requests.
	pauseBytes = 1 << 20
	// writeChunkBytes must go out within writeTimeout, so a slow peer stays and a stalled one does not.
	writeChunkBytes = 64 << 10
	writeTimeout    = 30 * time.Second
)

// outbox writes frames in order without blocking their senders. It has a goroutine
// only while there is something to write.
type outbox struct {
	w io.Writer
	// drop ends the connection, which also frees a blocked write.
	drop func()

	mu      sync.Mutex
	changed sync.Cond
	frames  [][]byte
	size    int // bytes in frames
	backlog int // those of them that are notifications
	writing bool
	closed  bool
}

func newOutbox(w io.Writer, drop func()) *outbox {
	o := &outbox{w: w, drop: drop}
	o.changed.L = &o.mu
	return o
}

// put queues a frame. Only notifications count towards the backlog: calls and
// replies are paced by those who wait for them.
func (o *outbox) put(frame []byte, notification bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return
	}
	if notification {
		if o.backlog > maxBacklogBytes {
			o.closed = true
			go o.drop()
			return
		}
		o.backlog += len(frame)
	}
	o.frames = append(o.frames, frame)
	o.size += len(frame)
	if !o.writing {
		o.writing = true
		go o.write()
	}
}

func (o *outbox) write() {
	deadline := time.AfterFunc(writeTimeout, o.drop)
	defer deadline.Stop()
	for frames := o.take(); frames != nil; frames = o.take() {
		data := frames[0]
		if len(frames) > 1 {
			data = bytes.Join(frames, nil)
		}
		for chunk := range slices.Chunk(data, writeChunkBytes) {
			deadline.Reset(writeTimeout)
			if _, err := o.w.Write(chunk); err != nil {
				o.failed()
				return
			}
		}
	}
}

// take empties the queue. When it returns nil the writer must end.
func (o *outbox) take() [][]byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	frames := o.frames
	o.frames, o.size, o.backlog = nil, 0, 0
	o.writing = frames != nil
	o.changed.Broadcast()
	return frames
}

// failed gives up on writing. The reader still takes what the peer sent before it went.
func (o *outbox) failed() {
	o.discard()
	time.AfterFunc(closeGrace, o.drop)
}

// waitForRoom blocks while the peer is behind with its reading.
func (o *outbox) waitForRoom() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.size > pauseBytes {
		o.changed.Wait()
	}
}

// flush takes no more frames, and waits until those queued are written or discarded.
func (o *outbox) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	for o.writing {
		o.changed.Wait()
	}
}

// discard takes no more frames, and forgets those queued.
func (o *outbox) discard() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.frames, o.size, o.closed, o.writing = nil, 0, true, false
	o.changed.Broadcast()
}
