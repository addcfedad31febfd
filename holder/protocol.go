package holder

import (
	"encoding/json"
	"path/filepath"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/rpc"
)

// A holder outlives its daemon, so later builds must understand all that is in this file.
// Add to it; never rename or remove.

// protocolVersion rises when a holder learns something that a daemon may depend on.
const protocolVersion = 1

const (
	methodHello     = "holder/hello"
	methodOffer     = "holder/offer"
	methodWithdraw  = "holder/withdraw"
	methodInsert    = "holder/insert"
	methodAnswer    = "holder/answer"
	methodKeys      = "holder/keys"
	methodInterrupt = "holder/interrupt"
	methodStatus    = "holder/status"
	methodStop      = "holder/stop"
	methodReport    = "holder/didChange"
)

// The variables that a holder adds to its agent's environment.
const (
	// EnvAgent is the agent's id.
	EnvAgent = "AGENTD_AGENT"
	// EnvHolder is the holder's control socket.
	EnvHolder = "AGENTD_HOLDER"
)

// envStatus set to 0 in an agent's environment keeps OSC 7501 unanswered and unread.
const envStatus = "AGENTD_PROGRAM_STATUS"

// Files is where one holder's files lie.
type Files struct {
	// Folder is the run folder, and Agent the agent's id.
	Folder string `json:"folder"`
	Agent  string `json:"agent"`
}

// ControlSuffix ends the name of every holder's control socket.
const ControlSuffix = ".ctl"

// Control is the socket for the daemon and for hooks.
func (f Files) Control() string { return filepath.Join(f.Folder, f.Agent+ControlSuffix) }

// Terminal is the socket for attach, peek and record.
func (f Files) Terminal() string { return filepath.Join(f.Folder, f.Agent+".tty") }

// Extras is a folder for the files that a CLI needs for one run.
func (f Files) Extras() string { return filepath.Join(f.Folder, f.Agent+".files") }

// exit holds the last report, for a daemon that was not there to get it.
func (f Files) exit() string { return filepath.Join(f.Folder, f.Agent+".exit") }

// Spec says what a holder runs. It travels on the holder's stdin, so that the
// environment is never in a file or a process list.
type Spec struct {
	Files Files `json:"files"`
	// Path is the program's file, and Args its arguments, starting with its name.
	Path string   `json:"path"`
	Args []string `json:"args"`
	Cwd  string   `json:"cwd"`
	Env  rpc.Env  `json:"env"`
	Cols int      `json:"cols"`
	Rows int      `json:"rows"`
	// Additions are the parts of Args to leave out if the CLI rejects them.
	Additions []aca.Addition `json:"additions,omitempty"`
	// Record is the daemon's own description of the agent. The holder gives it back in
	// Hello, so that the agent can be adopted even if the store is lost.
	Record json.RawMessage `json:"record,omitempty"`
	// Profiles is the part of the config from which the holder's caller builds its CLIs.
	Profiles json.RawMessage `json:"profiles,omitempty"`
	// HelperEnv is the environment for the agents that this one starts. The holder gives it back in Hello, since it is never stored.
	HelperEnv rpc.Env `json:"helperEnv,omitzero"`
}

// Hello is a holder's answer to a daemon that takes charge of it.
type Hello struct {
	ProtocolVersion int             `json:"protocolVersion"`
	PID             int             `json:"pid"`
	Record          json.RawMessage `json:"record,omitempty"`
	Report          Report          `json:"report"`
	HelperEnv       rpc.Env         `json:"helperEnv,omitzero"`
}

// Report is all that a holder tells. It sends a whole one at each change.
type Report struct {
	Seq uint64 `json:"seq"`
	// Kind, PID and Group are those of the program in the foreground.
	Kind     string      `json:"kind"`
	PID      int         `json:"pid"`
	Group    int         `json:"group"`
	Process  rpc.Process `json:"process"`
	ExitCode *int        `json:"exitCode,omitempty"`
	// Stopped is true once the holder has been asked to end the agent.
	Stopped bool `json:"stopped,omitempty"`
	// LeftOut are the flags of ours that the CLI has rejected, and now runs without.
	LeftOut []string `json:"leftOut,omitempty"`
	// InShell is true once a shell has been in the foreground, in which a person may move about.
	InShell bool `json:"inShell,omitempty"`
	// Cwd is where that program really runs.
	Cwd  string     `json:"cwd,omitempty"`
	View state.View `json:"view"`
	// Turns rises whenever a turn starts.
	Turns int `json:"turns"`
	// Looked is true once a person has typed or come back since the last turn.
	Looked bool `json:"looked,omitempty"`
	// Interrupted is true if the holder itself interrupted the latest turn.
	Interrupted bool       `json:"interrupted,omitempty"`
	Session     string     `json:"session,omitempty"`
	Status      aca.Status `json:"status,omitzero"`
	// Call is the latest Status.Call of the running turn.
	Call string `json:"call,omitempty"`
	// Delivery is the fate of the latest offer. A holder takes one offer at a time.
	Delivery Delivery `json:"delivery,omitzero"`
}

// Offer is a message for the holder's inbox.
type Offer struct {
	ID      string   `json:"id"`
	Kind    string   `json:"kind"`
	Text    string   `json:"text"`
	When    rpc.When `json:"when"`
	Command bool     `json:"command,omitempty"`
}

// Delivery is what became of an offer.
type Delivery struct {
	ID      string  `json:"id"`
	Outcome Outcome `json:"outcome"`
	Reason  string  `json:"reason,omitempty"`
	// Turns is Report.Turns just before Enter.
	Turns int `json:"turns"`
	// Joined is true if Enter was pressed during a turn.
	Joined bool `json:"joined,omitempty"`
	// Turnless is true if no turn need be seen to follow.
	Turnless bool `json:"turnless,omitempty"`
	// Interrupted is true once the message has had its one interrupt.
	Interrupted bool `json:"interrupted,omitempty"`
	// Echoed is true if the CLI's history shows the text, and its turn is yet to be seen.
	Echoed bool `json:"echoed,omitempty"`
}

// Outcome is how far a delivery got.
type Outcome string

// The outcomes.
const (
	// OutcomePending is still in the holder's hands.
	OutcomePending Outcome = "pending"
	// OutcomeRefused left nothing in the agent, and may be offered again.
	OutcomeRefused Outcome = "refused"
	// OutcomeSubmitted left the box after our Enter.
	OutcomeSubmitted Outcome = "submitted"
	// OutcomeWithdrawn and OutcomeFailed were not submitted.
	OutcomeWithdrawn Outcome = "withdrawn"
	OutcomeFailed    Outcome = "failed"
	// OutcomeUnconfirmed may have been.
	OutcomeUnconfirmed Outcome = "unconfirmed"
)

type statusParams struct {
	Kind   string     `json:"kind"`
	Status aca.Status `json:"status"`
}
