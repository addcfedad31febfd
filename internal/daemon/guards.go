package daemon

import (
	"slices"
	"sync"

	"agentd/rpc"
)

// A guard answers an agent's request in place of the method's own handler.
type guard func(*daemon, *call) (any, error)

// guards has all that an agent may ask. Any other method, also one that is added later, is a person's alone.
var guards = sync.OnceValue(func() map[string]guard {
	inProject, ownHelper := after((*daemon).checkInProject), after((*daemon).checkOwnHelper)
	return map[string]guard{
		rpc.MethodInitialize:    unguarded,
		rpc.MethodDaemonStatus:  unguarded,
		rpc.MethodDaemonAsAgent: unguarded,
		rpc.MethodKindList:      taking((*daemon).listKindsFor).do,

		rpc.MethodAgentList:      taking((*daemon).listFor).do,
		rpc.MethodAgentSubscribe: taking((*daemon).subscribeFor).do,
		rpc.MethodAgentGet:       inProject,
		rpc.MethodAgentExplain:   inProject,
		rpc.MethodAgentTrace:     inProject,
		rpc.MethodAgentReply:     inProject,
		rpc.MethodAgentTurns:     inProject,
		rpc.MethodAgentDiff:      inProject,
		rpc.MethodAgentFile:      inProject,
		rpc.MethodAgentCompare:   inProject,
		rpc.MethodReviewGet:      inProject,
		rpc.MethodSessionUsage:   inProject,
		rpc.MethodAgentLog:       after((*daemon).checkLog),
		rpc.MethodSessionSearch:  taking((*daemon).searchFor).do,
		rpc.MethodAgentWait:      taking((*daemon).waitAs).do,

		rpc.MethodAgentStart:     taking((*daemon).startHelper).do,
		rpc.MethodAgentStop:      ownHelper,
		rpc.MethodAgentInterrupt: ownHelper,
		rpc.MethodAgentMarkSeen:  ownHelper,

		rpc.MethodAgentSend:     taking((*daemon).sendAs).do,
		rpc.MethodMessageList:   taking((*daemon).listMessagesFor).do,
		rpc.MethodMessageGet:    after((*daemon).checkMessageInProject),
		rpc.MethodMessageWait:   taking((*daemon).waitForMessageAs).do,
		rpc.MethodMessageCancel: after((*daemon).checkOwnMessage),
	}
})

func unguarded(d *daemon, c *call) (any, error) { return handlers()[c.Method].do(d, c) }

// after makes a guard that hands a request on once it has passed a check.
func after[P any](check func(*daemon, *asker, P) error) guard {
	return func(d *daemon, c *call) (any, error) {
		var params P
		if err := c.Decode(&params); err != nil {
			return nil, err
		}
		if err := check(d, c.asker, params); err != nil {
			return nil, err
		}
		return unguarded(d, c)
	}
}

// guardFor returns what answers a request: for a person, the method's own handler.
func (d *daemon) guardFor(c *call, host string) (guard, error) {
	if c.asker = d.askerOf(c); c.asker == nil {
		return unguarded, nil
	}
	answer := guards()[c.Method]
	switch {
	case answer == nil:
		return nil, personOnly(c.asker, c.Method)
	case host != "":
		return nil, rpc.Errorf(rpc.CodeRefused, "otherProject", "an agent works only in its own project, on its own machine")
	}
	return answer, nil
}

func personOnly(a *asker, what string) error {
	return rpc.Errorf(rpc.CodeRefused, "personOnly",
		"%s is for a person, and this comes from the agent %s; tell the person what you need, and do not look for another way", what, a.called())
}

// visible finds an agent of the asker's project.
func (d *daemon) visible(a *asker, nameOrID string) (rpc.Agent, error) {
	found, err := d.find(nameOrID)
	if err == nil && !a.sees(&found) {
		return rpc.Agent{}, rpc.Errorf(rpc.CodeRefused, "otherProject", "%.80q is not in your project, %s; an agent reaches only the agents there", nameOrID, a.project)
	}
	return found, err
}

func (d *daemon) checkInProject(a *asker, params rpc.AgentParams) error {
	_, err := d.visible(a, params.Agent)
	return err
}

func (d *daemon) checkOwnHelper(a *asker, params rpc.AgentParams) error {
	found, err := d.visible(a, params.Agent)
	if err == nil && !a.started(&found) {
		return rpc.Errorf(rpc.CodeRefused, "notYours", "you did not start %s, and may do this only to an agent that you started; send it a message, or ask the person", found.Name)
	}
	return err
}

// checkLog keeps an agent from marking as seen what a person has yet to read.
func (d *daemon) checkLog(a *asker, params rpc.LogParams) error {
	if params.Unseen {
		return d.checkOwnHelper(a, rpc.AgentParams{Agent: params.Agent})
	}
	return d.checkInProject(a, rpc.AgentParams{Agent: params.Agent})
}

// visibleMessage finds a message that the asker sent, or one to an agent of its project.
func (d *daemon) visibleMessage(a *asker, id string) (rpc.Message, error) {
	m, err := d.loadMessage(id)
	if err == nil && m.From != a.id {
		_, err = d.visible(a, m.Agent)
	}
	return m.Message, err
}

func (d *daemon) checkMessageInProject(a *asker, params rpc.MessageParams) error {
	_, err := d.visibleMessage(a, params.ID)
	return err
}

func (d *daemon) checkOwnMessage(a *asker, params rpc.MessageParams) error {
	m, err := d.visibleMessage(a, params.ID)
	if err == nil && m.From != a.id {
		return rpc.Errorf(rpc.CodeRefused, "notYours", "you did not send message %s, so you may not cancel it", m.ID)
	}
	return err
}

func (a *asker) keepVisible(agents []rpc.Agent) []rpc.Agent {
	return slices.DeleteFunc(agents, func(other rpc.Agent) bool { return !a.sees(&other) })
}

func (d *daemon) listFor(c *call, params rpc.ListParams) (rpc.AgentList, error) {
	params.Local = true
	list, err := d.list(c, params)
	return rpc.AgentList{Agents: c.asker.keepVisible(list.Agents)}, err
}

func (d *daemon) subscribeFor(c *call, params rpc.SubscribeParams) (rpc.Subscription, error) {
	params.Local, params.Reviews = true, false
	subscription, err := d.subscribe(c, params)
	subscription.Agents = c.asker.keepVisible(subscription.Agents)
	return subscription, err
}

// mayHear reports whether a notification is about the asker's project. The caller holds the lock.
func (d *daemon) mayHear(a *asker, method string, fields map[string]any) bool {
	if about, ok := fields["agent"].(*rpc.Agent); ok {
		return a.sees(about)
	}
	if m, ok := fields["message"].(rpc.Message); ok {
		r := d.agents[m.Agent]
		return r != nil && a.sees(&r.snapshot.Load().Agent)
	}
	// A removal has only an id.
	return method == rpc.MethodAgentDidRemove
}

func (d *daemon) listMessagesFor(c *call, params rpc.MessageListParams) (rpc.MessageList, error) {
	if params.Agent != "" {
		if _, err := d.visible(c.asker, params.Agent); err != nil {
			return rpc.MessageList{}, err
		}
	}
	params.Local = true
	list, err := d.listMessages(c, params)
	visible := map[string]bool{}
	for _, r := range d.runners() {
		visible[r.id] = c.asker.sees(&r.snapshot.Load().Agent)
	}
	list.Messages = slices.DeleteFunc(list.Messages, func(m rpc.Message) bool { return !visible[m.Agent] })
	return list, err
}

func (d *daemon) searchFor(c *call, params rpc.SearchParams) (rpc.SearchResult, error) {
	params.Project = c.asker.project
	result, err := d.search(c, params)
	// A search also finds the projects that lie inside this one's folder.
	result.Hits = slices.DeleteFunc(result.Hits, func(hit rpc.SearchHit) bool { return d.places.of(hit.Cwd).Project != c.asker.project })
	return result, err
}
