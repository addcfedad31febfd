package daemon

import (
	"strings"

	"agentd/internal/daemon/hosts"
	"agentd/rpc"
)

func (d *daemon) openHosts() {
	locked := func(do func()) {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.ctx.Err() == nil {
			do()
		}
	}
	d.hosts = hosts.New(d.ctx, d.Env, hosts.Events{
		Agent:   func(before, after *rpc.Agent) { locked(func() { d.broadcastAgent(before, after) }) },
		Removed: func(id string) { locked(func() { d.broadcastRemoval(id, audienceOf(id)) }) },
		Review:  func(review rpc.Review) { locked(func() { d.broadcastReview(review) }) },
		Message: func(m rpc.Message) { locked(func() { d.broadcastMessage(m) }) },
	})
	d.currentHosts()
}

// currentHosts returns the hosts as config.toml has them now.
func (d *daemon) currentHosts() *hosts.Hosts {
	cfg, _ := d.settings.current()
	d.hosts.Configure(cfg.Hosts)
	return d.hosts
}

// hostOf returns the other machine that a request is for, if any.
func (d *daemon) hostOf(c *call) string {
	host := hosts.Target(c.Request)
	if host == "" || d.currentHosts().Has(host) {
		return host
	}
	var params struct{ Host string }
	// A name with a slash is then only a bad name.
	_ = c.Decode(&params)
	return params.Host
}

// audienceOf keeps news of other machines from the daemons that mirror this one.
func audienceOf(id string) func(*subscriber) bool {
	remote := strings.Contains(id, "/")
	return func(s *subscriber) bool { return !remote || !s.local }
}

func (d *daemon) listHosts(*call, struct{}) (rpc.HostList, error) {
	return rpc.HostList{Hosts: d.currentHosts().List()}, nil
}

func (d *daemon) unreachableHosts() (lost []rpc.Host) {
	for _, host := range d.currentHosts().List() {
		if !host.Connected {
			lost = append(lost, host)
		}
	}
	return lost
}
