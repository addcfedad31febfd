package hosts

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"reflect"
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
	if !hasTrait(req.Method, rpc.Forwarded) || json.Unmarshal(req.Params, &params) != nil {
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
	if req.Method == rpc.MethodAgentStart || req.Method == rpc.MethodSessionSearch {
		defer l.hearProgress(req)()
	}
	if req.Method == rpc.MethodAgentLand {
		defer l.hearLanding(req, agent)()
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
	method, _ := rpc.FindRequest(req.Method)
	return l.qualifyResult(method, result)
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

// hearProgress passes a worktree's set-up output, or the index's progress, to a client until its request is done.
func (l *link) hearProgress(req *rpc.Request) (done func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.callers[req] = true
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.callers, req)
	}
}

func (l *link) tellCallers(method string, progress *rpc.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for req := range l.callers {
		if req.Method == method {
			req.Conn.Notify(progress.Method, progress.Params)
		}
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
		case method != rpc.MethodAgentLog && params["at"] != nil && params["at"] != "" && !l.keepsTimes.Load():
			return l.qualifyError(rpc.ErrNoAt())
		case timeoutMs > 0:
			params["timeoutMs"] = max(1, (limit - time.Since(began)).Milliseconds())
		}
		if err = conn.Call(ctx, method, params, result); !errors.Is(err, rpc.ErrClosed) {
			return l.qualifyError(err)
		}
		if !hasTrait(method, rpc.Repeatable) {
			return l.cut()
		}
		broken = conn
	}
}

func (l *link) cut() error {
	return rpc.Errorf(rpc.CodeFailed, "hostCut",
		"the connection to %s was cut, and the request may have gone through; look before you repeat it", l.name)
}

// qualifyResult names what is in a host's answer as this machine does.
func (l *link) qualifyResult(method rpc.Method, encoded json.RawMessage) (any, error) {
	result := reflect.New(method.Result).Interface()
	err := json.Unmarshal(encoded, result)
	switch r := result.(type) {
	case *rpc.Agent:
		l.qualifyAgent(r)
	case *rpc.Message:
		l.qualifyMessage(r)
	case *rpc.MessageList:
		l.qualifyMessages(r)
	case *rpc.Explanation:
		l.qualifyAgent(&r.Agent)
	case *rpc.Review:
		r.Agent = l.qualify(r.Agent)
	case *rpc.Undo:
		if r.Message != "" {
			r.Message = l.qualify(r.Message)
		}
	case *rpc.Landing:
		r.Agent, r.Name = l.qualify(r.Agent), l.qualify(r.Name)
	case *rpc.PruneResult:
		l.qualifyPruned(r)
	case *rpc.SearchResult:
		for i := range r.Hits {
			r.Hits[i].Agent = l.qualify(r.Hits[i].Agent)
		}
	case *rpc.Trace:
		r.Agent = l.qualify(r.Agent)
	case *rpc.TurnList:
		for i := range r.Turns {
			if turn := &r.Turns[i]; turn.Message != "" {
				turn.Message = l.qualify(turn.Message)
			}
		}
	default:
		// It names nothing, so it passes whole, with any fields of a later release.
		return encoded, nil
	}
	return result, err
}

func hasTrait(name string, trait rpc.Trait) bool {
	method, _ := rpc.FindRequest(name)
	return method.Is(trait)
}
