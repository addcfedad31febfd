// Generated from the Go package rpc by `make generate`. Do not edit. docs/protocol.md says what the fields mean.

export const protocolVersion = 1;

export interface Access {
  dir: boolean;
  keychain: boolean;
}

export interface AccessParams {
  dir: string;
}

export interface Agent {
  id: string;
  name: string;
  kind: string;
  cwd?: string;
  pid?: number;
  project?: string;
  checkout?: string;
  branch?: string;
  title?: string;
  host?: string;
  managed: boolean;
  sidechain: boolean;
  startedBy?: string;
  helperOf?: string;
  delegate?: boolean;
  handedTo?: string;
  status?: string;
  needsYou: boolean;
  failure?: Failure;
  continuesAt?: string;
  limits?: Limit[];
  stuck?: string;
  process?: string;
  exitCode?: number;
  ending?: string;
  signal?: string;
  activity: string;
  doing?: string;
  turn: string;
  turnNumber?: number;
  unseen: boolean;
  ready: boolean;
  heldBy?: string;
  draft: boolean;
  question?: Question;
  unreadable?: boolean;
  model?: string;
  context?: Context;
  transcript?: Transcript;
  usage?: Usage;
  changes?: Changes;
  warning?: string;
  queued: number;
  paused: boolean;
  lastSend?: string;
  lastActivity?: string;
  stateSince?: string;
}

export interface AgentChange {
  seq: number;
  agent: Agent;
}

export interface AgentEvent {
  seq: number;
  type: string;
  text: string;
  agent: Agent;
}

export interface AgentList {
  agents: Agent[];
  unreachable?: Host[];
}

export interface AgentParams {
  agent: string;
}

export interface AgentRemoval {
  seq: number;
  id: string;
}

export interface AnswerParams {
  agent: string;
  question: string;
  options?: number[];
  text?: string;
}

export interface AnswerResult {
  answered: string;
  next?: Question;
}

export interface Caller {
  id: string;
  name: string;
  project: string;
}

export interface Changes {
  files: number;
  added: number;
  removed: number;
}

export interface Comment {
  id: number;
  path: string;
  line: number;
  endLine: number;
  text: string;
  code: string;
  outdated: boolean;
  old: boolean;
  createdAt: string;
}

export interface CommentDeleteParams {
  agent: string;
  comment: number;
}

export interface CommentEditParams {
  agent: string;
  comment: number;
  text: string;
}

export interface CommentParams {
  agent: string;
  path: string;
  line: number;
  endLine?: number;
  text: string;
  code?: string;
  old?: boolean;
}

export interface CompareParams {
  agent: string;
  oldBlob: string;
  newBlob: string;
}

export interface Content {
  text?: string;
  base64?: string;
  size: number;
  binary: boolean;
}

export interface Context {
  used: number;
  limit?: number;
}

export interface DaemonStatus {
  pid: number;
  socket: string;
  version: string;
  protocolVersion: number;
  log: string;
  startedAt: string;
  agents: number;
  clients: number;
  goroutines: number;
  problems?: string[];
}

export interface Diff {
  root: string;
  files: FileChange[];
  changes: Changes;
  truncated: boolean;
  patch?: Content;
  through?: number;
  running: boolean;
  approximate: boolean;
  shared: boolean;
  notes?: string[];
}

export interface DiffParams {
  agent: string;
  turn?: number;
  all?: boolean;
  branch?: boolean;
  base?: string;
  paths?: string[];
  patch?: boolean;
  hunks?: boolean;
}

export interface Evidence {
  source: string;
  says: string;
}

export interface Explanation {
  agent: Agent;
  why: string;
  evidence: Evidence[];
}

export interface Failure {
  kind: string;
  text?: string;
  resetsAt?: string;
  lifted?: boolean;
}

export interface FileChange {
  path: string;
  oldPath?: string;
  status: string;
  added: number;
  removed: number;
  binary: boolean;
  skipped: boolean;
  oldBlob?: string;
  newBlob?: string;
  oldMode?: string;
  newMode?: string;
  hunks?: Hunk[];
}

export interface FileDiff {
  path: string;
  before: string;
  after: string;
}

export interface FileParams {
  agent: string;
  blob?: string;
  path?: string;
  maxBytes?: number;
}

export interface HandoffParams {
  agent: string;
  to: string;
  name?: string;
  text?: string;
  env?: Record<string, string>;
  force?: boolean;
}

export interface Host {
  name: string;
  connected: boolean;
  error?: string;
}

export interface HostList {
  hosts: Host[];
}

export interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  text: string;
}

export interface IndexProgress {
  done: number;
  total: number;
}

export interface InitializeParams {
  protocolVersion?: number;
  clientName?: string;
  capabilities?: unknown;
}

export interface InitializeResult {
  protocolVersion: number;
  version: string;
  capabilities: Record<string, boolean>;
  windowMinutes: number;
  defaultFilter: string;
}

export interface InsertParams {
  agent: string;
  text: string;
}

export interface KeysParams {
  agent: string;
  text?: string;
  keys?: string[];
}

export interface Kind {
  kind: string;
  name: string;
  command: string[];
  installed: boolean;
  sendsInTurn: boolean;
  takesMcp?: boolean;
  delegate?: boolean;
  experimental?: boolean;
}

export interface KindList {
  kinds: Kind[];
}

export interface KindListParams {
  env?: Record<string, string>;
  host?: string;
}

export interface LandParams {
  agent: string;
  into?: string;
  squash?: boolean;
  message?: string;
  check?: string;
  noCheck?: boolean;
  keep?: boolean;
  fix?: boolean;
  dryRun?: boolean;
  env?: Record<string, string>;
}

export interface LandProgress {
  agent: string;
  name: string;
  step: string;
  text?: string;
  output?: string;
}

export interface LandedCommit {
  id: string;
  subject: string;
}

export interface Landing {
  agent: string;
  name: string;
  branch: string;
  into: string;
  worktree: string;
  commits: LandedCommit[];
  uncommitted: string[];
  message?: string;
  check?: string;
  untrusted: boolean;
  conflicts?: string[];
  steps?: string[];
  commit?: string;
  fixes: number;
  removed: boolean;
  recovered?: string;
  warning?: string;
}

export interface Limit {
  minutes?: number;
  usedPercent: number;
  resetsAt?: string;
}

export interface ListParams {
  filter?: string;
  windowMinutes?: number;
  all?: boolean;
  local?: boolean;
}

export interface LogEntry {
  id: string;
  turn?: number;
  opens?: boolean;
  role: string;
  text: string;
  tool?: string;
  input?: string;
  result?: string;
  writes?: string[];
  note?: string;
  failed?: boolean;
  pending?: boolean;
  truncated?: boolean;
  at?: string;
}

export interface LogPage {
  entries: LogEntry[];
  before?: string;
  after: string;
  more: boolean;
  reset?: boolean;
  focus?: string;
}

export interface LogParams {
  agent: string;
  first?: boolean;
  last?: number;
  turn?: number;
  unseen?: boolean;
  at?: string;
  before?: string;
  after?: string;
  wait?: boolean;
  tools?: boolean;
}

export interface Message {
  id: string;
  agent: string;
  text: string;
  truncated: boolean;
  when: string;
  command: boolean;
  key?: string;
  status: string;
  heldBy?: string;
  from?: string;
  at?: string;
  atReset?: boolean;
  reason?: string;
  dismissed: boolean;
  turn?: string;
  turnNumber?: number;
  reply?: string;
  createdAt: string;
  sentAt?: string;
}

export interface MessageChange {
  seq: number;
  message: Message;
}

export interface MessageEditParams {
  id?: string;
  agent?: string;
  text?: string;
  when?: string;
  at?: string;
  timeZone?: string;
}

export interface MessageList {
  messages: Message[];
}

export interface MessageListParams {
  agent?: string;
  open?: boolean;
  local?: boolean;
}

export interface MessageParams {
  id: string;
}

export interface MessageWaitParams {
  id: string;
  for?: string;
  timeoutMs?: number;
}

export interface Option {
  label: string;
  description?: string;
  takes: string;
  selected: boolean;
  ticked: boolean;
  note: boolean;
  refuses: boolean;
  grants?: string;
}

export interface Plan {
  id: string;
  name: string;
  file: string;
  cwd: string;
  state: string;
  parallel: number;
  needsEnv: boolean;
  revision: number;
  tasks: Task[];
  startedAt: string;
  endedAt?: string;
}

export interface PlanChange {
  seq: number;
  plan: Plan;
}

export interface PlanList {
  plans: Plan[];
}

export interface PlanParams {
  plan?: string;
}

export interface PlanResumeParams {
  plan?: string;
  env?: Record<string, string>;
}

export interface PlanRunParams {
  file: string;
  text?: string;
  cwd?: string;
  env?: Record<string, string>;
  again?: boolean;
}

export interface PlanWaitParams {
  plan?: string;
  after?: number;
  timeoutMs?: number;
}

export interface Project {
  file: string;
  setup: string[];
  check?: string;
  base?: string;
  digest?: string;
  trusted: boolean;
}

export interface ProjectParams {
  agent?: string;
  cwd?: string;
  host?: string;
}

export interface PruneParams {
  dryRun?: boolean;
  env?: Record<string, string>;
  host?: string;
}

export interface PruneResult {
  removed: Pruned[];
  kept: Pruned[];
}

export interface Pruned {
  agent: string;
  name: string;
  branch?: string;
  worktree: string;
  why?: string;
}

export interface Question {
  id: string;
  kind: string;
  text: string;
  detail?: string;
  diff?: FileDiff[];
  options: Option[];
  cut: boolean;
  heldBy?: string;
}

export interface RedoParams {
  agent: string;
  dryRun?: boolean;
  tell?: boolean;
  expect?: string;
}

export interface RemoveParams {
  agent: string;
  worktree?: boolean;
  force?: boolean;
  env?: Record<string, string>;
}

export interface RenameParams {
  agent: string;
  name: string;
}

export interface Reply {
  text: string;
  turn: string;
  turnNumber?: number;
  failure?: Failure;
}

export interface ResumeParams {
  agent: string;
  env?: Record<string, string>;
  force?: boolean;
}

export interface Review {
  agent: string;
  comments: Comment[];
}

export interface ReviewAcceptParams {
  agent: string;
  through?: number;
}

export interface ReviewChange {
  seq: number;
  review: Review;
}

export interface ReviewSendParams {
  agent: string;
  text?: string;
  through?: number;
}

export interface SearchHit {
  agent: string;
  formerName?: string;
  kind: string;
  sessionId: string;
  cwd?: string;
  title?: string;
  role: string;
  snippet: string;
  at?: string;
}

export interface SearchParams {
  query: string;
  project?: string;
  kind?: string;
  since?: string;
  limit?: number;
  host?: string;
}

export interface SearchResult {
  hits: SearchHit[];
  more: boolean;
}

export interface SendParams {
  agent: string;
  text: string;
  when?: string;
  command?: boolean;
  key?: string;
  at?: string;
  timeZone?: string;
}

export interface SetupOutput {
  name: string;
  branch: string;
  text: string;
}

export interface StartParams {
  command?: string[];
  name?: string;
  kind?: string;
  cwd?: string;
  env?: Record<string, string>;
  prompt?: string;
  cols?: number;
  rows?: number;
  host?: string;
  worktree?: Worktree;
  delegate?: boolean;
}

export interface StopParams {
  agent: string;
  helpers?: boolean;
}

export interface SubscribeParams {
  windowMinutes?: number;
  all?: boolean;
  local?: boolean;
  events?: boolean;
  reviews?: boolean;
}

export interface Subscription {
  agents: Agent[];
  seq: number;
}

export interface Task {
  name: string;
  kind: string;
  after?: string[];
  worktree?: string;
  state: string;
  agent?: string;
  agentName?: string;
  message?: string;
  retried?: number;
  checkLog?: string;
  landed?: string;
  reason?: string;
  startedAt?: string;
  endedAt?: string;
}

export interface Terminal {
  socket?: string;
  command?: string[];
}

export interface Trace {
  path?: string;
  sessionId?: string;
  boundBy?: string;
  agent: string;
  bound: boolean;
  roots?: string[];
  why: string;
}

export interface Transcript {
  path?: string;
  sessionId?: string;
  boundBy?: string;
}

export interface TrustParams {
  agent?: string;
  cwd?: string;
  host?: string;
  digest?: string;
  revoke?: boolean;
}

export interface TurnList {
  turns: TurnSummary[];
}

export interface TurnParams {
  agent: string;
  turn?: number;
}

export interface TurnSummary {
  number: number;
  state: string;
  prompt?: string;
  reply?: string;
  truncated: boolean;
  failure?: Failure;
  message?: string;
  startedAt?: string;
  endedAt?: string;
  changes?: Changes;
  noCheckpoint?: string;
  approximate: boolean;
  shared: boolean;
  undone: boolean;
  usage?: Usage;
}

export interface Undo {
  turn: number;
  dryRun: boolean;
  files: UndoFile[];
  token: string;
  notes: string[];
  tell: string;
  message?: string;
}

export interface UndoFile {
  path: string;
  status: string;
  added: number;
  removed: number;
  binary: boolean;
  merged: boolean;
}

export interface UndoParams {
  agent: string;
  turn?: number;
  paths?: string[];
  dryRun?: boolean;
  force?: boolean;
  tell?: boolean;
  expect?: string;
}

export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface UsageParams {
  agent?: string;
  by?: string;
  since?: string;
  timeZone?: string;
  host?: string;
}

export interface UsageReport {
  rows: UsageRow[];
}

export interface UsageRow {
  key: string;
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface WaitParams {
  agent: string;
  for: string;
  timeoutMs?: number;
}

export interface Worktree {
  branch: string;
  base?: string;
  setup?: string[];
}

/** Each request's params and result. */
export interface Requests {
  initialize: [InitializeParams, InitializeResult];
  "daemon/status": [Record<string, never>, DaemonStatus];
  "daemon/access": [AccessParams, Access];
  "daemon/asAgent": [Record<string, never>, Caller];
  "daemon/stop": [Record<string, never>, Record<string, never>];
  "host/list": [Record<string, never>, HostList];
  "kind/list": [KindListParams, KindList];
  "agent/list": [ListParams, AgentList];
  "agent/subscribe": [SubscribeParams, Subscription];
  "agent/get": [AgentParams, Agent];
  "agent/wait": [WaitParams, Agent];
  "agent/explain": [AgentParams, Explanation];
  "agent/trace": [AgentParams, Trace];
  "agent/reply": [TurnParams, Reply];
  "agent/turns": [AgentParams, TurnList];
  "agent/log": [LogParams, LogPage];
  "agent/diff": [DiffParams, Diff];
  "agent/file": [FileParams, Content];
  "agent/compare": [CompareParams, Content];
  "agent/terminal": [AgentParams, Terminal];
  "agent/markSeen": [AgentParams, Agent];
  "agent/start": [StartParams, Agent];
  "agent/resume": [ResumeParams, Agent];
  "agent/handoff": [HandoffParams, Agent];
  "agent/interrupt": [AgentParams, Agent];
  "agent/stop": [StopParams, Agent];
  "agent/rename": [RenameParams, Agent];
  "agent/remove": [RemoveParams, Agent];
  "agent/land": [LandParams, Landing];
  "agent/prune": [PruneParams, PruneResult];
  "project/get": [ProjectParams, Project];
  "project/trust": [TrustParams, Project];
  "agent/send": [SendParams, Message];
  "agent/insert": [InsertParams, Agent];
  "agent/keys": [KeysParams, Agent];
  "agent/answer": [AnswerParams, AnswerResult];
  "agent/continue": [AgentParams, Agent];
  "message/list": [MessageListParams, MessageList];
  "message/get": [MessageParams, Message];
  "message/wait": [MessageWaitParams, Message];
  "message/cancel": [MessageParams, Message];
  "message/edit": [MessageEditParams, Message];
  "message/retry": [MessageEditParams, Message];
  "message/hold": [MessageParams, Message];
  "message/release": [MessageParams, Message];
  "session/search": [SearchParams, SearchResult];
  "session/usage": [UsageParams, UsageReport];
  "review/get": [AgentParams, Review];
  "review/comment": [CommentParams, Comment];
  "review/edit": [CommentEditParams, Comment];
  "review/delete": [CommentDeleteParams, Review];
  "review/send": [ReviewSendParams, Message];
  "review/accept": [ReviewAcceptParams, Agent];
  "review/discard": [AgentParams, Review];
  "agent/undo": [UndoParams, Undo];
  "agent/redo": [RedoParams, Undo];
  "plan/run": [PlanRunParams, Plan];
  "plan/resume": [PlanResumeParams, Plan];
  "plan/list": [Record<string, never>, PlanList];
  "plan/get": [PlanParams, Plan];
  "plan/wait": [PlanWaitParams, Plan];
  "plan/stop": [PlanParams, Plan];
}

/** Each notification's params. */
export interface Notifications {
  "agent/didChange": AgentChange;
  "agent/didRemove": AgentRemoval;
  "agent/event": AgentEvent;
  "agent/setupOutput": SetupOutput;
  "agent/landProgress": LandProgress;
  "message/didChange": MessageChange;
  "session/indexProgress": IndexProgress;
  "review/didChange": ReviewChange;
  "plan/didChange": PlanChange;
}
