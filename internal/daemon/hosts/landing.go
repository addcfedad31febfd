package hosts

import "agentd/rpc"

// hearLanding passes the progress of an agent's landing to a client until that is done.
func (l *link) hearLanding(land *rpc.Request, agent string) (done func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.landers == nil {
		l.landers = map[*rpc.Request]string{}
	}
	l.landers[land] = agent
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.landers, land)
	}
}

func (l *link) tellLanders(notification *rpc.Request) {
	var progress rpc.LandProgress
	if notification.Decode(&progress) != nil {
		return
	}
	id, name := progress.Agent, progress.Name
	progress.Agent, progress.Name = l.qualify(id), l.qualify(name)
	l.mu.Lock()
	defer l.mu.Unlock()
	for land, agent := range l.landers {
		if agent == id || agent == name {
			land.Conn.Notify(notification.Method, progress)
		}
	}
}

func (l *link) qualifyPruned(result *rpc.PruneResult) {
	for _, list := range [][]rpc.Pruned{result.Removed, result.Kept} {
		for i := range list {
			list[i].Agent, list[i].Name = l.qualify(list[i].Agent), l.qualify(list[i].Name)
		}
	}
}
