package rpc

// Host is another machine in config.toml.
type Host struct {
	Name      string `json:"name"`
	Connected bool   `json:"connected"`
	// Error says why the last connection failed or ended.
	Error string `json:"error,omitempty"`
}

// HostList is the result of host/list.
type HostList struct {
	Hosts []Host `json:"hosts"`
}
