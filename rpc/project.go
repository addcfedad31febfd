package rpc

// The methods for a project's .agentd.toml.
const (
	MethodProjectGet   = "project/get"
	MethodProjectTrust = "project/trust"
)

// ProjectParams names a project by one of its agents, or else by a directory in it, which defaults to the client's.
type ProjectParams struct {
	Agent string `json:"agent,omitempty"`
	Cwd   string `json:"cwd,omitempty"`
	Host  string `json:"host,omitempty"`
}

// TrustParams lets a project's commands run, or with Revoke no longer.
type TrustParams struct {
	Agent string `json:"agent,omitempty"`
	Cwd   string `json:"cwd,omitempty"`
	Host  string `json:"host,omitempty"`
	// Digest is that of the Project that the person was shown. If the commands have changed since, nothing is trusted.
	Digest string `json:"digest,omitempty"`
	Revoke bool   `json:"revoke,omitempty"`
}

// Project is what a project's .agentd.toml says. Without that file it says nothing, and is trusted.
type Project struct {
	File  string   `json:"file"`
	Setup []string `json:"setup"`
	Check string   `json:"check,omitempty"`
	Base  string   `json:"base,omitempty"`
	// Digest stands for the commands. It is empty if there are none.
	Digest string `json:"digest,omitempty"`
	// Trusted is false while there are commands that the person has not agreed to.
	Trusted bool `json:"trusted"`
}
