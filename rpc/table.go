package rpc

import (
	"reflect"
	"slices"
	"sync"
)

// Method declares a request or a notification. The daemon's dispatch, the forwarding to other
// machines and the editors' types all come from these declarations.
type Method struct {
	Name string
	// Result is nil for a notification.
	Params, Result reflect.Type
	Traits         Trait
}

// Trait is a set of facts about a request.
type Trait uint8

// The traits.
const (
	// Waits marks a request that waits for something, and so holds up no later one.
	Waits Trait = 1 << iota
	// Forwarded marks one that another machine answers for its own agents.
	Forwarded
	// Repeatable marks one that only reads or that carries a key, so that it may be made again after a cut.
	Repeatable
)

// Is reports whether the method has a trait.
func (m Method) Is(trait Trait) bool { return m.Traits&trait != 0 }

func declare[Params, Result any](name string, traits Trait) Method {
	return Method{name, reflect.TypeFor[Params](), reflect.TypeFor[Result](), traits}
}

// Requests returns all that a client can ask. The caller must not change the list.
var Requests = sync.OnceValue(func() []Method {
	return []Method{
		declare[InitializeParams, InitializeResult](MethodInitialize, 0),
		declare[struct{}, DaemonStatus](MethodDaemonStatus, 0),
		declare[AccessParams, Access](MethodDaemonAccess, 0),
		declare[struct{}, Caller](MethodDaemonAsAgent, 0),
		declare[struct{}, struct{}](MethodDaemonStop, 0),
		declare[struct{}, HostList](MethodHostList, 0),
		declare[KindListParams, KindList](MethodKindList, Forwarded|Repeatable),
		declare[ListParams, AgentList](MethodAgentList, 0),
		declare[SubscribeParams, Subscription](MethodAgentSubscribe, 0),
		declare[AgentParams, Agent](MethodAgentGet, Forwarded|Repeatable),
		declare[WaitParams, Agent](MethodAgentWait, Waits|Forwarded|Repeatable),
		declare[AgentParams, Explanation](MethodAgentExplain, Forwarded|Repeatable),
		declare[AgentParams, Trace](MethodAgentTrace, Forwarded|Repeatable),
		declare[TurnParams, Reply](MethodAgentReply, Waits|Forwarded|Repeatable),
		declare[AgentParams, TurnList](MethodAgentTurns, Waits|Forwarded|Repeatable),
		declare[LogParams, LogPage](MethodAgentLog, Waits|Forwarded|Repeatable),
		declare[DiffParams, Diff](MethodAgentDiff, Waits|Forwarded|Repeatable),
		declare[FileParams, Content](MethodAgentFile, Waits|Forwarded|Repeatable),
		declare[CompareParams, Content](MethodAgentCompare, Waits|Forwarded|Repeatable),
		declare[AgentParams, Terminal](MethodAgentTerminal, Forwarded),
		declare[AgentParams, Agent](MethodAgentMarkSeen, Forwarded),
		declare[StartParams, Agent](MethodAgentStart, Forwarded),
		declare[ResumeParams, Agent](MethodAgentResume, Forwarded),
		declare[HandoffParams, Agent](MethodAgentHandoff, Waits|Forwarded|Repeatable),
		declare[AgentParams, Agent](MethodAgentInterrupt, Waits|Forwarded),
		declare[StopParams, Agent](MethodAgentStop, Waits|Forwarded),
		declare[RenameParams, Agent](MethodAgentRename, Forwarded),
		declare[RemoveParams, Agent](MethodAgentRemove, Waits|Forwarded),
		declare[LandParams, Landing](MethodAgentLand, Waits|Forwarded),
		declare[PruneParams, PruneResult](MethodAgentPrune, Waits|Forwarded),
		declare[ProjectParams, Project](MethodProjectGet, Waits|Forwarded|Repeatable),
		declare[TrustParams, Project](MethodProjectTrust, Forwarded|Repeatable),
		declare[SendParams, Message](MethodAgentSend, Forwarded|Repeatable),
		declare[InsertParams, Agent](MethodAgentInsert, Forwarded),
		declare[KeysParams, Agent](MethodAgentKeys, Forwarded),
		declare[AnswerParams, AnswerResult](MethodAgentAnswer, Waits|Forwarded),
		declare[AgentParams, Agent](MethodAgentContinue, Forwarded),
		declare[MessageListParams, MessageList](MethodMessageList, Forwarded|Repeatable),
		declare[MessageParams, Message](MethodMessageGet, Forwarded|Repeatable),
		declare[MessageWaitParams, Message](MethodMessageWait, Waits|Forwarded|Repeatable),
		declare[MessageParams, Message](MethodMessageCancel, Forwarded),
		declare[MessageEditParams, Message](MethodMessageEdit, Forwarded),
		declare[MessageEditParams, Message](MethodMessageRetry, Forwarded|Repeatable),
		declare[MessageParams, Message](MethodMessageHold, Forwarded),
		declare[MessageParams, Message](MethodMessageRelease, Forwarded),
		declare[SearchParams, SearchResult](MethodSessionSearch, Waits|Forwarded|Repeatable),
		declare[UsageParams, UsageReport](MethodSessionUsage, Waits|Forwarded|Repeatable),
		declare[AgentParams, Review](MethodReviewGet, Forwarded|Repeatable),
		declare[CommentParams, Comment](MethodReviewComment, Forwarded),
		declare[CommentEditParams, Comment](MethodReviewEdit, Forwarded),
		declare[CommentDeleteParams, Review](MethodReviewDelete, Forwarded),
		declare[ReviewSendParams, Message](MethodReviewSend, Forwarded),
		declare[ReviewAcceptParams, Agent](MethodReviewAccept, Forwarded),
		declare[AgentParams, Review](MethodReviewDiscard, Forwarded),
		declare[UndoParams, Undo](MethodAgentUndo, Waits|Forwarded),
		declare[RedoParams, Undo](MethodAgentRedo, Waits|Forwarded),
		declare[PlanRunParams, Plan](MethodPlanRun, 0),
		declare[PlanResumeParams, Plan](MethodPlanResume, 0),
		declare[struct{}, PlanList](MethodPlanList, 0),
		declare[PlanParams, Plan](MethodPlanGet, 0),
		declare[PlanWaitParams, Plan](MethodPlanWait, Waits),
		declare[PlanParams, Plan](MethodPlanStop, Waits),
	}
})

// FindRequest returns the request with that name.
func FindRequest(name string) (method Method, ok bool) {
	if i := slices.IndexFunc(Requests(), func(m Method) bool { return m.Name == name }); i >= 0 {
		return Requests()[i], true
	}
	return method, false
}

// Notifications returns all that the daemon can tell.
func Notifications() []Method {
	return []Method{
		{Name: MethodAgentDidChange, Params: reflect.TypeFor[AgentChange]()},
		{Name: MethodAgentDidRemove, Params: reflect.TypeFor[AgentRemoval]()},
		{Name: MethodAgentEvent, Params: reflect.TypeFor[AgentEvent]()},
		{Name: MethodAgentSetupOutput, Params: reflect.TypeFor[SetupOutput]()},
		{Name: MethodAgentLandProgress, Params: reflect.TypeFor[LandProgress]()},
		{Name: MethodMessageDidChange, Params: reflect.TypeFor[MessageChange]()},
		{Name: MethodSessionIndexProgress, Params: reflect.TypeFor[IndexProgress]()},
		{Name: MethodReviewDidChange, Params: reflect.TypeFor[ReviewChange]()},
		{Name: MethodPlanDidChange, Params: reflect.TypeFor[PlanChange]()},
	}
}
