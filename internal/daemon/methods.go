package daemon

import (
	"context"
	"os"
	"reflect"
	"runtime"
	"slices"
	"sync"

	"agentd/internal/system/version"
	"agentd/rpc"
)

// call is one request, which ends when its client cancels it or leaves.
type call struct {
	context.Context
	*rpc.Request
	// peer is the pid of the client.
	peer int
	// lanes are its connection's, and leaveLane lets the next request about the same agent go on.
	lanes     *lanes
	leaveLane func()
	// origin is its connection's. The asker is nil unless it comes from an agent that is under the guards.
	origin *origin
	asker  *asker
}

// handler answers one of rpc.Requests. A test holds its types to the declared ones.
type handler struct {
	params, result reflect.Type
	do             func(*daemon, *call) (any, error)
}

// handlers is made when first used, since every command and holder is this same program.
var handlers = sync.OnceValue(func() map[string]handler {
	return map[string]handler{
		rpc.MethodInitialize:    taking((*daemon).initialize),
		rpc.MethodDaemonStatus:  taking((*daemon).status),
		rpc.MethodDaemonAccess:  taking((*daemon).access),
		rpc.MethodDaemonAsAgent: taking((*daemon).asAgent),
		rpc.MethodDaemonStop:    taking((*daemon).stopServing),
		rpc.MethodHostList:      taking((*daemon).listHosts),
		rpc.MethodKindList:      taking((*daemon).listKinds),

		rpc.MethodAgentList:      taking((*daemon).list),
		rpc.MethodAgentSubscribe: taking((*daemon).subscribe),
		rpc.MethodAgentGet:       taking((*daemon).get),
		rpc.MethodAgentWait:      taking((*daemon).wait),
		rpc.MethodAgentExplain:   taking((*daemon).explain),
		rpc.MethodAgentTrace:     taking((*daemon).trace),
		rpc.MethodAgentReply:     taking((*daemon).reply),
		rpc.MethodAgentTurns:     taking((*daemon).listTurns),
		rpc.MethodAgentLog:       taking((*daemon).readLog),
		rpc.MethodAgentDiff:      taking((*daemon).diff),
		rpc.MethodAgentFile:      taking((*daemon).fileContent),
		rpc.MethodAgentTerminal:  taking((*daemon).terminal),
		rpc.MethodAgentMarkSeen:  taking((*daemon).markSeen),

		rpc.MethodAgentStart:     taking((*daemon).start),
		rpc.MethodAgentResume:    taking((*daemon).resume),
		rpc.MethodAgentHandoff:   taking((*daemon).handOff),
		rpc.MethodAgentInterrupt: taking((*daemon).interrupt),
		rpc.MethodAgentStop:      taking((*daemon).stopAgent),
		rpc.MethodAgentRename:    taking((*daemon).rename),
		rpc.MethodAgentRemove:    taking((*daemon).remove),

		rpc.MethodAgentSend:     taking((*daemon).send),
		rpc.MethodAgentInsert:   taking((*daemon).insert),
		rpc.MethodAgentKeys:     taking((*daemon).keys),
		rpc.MethodAgentAnswer:   taking((*daemon).answer),
		rpc.MethodAgentContinue: taking((*daemon).continueQueue),

		rpc.MethodMessageList:    taking((*daemon).listMessages),
		rpc.MethodMessageGet:     taking((*daemon).getMessage),
		rpc.MethodMessageWait:    taking((*daemon).waitForMessage),
		rpc.MethodMessageCancel:  taking((*daemon).cancelMessage),
		rpc.MethodMessageEdit:    taking((*daemon).editMessage),
		rpc.MethodMessageHold:    taking((*daemon).holdMessage),
		rpc.MethodMessageRelease: taking((*daemon).releaseMessage),
		rpc.MethodMessageRetry:   taking((*daemon).retryMessage),

		rpc.MethodSessionSearch: taking((*daemon).search),
		rpc.MethodSessionUsage:  taking((*daemon).usage),

		rpc.MethodAgentLand:    taking((*daemon).land),
		rpc.MethodAgentPrune:   taking((*daemon).prune),
		rpc.MethodProjectGet:   taking((*daemon).getProject),
		rpc.MethodProjectTrust: taking((*daemon).trustProject),

		rpc.MethodReviewGet:     taking((*daemon).getReview),
		rpc.MethodReviewComment: taking((*daemon).addComment),
		rpc.MethodReviewEdit:    taking((*daemon).editComment),
		rpc.MethodReviewDelete:  taking((*daemon).deleteComment),
		rpc.MethodReviewSend:    taking((*daemon).sendReview),
		rpc.MethodReviewAccept:  taking((*daemon).acceptReview),
		rpc.MethodReviewDiscard: taking((*daemon).discardReview),
		rpc.MethodAgentUndo:     taking((*daemon).undo),
		rpc.MethodAgentRedo:     taking((*daemon).redo),

		rpc.MethodPlanRun:    taking((*daemon).runPlan),
		rpc.MethodPlanResume: taking((*daemon).resumePlan),
		rpc.MethodPlanList:   taking((*daemon).listPlans),
		rpc.MethodPlanGet:    taking((*daemon).getPlan),
		rpc.MethodPlanWait:   taking((*daemon).waitForPlan),
		rpc.MethodPlanStop:   taking((*daemon).stopPlan),
	}
})

// taking makes a handler of a function that takes decoded params.
func taking[P, R any](do func(*daemon, *call, P) (R, error)) handler {
	return handler{reflect.TypeFor[P](), reflect.TypeFor[R](), func(d *daemon, c *call) (any, error) {
		var params P
		if err := c.Decode(&params); err != nil {
			return nil, err
		}
		return do(d, c, params)
	}}
}

func (d *daemon) handle(c *call) (any, error) {
	method, ok := rpc.FindRequest(c.Method)
	if !ok {
		return nil, rpc.Errorf(rpc.CodeUnknownMethod, "unknownMethod",
			"this daemon (agentd %s) has no method %.80q; after an upgrade, run agentd daemon restart", version.String(), c.Method)
	}
	if err := c.pinTime(); err != nil {
		return nil, err
	}
	host := d.hostOf(c)
	answer, err := d.guardFor(c, host)
	if err != nil {
		return nil, err
	}
	if host != "" {
		return d.hosts.Forward(c, host, c.Request)
	}
	d.awaitTurn(c)
	defer c.leaveLane()
	if method.Is(rpc.Waits) {
		c.Detach()
	}
	return answer(d, c)
}

func (d *daemon) initialize(_ *call, params rpc.InitializeParams) (rpc.InitializeResult, error) {
	switch theirs := params.ProtocolVersion; {
	case theirs != nil && *theirs > rpc.ProtocolVersion:
		return rpc.InitializeResult{}, rpc.Errorf(rpc.CodeVersion, "daemonBehind",
			"the daemon is behind: it speaks protocol %d, older than the client's %d; upgrade agentd and run agentd daemon restart, which stops no agent",
			rpc.ProtocolVersion, *theirs)
	case theirs != nil && *theirs < rpc.ProtocolVersion:
		return rpc.InitializeResult{}, rpc.Errorf(rpc.CodeVersion, "clientBehind",
			"the client is behind: it speaks protocol %d, older than the daemon's %d; upgrade the client", *theirs, rpc.ProtocolVersion)
	}
	capabilities := map[string]bool{rpc.CapabilityAt: true}
	for _, method := range rpc.Requests() {
		capabilities[method.Name] = true
	}
	cfg, _ := d.settings.current()
	return rpc.InitializeResult{
		ProtocolVersion: rpc.ProtocolVersion, Version: version.String(), Capabilities: capabilities,
		WindowMinutes: cfg.WindowMinutes, DefaultFilter: cfg.DefaultFilter,
	}, nil
}

func (d *daemon) status(*call, struct{}) (rpc.DaemonStatus, error) {
	problems := d.library.Problems()
	if _, err := d.settings.current(); err != nil {
		problems = append(slices.Clip(problems), err.Error())
	}
	if err := d.store.Intact(); err != nil {
		problems = append(slices.Clip(problems), err.Error())
	}
	for _, host := range d.unreachableHosts() {
		problems = append(slices.Clip(problems), "the host "+host.Name+" cannot be reached: "+host.Error)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return rpc.DaemonStatus{
		PID: os.Getpid(), Socket: d.Paths.Socket, Log: d.Paths.Log, StartedAt: d.startedAt,
		Version: version.String(), ProtocolVersion: rpc.ProtocolVersion,
		Agents: len(d.agents), Clients: len(d.clients), Goroutines: runtime.NumGoroutine(),
		Problems: slices.Concat(d.problems, problems),
	}, nil
}

func (d *daemon) stopServing(c *call, _ struct{}) (struct{}, error) {
	c.AfterReply(d.stop)
	return struct{}{}, nil
}
