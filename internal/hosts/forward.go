package hosts

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"agentd/rpc"
)

// connectWithin is how long a request waits for a connection, unless it is itself a wait.
const connectWithin = 20 * time.Second

// Target returns the host that a request is for, by its host, agent, id or name.
func Target(req *rpc.Request) string {
	var params struct{ Host, Agent, ID, Name string }
	if _, forwarded := results[req.Method]; !forwarded || json.Unmarshal(req.Params, &params) != nil {
		return ""
	}
	subject := params.Agent + params.ID
	if req.Method == rpc.MethodAgentStart {
		subject = params.Name
	}
	if host, _, qualified := strings.Cut(subject, "/"); qualified && params.Host == "" {
		return host
	}
	return params.Host
}

// Has reports whether a host is configured.
func (h *Hosts) Has(name string) bool { return h.named(name) != nil }

func (h *Hosts) named(name string) *link {
	links := h.live()
	if i := slices.IndexFunc(links, func(l *link) bool { return l.name == name }); i >= 0 {
		return links[i]
	}
	return nil
}

// Forward has a host answer a request, and names what is in the answer as this machine does.
func (h *Hosts) Forward(ctx context.Context, host string, req *rpc.Request) (any, error) {
	l := h.named(host)
	if l == nil {
		return nil, rpc.Errorf(rpc.CodeNotFound, "noHost", "there is no host %.80q; add [hosts.NAME] to config.toml", host)
	}
	params, err := l.unqualified(req)
	if err != nil {
		return nil, err
	}
	agent, _ := params["agent"].(string)
	if req.Method == rpc.MethodAgentTerminal {
		return rpc.Terminal{Command: commandOn(l.host, "attach", "--stdio", "--", agent)}, nil
	}
	if req.Method == rpc.MethodAgentSend {
		if key, _ := params["key"].(string); key == "" {
			params["key"] = rand.Text()
		}
		defer l.awaitEarlierSends(req)()
	} else {
		req.Detach()
	}
	if req.Method == rpc.MethodAgentStart {
		defer l.hearSetup(req)()
	}
	if id, _ := params["id"].(string); req.Method == rpc.MethodMessageHold {
		defer l.releaseWith(req.Conn, id)
	}
	var result json.RawMessage
	if last, known := l.mirrorOf(agent); known && req.Method == rpc.MethodAgentGet {
		if err = l.callNow(ctx, req.Method, params, &result); errors.Is(err, rpc.ErrClosed) {
			return l.asLost(last), nil
		}
		err = l.qualifyError(err)
	} else {
		err = l.call(ctx, req.Method, params, &result)
	}
	if err != nil {
		return nil, err
	}
	return results[req.Method](l, result)
}

// unqualified returns a request's params as the host is to get them.
func (l *link) unqualified(req *rpc.Request) (map[string]any, error) {
	var params map[string]any
	if err := req.Decode(&params); err != nil {
		return nil, err
	}
	delete(params, "env")
	delete(params, "host")
	for _, field := range [...]string{"agent", "id", "name"} {
		if value, ok := params[field].(string); ok {
			bare := strings.TrimPrefix(value, l.name+"/")
			if strings.Contains(bare, "/") {
				return nil, rpc.Errorf(rpc.CodeNotFound, "noAgent", "%.80q is not on %s itself, and a host's own hosts are not reached", value, l.name)
			}
			params[field] = bare
		}
	}
	return params, nil
}

// awaitEarlierSends keeps sends in order without holding up the client's other requests.
func (l *link) awaitEarlierSends(req *rpc.Request) (done func()) {
	mine := make(chan struct{})
	l.mu.Lock()
	earlier := l.lastSend
	l.lastSend = mine
	l.mu.Unlock()
	req.Detach()
	if earlier != nil {
		<-earlier
	}
	return func() { close(mine) }
}

// releaseWith ends a hold when the client that took it goes away. The host knows only this
// daemon's connection, which stays.
func (l *link) releaseWith(client *rpc.Conn, message string) {
	go func() {
		select {
		case <-client.Done():
			_ = l.callNow(l.ctx, rpc.MethodMessageRelease, rpc.MessageParams{ID: message}, &rpc.Message{})
		case <-l.ctx.Done():
		}
	}()
}

// hearSetup passes a worktree's set-up output to a client until its start is done.
func (l *link) hearSetup(start *rpc.Request) (done func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.starters[start] = true
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.starters, start)
	}
}

func (l *link) tellStarters(output *rpc.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for start := range l.starters {
		start.Conn.Notify(output.Method, output.Params)
	}
}

// call makes a request, and again after a cut if that can do no harm.
func (l *link) call(ctx context.Context, method string, params map[string]any, result any) error {
	waits := method == rpc.MethodAgentWait || method == rpc.MethodMessageWait
	timeoutMs, _ := params["timeoutMs"].(float64)
	limit := connectWithin
	if waits {
		limit = time.Duration(timeoutMs * float64(time.Millisecond))
	}
	connecting, began := ctx, time.Now()
	if limit > 0 {
		var cancel context.CancelFunc
		connecting, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	var broken *rpc.Conn
	for {
		conn, err := l.connection(connecting, broken, waits || broken != nil)
		switch {
		case err != nil && waits && errors.Is(connecting.Err(), context.DeadlineExceeded):
			return rpc.Errorf(rpc.CodeTimeout, "timeout", "timed out: %v", err)
		case err != nil && broken != nil:
			return l.cut()
		case err != nil:
			return err
		case timeoutMs > 0:
			params["timeoutMs"] = max(1, (limit - time.Since(began)).Milliseconds())
		}
		if err = conn.Call(ctx, method, params, result); !errors.Is(err, rpc.ErrClosed) {
			return l.qualifyError(err)
		}
		if !slices.Contains(repeatable, method) {
			return l.cut()
		}
		broken = conn
	}
}

func (l *link) cut() error {
	return rpc.Errorf(rpc.CodeFailed, "hostCut",
		"the connection to %s was cut, and the request may have gone through; look before you repeat it", l.name)
}

// repeatable are the methods that only read, or that carry a key.
var repeatable = []string{
	rpc.MethodAgentSend, rpc.MethodAgentWait, rpc.MethodAgentGet, rpc.MethodAgentReply, rpc.MethodAgentExplain, rpc.MethodAgentTrace,
	rpc.MethodMessageWait, rpc.MethodMessageGet, rpc.MethodMessageList, rpc.MethodMessageRetry, rpc.MethodKindList, rpc.MethodAgentTurns,
}

// results has, for each method that a host can answer, how to make its result ours.
var results = map[string]func(*link, json.RawMessage) (any, error){
	rpc.MethodAgentGet: anAgent, rpc.MethodAgentWait: anAgent, rpc.MethodAgentMarkSeen: anAgent,
	rpc.MethodAgentStart: anAgent, rpc.MethodAgentResume: anAgent, rpc.MethodAgentInterrupt: anAgent,
	rpc.MethodAgentStop: anAgent, rpc.MethodAgentRename: anAgent, rpc.MethodAgentRemove: anAgent,
	rpc.MethodAgentInsert: anAgent, rpc.MethodAgentKeys: anAgent, rpc.MethodAgentContinue: anAgent,

	rpc.MethodAgentSend: aMessage, rpc.MethodMessageGet: aMessage, rpc.MethodMessageWait: aMessage,
	rpc.MethodMessageCancel: aMessage, rpc.MethodMessageEdit: aMessage, rpc.MethodMessageRetry: aMessage,
	rpc.MethodMessageHold: aMessage, rpc.MethodMessageRelease: aMessage,

	rpc.MethodMessageList:  qualified((*link).qualifyMessages),
	rpc.MethodAgentExplain: qualified(func(l *link, e *rpc.Explanation) { l.qualifyAgent(&e.Agent) }),
	rpc.MethodAgentTurns: qualified(func(l *link, list *rpc.TurnList) {
		for i := range list.Turns {
			if turn := &list.Turns[i]; turn.Message != "" {
				turn.Message = l.qualify(turn.Message)
			}
		}
	}),
	rpc.MethodAgentTrace: qualified(func(l *link, t *rpc.Trace) { t.Agent = l.qualify(t.Agent) }),

	rpc.MethodAgentAnswer: asItIs, rpc.MethodAgentReply: asItIs, rpc.MethodKindList: asItIs, rpc.MethodAgentTerminal: asItIs,
}

var anAgent, aMessage = qualified((*link).qualifyAgent), qualified((*link).qualifyMessage)

func asItIs(_ *link, result json.RawMessage) (any, error) { return result, nil }

func qualified[T any](qualify func(*link, *T)) func(*link, json.RawMessage) (any, error) {
	return func(l *link, encoded json.RawMessage) (any, error) {
		var result T
		err := json.Unmarshal(encoded, &result)
		qualify(l, &result)
		return result, err
	}
}
