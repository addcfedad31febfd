package daemon

import (
	"reflect"
	"sync"

	"agentd/internal/system/version"
	"agentd/rpc"
)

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
		rpc.MethodAgentCompare:   taking((*daemon).compareSides),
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

// handle answers one request: it applies the guards if an agent asks, forwards what is for another machine,
// and otherwise runs the handler in its place among the connection's requests.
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
	d.enterLane(c)
	defer c.leaveLane()
	if method.Is(rpc.Waits) {
		c.Detach()
	}
	return answer(d, c)
}
