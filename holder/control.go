package holder

import (
	"cmp"
	"os"
	"strings"
	"time"

	"agentd/aca"
	"agentd/internal/terminal/keys"
	"agentd/rpc"
)

// handle serves the control socket, whose connections are numbered in their order of arrival.
func (h *holder) handle(req *rpc.Request, arrival int) (any, error) {
	switch req.Method {
	case methodHello:
		return locked(h, req, func(struct{}) (Hello, error) { return h.greet(req.Conn, arrival), nil })
	case methodOffer:
		return h.reporting(locked(h, req, func(offer Offer) (any, error) {
			// An offer that a dead daemon left in the socket must not surprise its successor.
			if req.Conn != h.daemon {
				return nil, rpc.Errorf(rpc.CodeRefused, "superseded", "another daemon is in charge of this agent")
			}
			return nil, h.accept(offer)
		}))
	case methodKeys:
		return h.reporting(locked(h, req, func(p rpc.KeysParams) (any, error) { return nil, h.typeKeys(p) }))
	case methodStatus:
		return locked(h, req, func(p statusParams) (struct{}, error) {
			h.takeStatus(p)
			return struct{}{}, nil
		})
	}
	req.Detach()
	switch req.Method {
	case methodWithdraw:
		return h.reporting(locked(h, req, func(p rpc.MessageParams) (any, error) {
			h.withdraw(p.ID)
			return nil, nil
		}))
	case methodInsert:
		return h.reporting(locked(h, req, func(p rpc.InsertParams) (any, error) { return nil, h.insert(aca.Clean(p.Text)) }))
	case methodInterrupt:
		return h.reporting(locked(h, req, func(struct{}) (any, error) { return nil, h.interrupt() }))
	case methodAnswer:
		return locked(h, req, h.answer)
	case methodStop:
		h.stopping.RLock()
		defer h.stopping.RUnlock()
		h.stop()
		<-h.exited
		req.AfterReply(h.dismiss)
		return h.reporting(nil, nil)
	}
	return nil, rpc.Errorf(rpc.CodeUnknownMethod, "unknownMethod",
		"this agent's holder is from an older build and has no %s; stop and resume the agent", req.Method)
}

// locked decodes a request's params and acts on them under the holder's lock.
func locked[P, R any](h *holder, req *rpc.Request, act func(P) (R, error)) (any, error) {
	var params P
	if err := req.Decode(&params); err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return act(params)
}

// reporting answers a request that has succeeded with the present report.
func (h *holder) reporting(_ any, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.told, nil
}

// greet puts a daemon in charge, in place of any that came before it. A dead daemon's greeting
// may be read after its successor's.
func (h *holder) greet(daemon *rpc.Conn, arrival int) Hello {
	if arrival > h.daemonArrival {
		h.daemon, h.daemonArrival = daemon, arrival
	}
	return Hello{ProtocolVersion: protocolVersion, PID: os.Getpid(), Record: h.spec.Record, Report: h.told, HelperEnv: h.spec.HelperEnv}
}

func (h *holder) takeStatus(params statusParams) {
	if params.Kind != h.report.Kind || h.hasExited() {
		return
	}
	status := params.Status
	// A call outlasts the next run of a status line, but not its turn.
	h.report.Call, status.Call = cmp.Or(status.Call, h.report.Call), ""
	if last := h.report.Status; status.ModelID == "" || status.ModelID == last.ModelID {
		status.ModelID, status.Context.Limit = last.ModelID, cmp.Or(status.Context.Limit, last.Context.Limit)
	}
	status.Limits = cmp.Or(status.Limits, h.report.Status.Limits)
	h.report.Status = status
	h.publish()
}

// typeKeys types as a person would. Each key is a write of its own, as from a keyboard.
func (h *holder) typeKeys(params rpc.KeysParams) error {
	if h.hasExited() {
		return rpc.Errorf(rpc.CodeRefused, "exited", "the agent has exited; use agentd resume")
	}
	var presses []string
	if params.Text != "" {
		presses = append(presses, params.Text)
	}
	for _, name := range params.Keys {
		key, err := keys.Parse(name, h.watch.term.Modes().AppCursorKeys)
		if err != nil {
			return rpc.Errorf(rpc.CodeInvalidParams, "unknownKey", "%v", err)
		}
		presses = append(presses, key)
	}
	for i, press := range presses {
		if i > 0 {
			h.pauseUntil(time.Now().Add(gapAfter(presses[i-1])))
		}
		h.personTypes([]byte(press))
		h.publish()
	}
	// So that a look at the state right afterwards sees what the keys did.
	typedAt := h.keyboard.typedAt
	h.awaitScreen(echoFor, func(aca.Reading) bool { return h.watch.motion.changedAt.After(typedAt) })
	return nil
}

// gapAfter keeps keys apart as fingers do. CLIs take a burst of text and Enter for a paste,
// and Escape with the next key for an Alt chord.
func gapAfter(press string) time.Duration {
	if press == aca.Escape || (len(press) > 1 && !strings.HasPrefix(press, aca.Escape)) {
		return 250 * time.Millisecond
	}
	return 20 * time.Millisecond
}
