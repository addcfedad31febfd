package rpc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"syscall"
	"time"

	"go.lsp.dev/jsonrpc2"
)

const (
	// maxReplyBytes bounds what a client reads. It is far above MaxFrameBytes, as lists can be long.
	maxReplyBytes = 512 << 20
	closeGrace    = time.Second
)

// ErrClosed is returned by a call whose connection ended first. The peer may have acted on it.
var ErrClosed = errors.New("the connection closed before the reply came")

// Conn is one end of a JSON-RPC connection. It is safe for concurrent use.
//
// The jsonrpc2 package reads and writes its messages. That package's own Conn is not used:
// it ends the connection on a bad frame, a panic or a half-close, and recycles contexts.
type Conn struct {
	stream   io.ReadWriteCloser
	handler  Handler
	isServer bool
	frames   *frameReader
	out      *outbox
	// ctx ends with the connection.
	ctx      context.Context
	cancel   context.CancelFunc
	dropOnce sync.Once
	handlers sync.WaitGroup

	mu      sync.Mutex
	lastID  int64
	calls   map[jsonrpc2.ID]chan *jsonrpc2.Response
	running map[*Request]struct{}
}

// Serve answers the requests that come over stream, in the framing that its first byte
// picks. It returns at once.
func Serve(stream io.ReadWriteCloser, h Handler) *Conn { return open(stream, h, true) }

// NewClient makes a client of stream. h gets notifications in order, and may be nil.
// Replies are not read while h runs, so it must call Detach before it calls the peer.
func NewClient(stream io.ReadWriteCloser, h Handler) *Conn { return open(stream, h, false) }

func open(stream io.ReadWriteCloser, h Handler, isServer bool) *Conn {
	limit := maxReplyBytes
	if isServer {
		limit = MaxFrameBytes
	}
	c := &Conn{
		stream: stream, handler: h, isServer: isServer, frames: newFrameReader(stream, limit),
		calls: map[jsonrpc2.ID]chan *jsonrpc2.Response{}, running: map[*Request]struct{}{},
	}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.out = newOutbox(stream, c.drop)
	go c.read()
	return c
}

// Call sends a request and decodes its reply into result, which may be nil. An error from
// the peer is an *Error. When ctx ends first, the peer is asked to cancel.
func (c *Conn) Call(ctx context.Context, method string, params, result any) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	raw, err := encode(params)
	if err != nil {
		return fmt.Errorf("encoding the params of %s: %w", method, err)
	}
	id, replies := c.expectReply()
	defer c.takeCall(id)
	message := jsonrpc2.AppendCall(nil, id, method, raw)
	if len(message) > MaxFrameBytes {
		// The peer's refusal could not name this call, as it would not read the id.
		return frameTooLarge(MaxFrameBytes)
	}
	c.send(message)

	select {
	case reply := <-replies:
		return decodeReply(reply, result)
	case <-c.Done():
		if len(replies) == 0 {
			return ErrClosed
		}
		return decodeReply(<-replies, result)
	case <-ctx.Done():
		number, _ := id.Number()
		c.Notify(MethodCancelRequest, map[string]int64{"id": number})
		return ctx.Err()
	}
}

func (c *Conn) expectReply() (jsonrpc2.ID, chan *jsonrpc2.Response) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	id := jsonrpc2.NewNumberID(c.lastID)
	c.calls[id] = make(chan *jsonrpc2.Response, 1)
	return id, c.calls[id]
}

// takeCall forgets a call, and returns where its reply goes, or nil.
func (c *Conn) takeCall(id jsonrpc2.ID) chan *jsonrpc2.Response {
	c.mu.Lock()
	defer c.mu.Unlock()
	replies := c.calls[id]
	delete(c.calls, id)
	return replies
}

func decodeReply(reply *jsonrpc2.Response, result any) error {
	if err := reply.Err(); err != nil {
		return fromWire(err)
	}
	if result == nil || len(reply.Result()) == 0 {
		return nil
	}
	if err := decode(reply.Result(), result); err != nil {
		return fmt.Errorf("decoding the reply: %w", err)
	}
	return nil
}

// Notify sends a notification. It never blocks: a peer that falls too far behind is dropped.
func (c *Conn) Notify(method string, params any) {
	raw, err := encode(params)
	if err != nil {
		// Going on would leave the peer with a gap that it cannot see.
		slog.Error("cannot encode a notification", "method", method, "error", err)
		c.drop()
		return
	}
	c.out.put(c.frames.wrap(jsonrpc2.AppendNotification(nil, method, raw)), true)
}

func (c *Conn) send(message []byte) { c.out.put(c.frames.wrap(message), false) }

// Close ends the connection, once what is queued has been written or a moment has passed.
func (c *Conn) Close() error {
	limit := time.AfterFunc(closeGrace, c.drop)
	defer limit.Stop()
	c.finish()
	return nil
}

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.ctx.Done() }

// AfterEnd runs f on a goroutine of its own, once the connection has ended.
func (c *Conn) AfterEnd(f func()) { context.AfterFunc(c.ctx, f) }

func (c *Conn) finish() {
	c.out.flush()
	c.drop()
}

func (c *Conn) drop() {
	c.dropOnce.Do(func() {
		c.out.discard()
		c.cancel()
		_ = c.stream.Close()
	})
}

func (c *Conn) read() {
	for c.ctx.Err() == nil {
		if c.isServer {
			c.out.waitForRoom()
		}
		frame, err := c.frames.next()
		if err == nil {
			c.receive(frame)
			continue
		}
		bad, isBadFrame := errors.AsType[*frameError](err)
		switch {
		case !c.isServer:
			c.drop()
		case !isBadFrame:
			c.answerTheRest()
		default:
			c.send(errorReply(jsonrpc2.ID{}, bad.answer))
			if bad.fatal {
				_ = c.Close()
			}
		}
	}
}

// answerTheRest follows the end of the peer's requests. A peer that has only closed its
// writing half gets its replies; once it is gone altogether, its handlers are cancelled.
func (c *Conn) answerTheRest() {
	socket, ok := c.stream.(syscall.Conn)
	if !ok {
		_ = c.Close()
		return
	}
	go func() {
		c.handlers.Wait()
		c.finish()
	}()
	if raw, err := socket.SyscallConn(); err == nil {
		// An empty write fails only when nobody is left to read. Returning false sleeps
		// until the socket's next event.
		_ = raw.Read(func(fd uintptr) bool {
			_, err := syscall.Write(int(fd), nil)
			return err != nil && !errors.Is(err, syscall.EAGAIN) && !errors.Is(err, syscall.EINTR)
		})
	}
	c.drop()
}
