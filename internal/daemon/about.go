package daemon

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"agentd/internal/system/platform"
	"agentd/internal/system/version"
	"agentd/rpc"
)

func (d *daemon) initialize(_ *call, params rpc.InitializeParams) (rpc.InitializeResult, error) {
	switch theirs := params.ProtocolVersion; {
	case theirs != nil && *theirs > rpc.ProtocolVersion:
		return rpc.InitializeResult{}, rpc.Errorf(rpc.CodeVersion, "daemonBehind",
			"the daemon is behind: it speaks protocol %d, older than the client's %d; upgrade agentd and run agentd daemon restart, which stops no agent",
			rpc.ProtocolVersion, *theirs)
	case theirs != nil && *theirs < rpc.ProtocolVersion:
		return rpc.InitializeResult{}, rpc.Errorf(rpc.CodeVersion, "clientBehind",
			"the client is behind: it speaks protocol %d, older than the daemon's %d; upgrade the client", *theirs, rpc.ProtocolVersion)
	}
	capabilities := map[string]bool{rpc.CapabilityAt: true}
	for _, method := range rpc.Requests() {
		capabilities[method.Name] = true
	}
	cfg, _ := d.settings.current()
	return rpc.InitializeResult{
		ProtocolVersion: rpc.ProtocolVersion, Version: version.String(), Capabilities: capabilities,
		WindowMinutes: cfg.WindowMinutes, DefaultFilter: cfg.DefaultFilter,
	}, nil
}

func (d *daemon) status(*call, struct{}) (rpc.DaemonStatus, error) {
	problems := d.library.Problems()
	if _, err := d.settings.current(); err != nil {
		problems = append(slices.Clip(problems), err.Error())
	}
	if err := d.store.Intact(); err != nil {
		problems = append(slices.Clip(problems), err.Error())
	}
	for _, host := range d.unreachableHosts() {
		problems = append(slices.Clip(problems), "the host "+host.Name+" cannot be reached: "+host.Error)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return rpc.DaemonStatus{
		PID: os.Getpid(), Socket: d.Paths.Socket, Log: d.Paths.Log, StartedAt: d.startedAt,
		Version: version.String(), ProtocolVersion: rpc.ProtocolVersion,
		Agents: len(d.agents), Clients: len(d.clients), Goroutines: runtime.NumGoroutine(),
		Problems: slices.Concat(d.problems, problems),
	}, nil
}

func (d *daemon) access(c *call, params rpc.AccessParams) (rpc.Access, error) {
	if !filepath.IsAbs(params.Dir) {
		return rpc.Access{}, rpc.Errorf(rpc.CodeInvalidParams, "badDirectory", "dir is %.80q; give an absolute path", params.Dir)
	}
	c.Detach()
	return rpc.Access{Dir: platform.CanList(params.Dir), Keychain: platform.HasKeychain(c)}, nil
}
