package hosts

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"agentd/rpc"
)

func (l *link) qualify(nameOrID string) string { return l.name + "/" + nameOrID }

func (l *link) qualifyIfSet(id string) string {
	if id == "" {
		return ""
	}
	return l.qualify(id)
}

func (l *link) qualifyAgent(a *rpc.Agent) {
	a.ID, a.Name, a.Host = l.qualify(a.ID), l.qualify(a.Name), l.name
	a.StartedBy, a.HandedTo = l.qualifyIfSet(a.StartedBy), l.qualifyIfSet(a.HandedTo)
	a.HelperOf = l.qualifyIfSet(a.HelperOf)
	if a.Status == "" {
		// The host runs an older release.
		a.Summarize()
	}
}

func (l *link) qualifyMessage(m *rpc.Message) {
	m.ID, m.Agent, m.From = l.qualify(m.ID), l.qualify(m.Agent), l.qualifyIfSet(m.From)
}

func (l *link) qualifyMessages(list *rpc.MessageList) {
	for i := range list.Messages {
		l.qualifyMessage(&list.Messages[i])
	}
}

// qualifyError says where a host's refusal comes from. A command that it advises gets the
// agent's name as it is here, or it would act on a namesake on this machine.
func (l *link) qualifyError(err error) error {
	refusal, ok := errors.AsType[*rpc.Error](err)
	if !ok {
		return err
	}
	words := strings.Split(refusal.Message, " ")
	for i := 2; i < len(words); i++ {
		if words[i-2] != "agentd" {
			continue
		}
		if _, known := l.mirrorOf(words[i]); known {
			words[i] = l.qualify(words[i])
		}
	}
	return rpc.Errorf(refusal.Code, refusal.Reason, "on %s: %s", l.name, strings.Join(words, " "))
}

func (l *link) mirrored() []rpc.Agent {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.agents)
}

func (l *link) apply(req *rpc.Request) {
	var change struct {
		Agent   rpc.Agent
		Message rpc.Message
		Review  rpc.Review
		ID      string
	}
	if req.Decode(&change) != nil {
		return
	}
	switch req.Method {
	case rpc.MethodAgentDidChange:
		l.qualifyAgent(&change.Agent)
		l.put(change.Agent)
	case rpc.MethodAgentDidRemove:
		l.drop(l.qualify(change.ID))
	case rpc.MethodMessageDidChange:
		l.qualifyMessage(&change.Message)
		l.events.Message(change.Message)
	case rpc.MethodReviewDidChange:
		change.Review.Agent = l.qualify(change.Review.Agent)
		l.events.Review(change.Review)
	}
}

func (l *link) put(after rpc.Agent) {
	var before rpc.Agent
	l.mu.Lock()
	if i := slices.IndexFunc(l.agents, func(a rpc.Agent) bool { return a.ID == after.ID }); i >= 0 {
		before, l.agents[i] = l.agents[i], after
	} else {
		l.agents = append(l.agents, after)
	}
	l.mu.Unlock()
	if !reflect.DeepEqual(&before, &after) {
		l.events.Agent(&before, &after)
	}
}

func (l *link) drop(id string) {
	l.mu.Lock()
	l.agents = slices.DeleteFunc(l.agents, func(a rpc.Agent) bool { return a.ID == id })
	l.mu.Unlock()
	l.events.Removed(id)
}

func (l *link) replaceAll(agents []rpc.Agent) {
	present := map[string]bool{}
	for _, a := range agents {
		l.qualifyAgent(&a)
		present[a.ID] = true
		l.put(a)
		// A review may have been emptied meanwhile. The host goes on to tell of those that have comments.
		l.events.Review(rpc.Review{Agent: a.ID, Comments: []rpc.Comment{}})
	}
	for _, a := range l.mirrored() {
		if !present[a.ID] {
			l.drop(a.ID)
		}
	}
}

func (l *link) mirrorOf(nameOrID string) (rpc.Agent, bool) {
	wanted := l.qualify(nameOrID)
	for _, a := range l.mirrored() {
		if a.ID == wanted || a.Name == wanted {
			return a, true
		}
	}
	return rpc.Agent{}, false
}

func (l *link) markLost() {
	for _, a := range l.mirrored() {
		l.put(l.asLost(a))
	}
}

// asLost takes back all that a mirrored agent says of the present.
func (l *link) asLost(a rpc.Agent) rpc.Agent {
	a.Activity, a.Doing, a.Ready, a.HeldBy = rpc.ActivityUnknown, "", false, rpc.HoldUnknown
	a.Draft, a.Unseen, a.Question = false, false, nil
	a.Warning = "the host " + l.name + " cannot be reached"
	a.Unreadable, a.Stuck = false, ""
	a.Summarize()
	return a
}
