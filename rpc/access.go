package rpc

// AccessParams names an absolute directory for daemon/access to try.
type AccessParams struct {
	Dir string `json:"dir"`
}

// Access is what a process can reach. An agent has the daemon's access, not that of the client that starts it.
type Access struct {
	// Dir is true if the directory can be listed.
	Dir bool `json:"dir"`
	// Keychain is true if macOS's default keychain is unlocked.
	Keychain bool `json:"keychain"`
}
