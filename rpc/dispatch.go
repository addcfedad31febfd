package rpc

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"go.lsp.dev/jsonrpc2"
)

const (
	maxBatch   = 1000
	maxRunning = 10000
	// maxBatchReplyBytes bounds the replies of one batch, which are all kept until the last is there.
	maxBatchReplyBytes = 16 << 20
)

// receive handles one frame, and returns when the next may be handled.
func (c *Conn) receive(frame []byte) {
	frame = bytes.TrimSpace(frame)
	switch {
	case c.isServer && !json.Valid(frame):
		cause := json.Unmarshal(frame, new(struct{}))
		c.send(errorReply(jsonrpc2.ID{}, Errorf(CodeParse, "badJson", "the message is not JSON: %v", cause)))
	case bytes.HasPrefix(frame, []byte("[")):
		c.receiveBatch(frame)
	default:
		c.receiveMessage(frame, func(reply []byte, after func()) {
			if reply != nil {
				c.send(reply)
			}
			after()
		})
	}
}

// A replier is called once for each message, with nil if no reply is due.
// It calls after once the reply is queued.
type replier func(reply []byte, after func())

func (c *Conn) receiveBatch(frame []byte) {
	members := splitBatch(frame)
	if len(members) == 0 || len(members) > maxBatch {
		c.send(errorReply(jsonrpc2.ID{}, Errorf(CodeInvalidRequest, "badBatch", "a batch holds from 1 to %d requests", maxBatch)))
		return
	}
	var (
		mu      sync.Mutex
		replies [][]byte
		afters  []func()
		size    int
	)
	collect := func(reply []byte, after func()) {
		mu.Lock()
		defer mu.Unlock()
		if size += len(reply); reply != nil && size > maxBatchReplyBytes {
			size -= len(reply)
			reply = errorReply(idIn(reply), Errorf(CodeFailed, "replyTooLarge",
				"this request was carried out, but its result is left out: a batch's replies are over the limit of 16 MiB; ask for less at a time"))
		}
		if reply != nil {
			replies = append(replies, reply)
		}
		if afters = append(afters, after); len(afters) < len(members) {
			return
		}
		if len(replies) > 0 {
			c.send(slices.Concat([]byte("["), bytes.Join(replies, []byte(",")), []byte("]")))
		}
		for _, after := range afters {
			after()
		}
	}
	for _, member := range members {
		c.receiveMessage(member, collect)
	}
}

// splitBatch stops at the first member past the limit.
func splitBatch(frame []byte) (members []json.RawMessage) {
	decoder := json.NewDecoder(bytes.NewReader(frame))
	_, err := decoder.Token()
	for err == nil && decoder.More() && len(members) <= maxBatch {
		var member json.RawMessage
		err = decoder.Decode(&member)
		members = append(members, member)
	}
	return members
}

func (c *Conn) receiveMessage(raw []byte, respond replier) {
	message, _ := jsonrpc2.DecodeMessage(raw)
	var reply []byte
	switch m := message.(type) {
	case *jsonrpc2.Call:
		c.start(m, m.ID(), respond)
		return
	case *jsonrpc2.Notification:
		if m.Method() != MethodCancelRequest {
			c.start(m, jsonrpc2.ID{}, respond)
			return
		}
		c.cancelRequest(idIn(m.Params()))
	case *jsonrpc2.Response:
		if replies := c.takeCall(m.ID()); replies != nil {
			replies <- m
		}
	default:
		reply = errorReply(idIn(raw), Errorf(CodeInvalidRequest, "badRequest",
			`a request is an object with "jsonrpc": "2.0", a "method" and an "id" that is a string or a whole number`))
	}
	respond(reply, func() {})
}

// start runs the handler, and returns when it has replied or detached.
func (c *Conn) start(message jsonrpc2.RequestMessage, id jsonrpc2.ID, respond replier) {
	ctx, cancel := context.WithCancel(c.ctx)
	detached := make(chan struct{})
	req := &Request{
		Method: message.Method(), Params: json.RawMessage(message.Params()), Conn: c,
		id: id, cancel: cancel, detach: sync.OnceFunc(func() { close(detached) }),
	}
	handler := c.handler
	c.mu.Lock()
	if len(c.running) >= maxRunning {
		handler = refuseAsBusy
	}
	c.running[req] = struct{}{}
	c.mu.Unlock()

	c.handlers.Go(func() {
		defer req.Detach()
		defer cancel()
		reply := handle(ctx, handler, req)
		c.mu.Lock()
		delete(c.running, req)
		c.mu.Unlock()
		respond(reply, func() {
			for _, after := range req.afterReply {
				_ = guard(req.Method, after)
			}
		})
	})
	select {
	case <-detached:
	case <-c.Done():
	}
}

func refuseAsBusy(context.Context, *Request) (any, error) {
	return nil, Errorf(CodeRefused, "tooManyRequests", "this connection is at the limit of %d open requests; cancel some", maxRunning)
}

// handle returns the reply to req, or nil for a notification.
func handle(ctx context.Context, handler Handler, req *Request) []byte {
	var result jsonrpc2.RawMessage
	var err error
	crash := guard(req.Method, func() {
		if handler == nil {
			err = Errorf(CodeUnknownMethod, "unknownMethod", "this client takes no requests")
			return
		}
		var value any
		if value, err = handler(ctx, req); err == nil {
			result, err = encode(value)
		}
	})
	switch {
	case !req.id.IsValid():
		return nil
	case crash != nil:
		return errorReply(req.id, crash)
	case err != nil:
		return errorReply(req.id, err)
	}
	return jsonrpc2.AppendResponse(nil, req.id, result, nil)
}

// guard runs f, and logs a panic in it and returns it as an error.
func guard(method string, f func()) (err error) {
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		if _, ok := cause.(runtime.Error); !ok {
			// Any other value might hold a user's text, which logs never do.
			cause = fmt.Sprintf("%T", cause)
		}
		slog.Error("a handler panicked", "method", method, "cause", cause, "stack", string(debug.Stack()))
		err = Errorf(CodeInternal, "internal", "agentd has a bug in %s; its log has the details", method)
	}()
	f()
	return nil
}

func (c *Conn) cancelRequest(id jsonrpc2.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for req := range c.running {
		if id.IsValid() && req.id == id {
			req.cancel()
		}
	}
}
