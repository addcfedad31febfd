package faults

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"agentd/internal/system/proc"
	"agentd/internal/system/sock"
	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

// Subscribers join while agents come, work, change and go. One of them never reads.
func TestEverySubscriberEndsEqualToAListAndNothingLeaks(t *testing.T) {
	agentCount, subscriberCount := sized(16, 200), sized(8, 50)
	s, random := sandbox(t), seeded(t)
	// One agent's whole life, so that what the daemon opens on first use is not taken for a leak.
	first := startFakes(s, 1, fake.Faults{})[0]
	first.Send("hello").AwaitReply()
	first.Do(rpc.MethodAgentRemove)
	before := idleResources(t, s)

	stalled, err := sock.Dial(pathsOf(s).Socket)
	must(t, err)
	defer stalled.Close()
	_, err = fmt.Fprintf(stalled, `{"jsonrpc":"2.0","id":1,"method":%q}`+"\n", rpc.MethodAgentSubscribe)
	must(t, err)
	var agents []*testrig.Fake
	var mirrors []*mirror
	for n := range agentCount {
		agent := s.StartFake(fake.Faults{})
		agents = append(agents, agent)
		// Long texts soon fill the socket of the one that never reads.
		agent.Send(strings.Repeat("word ", rpc.PreviewBytes/5))
		for len(mirrors) < (n+1)*(subscriberCount-1)/agentCount {
			mirrors = append(mirrors, subscribe(t, s))
		}
	}
	for n, agent := range agents {
		agent.AwaitReady()
		switch random.IntN(6) {
		case 0:
			agent.Do(rpc.MethodAgentRemove)
			agents[n] = nil
		case 1:
			agent.Do(rpc.MethodAgentStop)
		case 2:
			agent.Do(rpc.MethodAgentStop)
			agent.Resume()
		case 3:
			s.Run("rename", agent.ID, fmt.Sprint("renamed-", n))
		case 4:
			agent.Type("a draft")
		default:
			agent.Send("approve")
		}
	}
	awaitMirrors(s, mirrors)
	t.Logf("%d agents and %d subscribers: the daemon's peak memory is %d MB", agentCount, subscriberCount, peakMemory(t, s.Daemon().PID)>>20)

	for _, agent := range slices.DeleteFunc(agents, func(a *testrig.Fake) bool { return a == nil }) {
		agent.Do(rpc.MethodAgentRemove)
	}
	awaitMirrors(s, mirrors)
	for _, m := range mirrors {
		must(t, m.conn.Close())
	}
	must(t, stalled.Close())
	var after resources
	defer func() { t.Logf("before: %+v; after: %+v", before, after) }()
	s.Eventually("the daemon to let go of everything", func() bool {
		after = idleResources(t, s)
		return after.goroutines <= before.goroutines && after.descriptors <= before.descriptors
	})
	if left, _ := os.ReadDir(pathsOf(s).Run); slices.ContainsFunc(left, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), "a-") }) {
		t.Errorf("the run folder still has %v", left)
	}
}

type resources struct{ goroutines, descriptors int }

// idleResources waits until the daemon has one client and no child, not even a zombie.
func idleResources(t *testing.T, s *testrig.Sandbox) resources {
	t.Helper()
	var status rpc.DaemonStatus
	s.Eventually("the daemon to be alone", func() bool {
		s.MustCall(rpc.MethodDaemonStatus, nil, &status)
		return status.Clients == 1 && len(proc.Children(status.PID)) == 0 && len(s.Processes()) == 1
	})
	descriptors, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", status.PID))
	must(t, err)
	return resources{status.Goroutines, len(descriptors)}
}

// mirror is a subscriber's copy of the list.
type mirror struct {
	conn *rpc.Conn

	mu     sync.Mutex
	seq    uint64
	agents map[string]rpc.Agent
}

func subscribe(t *testing.T, s *testrig.Sandbox) *mirror {
	t.Helper()
	m := &mirror{}
	// A notification may come before Call has returned the list that it changes.
	m.mu.Lock()
	defer m.mu.Unlock()
	m.conn = s.Connect(func(_ context.Context, req *rpc.Request) (any, error) {
		if err := m.apply(req); err != nil {
			t.Error(err)
		}
		return nil, nil
	})
	var start rpc.Subscription
	must(t, m.conn.Call(t.Context(), rpc.MethodAgentSubscribe, nil, &start))
	m.seq, m.agents = start.Seq, byID(start.Agents)
	return m
}

func (m *mirror) apply(req *rpc.Request) error {
	var change struct {
		rpc.AgentChange
		ID string `json:"id"`
	}
	err := json.Unmarshal(req.Params, &change)
	m.mu.Lock()
	defer m.mu.Unlock()
	if err == nil && change.Seq != m.seq+1 {
		err = fmt.Errorf("notification %d followed %d", change.Seq, m.seq)
	}
	m.seq = change.Seq
	switch req.Method {
	case rpc.MethodAgentDidChange:
		m.agents[change.Agent.ID] = change.Agent
	case rpc.MethodAgentDidRemove:
		delete(m.agents, change.ID)
	}
	return err
}

func byID(agents []rpc.Agent) map[string]rpc.Agent {
	index := map[string]rpc.Agent{}
	for _, agent := range agents {
		index[agent.ID] = agent
	}
	return index
}

func awaitMirrors(s *testrig.Sandbox, mirrors []*mirror) {
	s.Eventually("every subscriber to equal a fresh list", func() bool {
		var list rpc.AgentList
		s.MustCall(rpc.MethodAgentList, nil, &list)
		fresh := byID(list.Agents)
		return !slices.ContainsFunc(mirrors, func(m *mirror) bool {
			m.mu.Lock()
			defer m.mu.Unlock()
			return !reflect.DeepEqual(m.agents, fresh)
		})
	})
}
