package rpc

// Requests, each with its params and result.
const (
	MethodInitialize   = "initialize"    // InitializeParams → InitializeResult
	MethodDaemonStatus = "daemon/status" // none → DaemonStatus
	MethodDaemonAccess = "daemon/access" // AccessParams → Access
	MethodDaemonStop   = "daemon/stop"   // none → {}
	MethodHostList     = "host/list"     // none → HostList
	MethodKindList     = "kind/list"     // KindListParams → KindList

	MethodAgentList      = "agent/list"      // ListParams → AgentList
	MethodAgentSubscribe = "agent/subscribe" // SubscribeParams → Subscription
	MethodAgentGet       = "agent/get"       // AgentParams → Agent
	MethodAgentWait      = "agent/wait"      // WaitParams → Agent
	MethodAgentExplain   = "agent/explain"   // AgentParams → Explanation
	MethodAgentTrace     = "agent/trace"     // AgentParams → Trace
	MethodAgentReply     = "agent/reply"     // TurnParams → Reply
	MethodAgentTurns     = "agent/turns"     // AgentParams → TurnList
	MethodAgentTerminal  = "agent/terminal"  // AgentParams → Terminal
	MethodAgentMarkSeen  = "agent/markSeen"  // AgentParams → Agent

	MethodAgentStart     = "agent/start"     // StartParams → Agent
	MethodAgentResume    = "agent/resume"    // ResumeParams → Agent
	MethodAgentInterrupt = "agent/interrupt" // AgentParams → Agent
	MethodAgentStop      = "agent/stop"      // AgentParams → Agent
	MethodAgentRename    = "agent/rename"    // RenameParams → Agent
	MethodAgentRemove    = "agent/remove"    // RemoveParams → Agent

	MethodAgentSend     = "agent/send"     // SendParams → Message
	MethodAgentInsert   = "agent/insert"   // InsertParams → Agent
	MethodAgentKeys     = "agent/keys"     // KeysParams → Agent
	MethodAgentAnswer   = "agent/answer"   // AnswerParams → AnswerResult
	MethodAgentContinue = "agent/continue" // AgentParams → Agent

	MethodMessageList    = "message/list"    // MessageListParams → MessageList
	MethodMessageGet     = "message/get"     // MessageParams → Message
	MethodMessageWait    = "message/wait"    // MessageWaitParams → Message
	MethodMessageCancel  = "message/cancel"  // MessageParams → Message
	MethodMessageEdit    = "message/edit"    // MessageEditParams → Message
	MethodMessageRetry   = "message/retry"   // MessageEditParams → Message
	MethodMessageHold    = "message/hold"    // MessageParams → Message
	MethodMessageRelease = "message/release" // MessageParams → Message

	MethodPlanRun    = "plan/run"    // PlanRunParams → Plan
	MethodPlanResume = "plan/resume" // PlanResumeParams → Plan
	MethodPlanList   = "plan/list"   // none → PlanList
	MethodPlanGet    = "plan/get"    // PlanParams → Plan
	MethodPlanWait   = "plan/wait"   // PlanWaitParams → Plan
	MethodPlanStop   = "plan/stop"   // PlanParams → Plan
)

// Notifications. The first is the client's; the others follow agent/subscribe.
const (
	MethodCancelRequest    = "$/cancelRequest"   // {id}
	MethodAgentDidChange   = "agent/didChange"   // AgentChange
	MethodAgentDidRemove   = "agent/didRemove"   // AgentRemoval
	MethodAgentEvent       = "agent/event"       // AgentEvent
	MethodMessageDidChange = "message/didChange" // MessageChange
	MethodPlanDidChange    = "plan/didChange"    // PlanChange
)

// MethodAgentSetupOutput is a notification with SetupOutput, for the client whose agent/start runs a set-up.
const MethodAgentSetupOutput = "agent/setupOutput"
