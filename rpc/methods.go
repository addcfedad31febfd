package rpc

// The names of requests. Requests says what each takes and gives.
const (
	MethodInitialize   = "initialize"
	MethodDaemonStatus = "daemon/status"
	MethodDaemonAccess = "daemon/access"
	MethodDaemonStop   = "daemon/stop"
	MethodHostList     = "host/list"
	MethodKindList     = "kind/list"

	MethodAgentList      = "agent/list"
	MethodAgentSubscribe = "agent/subscribe"
	MethodAgentGet       = "agent/get"
	MethodAgentWait      = "agent/wait"
	MethodAgentExplain   = "agent/explain"
	MethodAgentTrace     = "agent/trace"
	MethodAgentReply     = "agent/reply"
	MethodAgentTurns     = "agent/turns"
	MethodAgentTerminal  = "agent/terminal"
	MethodAgentMarkSeen  = "agent/markSeen"

	MethodAgentStart     = "agent/start"
	MethodAgentResume    = "agent/resume"
	MethodAgentInterrupt = "agent/interrupt"
	MethodAgentStop      = "agent/stop"
	MethodAgentRename    = "agent/rename"
	MethodAgentRemove    = "agent/remove"

	MethodAgentSend     = "agent/send"
	MethodAgentInsert   = "agent/insert"
	MethodAgentKeys     = "agent/keys"
	MethodAgentAnswer   = "agent/answer"
	MethodAgentContinue = "agent/continue"

	MethodMessageList    = "message/list"
	MethodMessageGet     = "message/get"
	MethodMessageWait    = "message/wait"
	MethodMessageCancel  = "message/cancel"
	MethodMessageEdit    = "message/edit"
	MethodMessageRetry   = "message/retry"
	MethodMessageHold    = "message/hold"
	MethodMessageRelease = "message/release"

	MethodPlanRun    = "plan/run"
	MethodPlanResume = "plan/resume"
	MethodPlanList   = "plan/list"
	MethodPlanGet    = "plan/get"
	MethodPlanWait   = "plan/wait"
	MethodPlanStop   = "plan/stop"
)

// Notifications. The first is the client's; the others follow agent/subscribe.
const (
	MethodCancelRequest    = "$/cancelRequest" // {id}
	MethodAgentDidChange   = "agent/didChange"
	MethodAgentDidRemove   = "agent/didRemove"
	MethodAgentEvent       = "agent/event"
	MethodMessageDidChange = "message/didChange"
	MethodPlanDidChange    = "plan/didChange"
)

// MethodAgentSetupOutput is a notification with SetupOutput, for the client whose agent/start runs a set-up.
const MethodAgentSetupOutput = "agent/setupOutput"
