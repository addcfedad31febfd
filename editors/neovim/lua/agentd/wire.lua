---@meta
-- Generated from the Go package rpc by `make generate`. Do not edit. docs/protocol.md says what the fields mean.

---@class agentd.Access
---@field dir boolean
---@field keychain boolean

---@class agentd.AccessParams
---@field dir string

---@class agentd.Agent
---@field id string
---@field name string
---@field kind string
---@field cwd? string
---@field pid? integer
---@field project? string
---@field checkout? string
---@field branch? string
---@field title? string
---@field host? string
---@field managed boolean
---@field sidechain boolean
---@field startedBy? string
---@field helperOf? string
---@field delegate? boolean
---@field handedTo? string
---@field status? string
---@field needsYou boolean
---@field failure? agentd.Failure
---@field continuesAt? string
---@field limits? agentd.Limit[]
---@field stuck? string
---@field process? string
---@field exitCode? integer
---@field ending? string
---@field signal? string
---@field activity string
---@field doing? string
---@field turn string
---@field turnNumber? integer
---@field unseen boolean
---@field ready boolean
---@field heldBy? string
---@field draft boolean
---@field question? agentd.Question
---@field unreadable? boolean
---@field model? string
---@field context? agentd.Context
---@field transcript? agentd.Transcript
---@field usage? agentd.Usage
---@field changes? agentd.Changes
---@field warning? string
---@field queued integer
---@field paused boolean
---@field lastSend? string
---@field lastActivity? string
---@field stateSince? string

---@class agentd.AgentChange
---@field seq integer
---@field agent agentd.Agent

---@class agentd.AgentEvent
---@field seq integer
---@field type string
---@field text string
---@field agent agentd.Agent

---@class agentd.AgentList
---@field agents agentd.Agent[]
---@field unreachable? agentd.Host[]

---@class agentd.AgentParams
---@field agent string

---@class agentd.AgentRemoval
---@field seq integer
---@field id string

---@class agentd.AnswerParams
---@field agent string
---@field question string
---@field options? integer[]
---@field text? string

---@class agentd.AnswerResult
---@field answered string
---@field next? agentd.Question

---@class agentd.Caller
---@field id string
---@field name string
---@field project string

---@class agentd.Changes
---@field files integer
---@field added integer
---@field removed integer

---@class agentd.Comment
---@field id integer
---@field path string
---@field line integer
---@field endLine integer
---@field text string
---@field code string
---@field outdated boolean
---@field old boolean
---@field createdAt string

---@class agentd.CommentDeleteParams
---@field agent string
---@field comment integer

---@class agentd.CommentEditParams
---@field agent string
---@field comment integer
---@field text string

---@class agentd.CommentParams
---@field agent string
---@field path string
---@field line integer
---@field endLine? integer
---@field text string
---@field code? string
---@field old? boolean

---@class agentd.CompareParams
---@field agent string
---@field oldBlob string
---@field newBlob string

---@class agentd.Content
---@field text? string
---@field base64? string
---@field size integer
---@field binary boolean

---@class agentd.Context
---@field used integer
---@field limit? integer

---@class agentd.DaemonStatus
---@field pid integer
---@field socket string
---@field version string
---@field protocolVersion integer
---@field log string
---@field startedAt string
---@field agents integer
---@field clients integer
---@field goroutines integer
---@field problems? string[]

---@class agentd.Diff
---@field root string
---@field files agentd.FileChange[]
---@field changes agentd.Changes
---@field truncated boolean
---@field patch? agentd.Content
---@field through? integer
---@field running boolean
---@field approximate boolean
---@field shared boolean
---@field notes? string[]

---@class agentd.DiffParams
---@field agent string
---@field turn? integer
---@field all? boolean
---@field branch? boolean
---@field base? string
---@field paths? string[]
---@field patch? boolean
---@field hunks? boolean

---@class agentd.Evidence
---@field source string
---@field says string

---@class agentd.Explanation
---@field agent agentd.Agent
---@field why string
---@field evidence agentd.Evidence[]

---@class agentd.Failure
---@field kind string
---@field text? string
---@field resetsAt? string
---@field lifted? boolean

---@class agentd.FileChange
---@field path string
---@field oldPath? string
---@field status string
---@field added integer
---@field removed integer
---@field binary boolean
---@field skipped boolean
---@field oldBlob? string
---@field newBlob? string
---@field oldMode? string
---@field newMode? string
---@field hunks? agentd.Hunk[]

---@class agentd.FileDiff
---@field path string
---@field before string
---@field after string

---@class agentd.FileParams
---@field agent string
---@field blob? string
---@field path? string
---@field maxBytes? integer

---@class agentd.HandoffParams
---@field agent string
---@field to string
---@field name? string
---@field text? string
---@field env? table<string, string>
---@field force? boolean

---@class agentd.Host
---@field name string
---@field connected boolean
---@field error? string

---@class agentd.HostList
---@field hosts agentd.Host[]

---@class agentd.Hunk
---@field oldStart integer
---@field oldLines integer
---@field newStart integer
---@field newLines integer
---@field text string

---@class agentd.IndexProgress
---@field done integer
---@field total integer

---@class agentd.InitializeParams
---@field protocolVersion? integer
---@field clientName? string
---@field capabilities? any

---@class agentd.InitializeResult
---@field protocolVersion integer
---@field version string
---@field capabilities table<string, boolean>
---@field windowMinutes number
---@field defaultFilter string

---@class agentd.InsertParams
---@field agent string
---@field text string

---@class agentd.KeysParams
---@field agent string
---@field text? string
---@field keys? string[]

---@class agentd.Kind
---@field kind string
---@field name string
---@field command string[]
---@field installed boolean
---@field sendsInTurn boolean
---@field takesMcp? boolean
---@field delegate? boolean
---@field experimental? boolean

---@class agentd.KindList
---@field kinds agentd.Kind[]

---@class agentd.KindListParams
---@field env? table<string, string>
---@field host? string

---@class agentd.LandParams
---@field agent string
---@field into? string
---@field squash? boolean
---@field message? string
---@field check? string
---@field noCheck? boolean
---@field keep? boolean
---@field fix? boolean
---@field dryRun? boolean
---@field env? table<string, string>

---@class agentd.LandProgress
---@field agent string
---@field name string
---@field step string
---@field text? string
---@field output? string

---@class agentd.LandedCommit
---@field id string
---@field subject string

---@class agentd.Landing
---@field agent string
---@field name string
---@field branch string
---@field into string
---@field worktree string
---@field commits agentd.LandedCommit[]
---@field uncommitted string[]
---@field message? string
---@field check? string
---@field untrusted boolean
---@field conflicts? string[]
---@field steps? string[]
---@field commit? string
---@field fixes integer
---@field removed boolean
---@field recovered? string
---@field warning? string

---@class agentd.Limit
---@field minutes? integer
---@field usedPercent integer
---@field resetsAt? string

---@class agentd.ListParams
---@field filter? string
---@field windowMinutes? number
---@field all? boolean
---@field local? boolean

---@class agentd.LogEntry
---@field id string
---@field turn? integer
---@field opens? boolean
---@field role string
---@field text string
---@field tool? string
---@field input? string
---@field result? string
---@field writes? string[]
---@field note? string
---@field failed? boolean
---@field pending? boolean
---@field truncated? boolean
---@field at? string

---@class agentd.LogPage
---@field entries agentd.LogEntry[]
---@field before? string
---@field after string
---@field more boolean
---@field reset? boolean
---@field focus? string

---@class agentd.LogParams
---@field agent string
---@field first? boolean
---@field last? integer
---@field turn? integer
---@field unseen? boolean
---@field at? string
---@field before? string
---@field after? string
---@field wait? boolean
---@field tools? boolean

---@class agentd.Message
---@field id string
---@field agent string
---@field text string
---@field truncated boolean
---@field when string
---@field command boolean
---@field key? string
---@field status string
---@field heldBy? string
---@field from? string
---@field at? string
---@field atReset? boolean
---@field reason? string
---@field dismissed boolean
---@field turn? string
---@field turnNumber? integer
---@field reply? string
---@field createdAt string
---@field sentAt? string

---@class agentd.MessageChange
---@field seq integer
---@field message agentd.Message

---@class agentd.MessageEditParams
---@field id? string
---@field agent? string
---@field text? string
---@field when? string
---@field at? string
---@field timeZone? string

---@class agentd.MessageList
---@field messages agentd.Message[]

---@class agentd.MessageListParams
---@field agent? string
---@field open? boolean
---@field local? boolean

---@class agentd.MessageParams
---@field id string

---@class agentd.MessageWaitParams
---@field id string
---@field for? string
---@field timeoutMs? integer

---@class agentd.Option
---@field label string
---@field description? string
---@field takes string
---@field selected boolean
---@field ticked boolean
---@field note boolean
---@field refuses boolean
---@field grants? string

---@class agentd.Plan
---@field id string
---@field name string
---@field file string
---@field cwd string
---@field state string
---@field parallel integer
---@field needsEnv boolean
---@field revision integer
---@field tasks agentd.Task[]
---@field startedAt string
---@field endedAt? string

---@class agentd.PlanChange
---@field seq integer
---@field plan agentd.Plan

---@class agentd.PlanList
---@field plans agentd.Plan[]

---@class agentd.PlanParams
---@field plan? string

---@class agentd.PlanResumeParams
---@field plan? string
---@field env? table<string, string>

---@class agentd.PlanRunParams
---@field file string
---@field text? string
---@field cwd? string
---@field env? table<string, string>
---@field again? boolean

---@class agentd.PlanWaitParams
---@field plan? string
---@field after? integer
---@field timeoutMs? integer

---@class agentd.Project
---@field file string
---@field setup string[]
---@field check? string
---@field base? string
---@field digest? string
---@field trusted boolean

---@class agentd.ProjectParams
---@field agent? string
---@field cwd? string
---@field host? string

---@class agentd.PruneParams
---@field dryRun? boolean
---@field env? table<string, string>
---@field host? string

---@class agentd.PruneResult
---@field removed agentd.Pruned[]
---@field kept agentd.Pruned[]

---@class agentd.Pruned
---@field agent string
---@field name string
---@field branch? string
---@field worktree string
---@field why? string

---@class agentd.Question
---@field id string
---@field kind string
---@field text string
---@field detail? string
---@field diff? agentd.FileDiff[]
---@field options agentd.Option[]
---@field cut boolean
---@field heldBy? string

---@class agentd.RedoParams
---@field agent string
---@field dryRun? boolean
---@field tell? boolean
---@field expect? string

---@class agentd.RemoveParams
---@field agent string
---@field worktree? boolean
---@field force? boolean
---@field env? table<string, string>

---@class agentd.RenameParams
---@field agent string
---@field name string

---@class agentd.Reply
---@field text string
---@field turn string
---@field turnNumber? integer
---@field failure? agentd.Failure

---@class agentd.ResumeParams
---@field agent string
---@field env? table<string, string>
---@field force? boolean

---@class agentd.Review
---@field agent string
---@field comments agentd.Comment[]

---@class agentd.ReviewAcceptParams
---@field agent string
---@field through? integer

---@class agentd.ReviewChange
---@field seq integer
---@field review agentd.Review

---@class agentd.ReviewSendParams
---@field agent string
---@field text? string
---@field through? integer

---@class agentd.SearchHit
---@field agent string
---@field formerName? string
---@field kind string
---@field sessionId string
---@field cwd? string
---@field title? string
---@field role string
---@field snippet string
---@field at? string

---@class agentd.SearchParams
---@field query string
---@field project? string
---@field kind? string
---@field since? string
---@field limit? integer
---@field host? string

---@class agentd.SearchResult
---@field hits agentd.SearchHit[]
---@field more boolean

---@class agentd.SendParams
---@field agent string
---@field text string
---@field when? string
---@field command? boolean
---@field key? string
---@field at? string
---@field timeZone? string

---@class agentd.SetupOutput
---@field name string
---@field branch string
---@field text string

---@class agentd.StartParams
---@field command? string[]
---@field name? string
---@field kind? string
---@field cwd? string
---@field env? table<string, string>
---@field prompt? string
---@field cols? integer
---@field rows? integer
---@field host? string
---@field worktree? agentd.Worktree
---@field delegate? boolean

---@class agentd.StopParams
---@field agent string
---@field helpers? boolean

---@class agentd.SubscribeParams
---@field windowMinutes? number
---@field all? boolean
---@field local? boolean
---@field events? boolean
---@field reviews? boolean

---@class agentd.Subscription
---@field agents agentd.Agent[]
---@field seq integer

---@class agentd.Task
---@field name string
---@field kind string
---@field after? string[]
---@field worktree? string
---@field state string
---@field agent? string
---@field agentName? string
---@field message? string
---@field retried? integer
---@field checkLog? string
---@field landed? string
---@field reason? string
---@field startedAt? string
---@field endedAt? string

---@class agentd.Terminal
---@field socket? string
---@field command? string[]

---@class agentd.Trace
---@field path? string
---@field sessionId? string
---@field boundBy? string
---@field agent string
---@field bound boolean
---@field roots? string[]
---@field why string

---@class agentd.Transcript
---@field path? string
---@field sessionId? string
---@field boundBy? string

---@class agentd.TrustParams
---@field agent? string
---@field cwd? string
---@field host? string
---@field digest? string
---@field revoke? boolean

---@class agentd.TurnList
---@field turns agentd.TurnSummary[]

---@class agentd.TurnParams
---@field agent string
---@field turn? integer

---@class agentd.TurnSummary
---@field number integer
---@field state string
---@field prompt? string
---@field reply? string
---@field truncated boolean
---@field failure? agentd.Failure
---@field message? string
---@field startedAt? string
---@field endedAt? string
---@field changes? agentd.Changes
---@field noCheckpoint? string
---@field approximate boolean
---@field shared boolean
---@field undone boolean
---@field usage? agentd.Usage

---@class agentd.Undo
---@field turn integer
---@field dryRun boolean
---@field files agentd.UndoFile[]
---@field token string
---@field notes string[]
---@field tell string
---@field message? string

---@class agentd.UndoFile
---@field path string
---@field status string
---@field added integer
---@field removed integer
---@field binary boolean
---@field merged boolean

---@class agentd.UndoParams
---@field agent string
---@field turn? integer
---@field paths? string[]
---@field dryRun? boolean
---@field force? boolean
---@field tell? boolean
---@field expect? string

---@class agentd.Usage
---@field input integer
---@field output integer
---@field cacheRead integer
---@field cacheWrite integer

---@class agentd.UsageParams
---@field agent? string
---@field by? string
---@field since? string
---@field timeZone? string
---@field host? string

---@class agentd.UsageReport
---@field rows agentd.UsageRow[]

---@class agentd.UsageRow
---@field key string
---@field input integer
---@field output integer
---@field cacheRead integer
---@field cacheWrite integer

---@class agentd.WaitParams
---@field agent string
---@field for string
---@field timeoutMs? integer

---@class agentd.Worktree
---@field branch string
---@field base? string
---@field setup? string[]
