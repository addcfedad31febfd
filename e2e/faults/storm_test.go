package faults

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"agentd/internal/practice"
	"agentd/internal/system/sock"
	"agentd/internal/terminal/attach/attachtest"
	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

// Each agent has a sender that keeps vanishing and a person who keeps typing, while the daemon
// is killed again and again, and it, the holders and the agents freeze. What the agents themselves
// logged must be exactly what was sent, less what is said to have failed.
func TestNoMessageIsLostDoubledMergedOrReordered(t *testing.T) {
	agentCount, each := sized(4, 20), sized(40, 500)
	s, random := sandbox(t), seeded(t)
	agents := startStormAgents(s, agentCount)
	ctx, abort := context.WithCancelCause(t.Context())
	defer abort(nil)
	progress := make(chan struct{}, agentCount*each)
	var parties []*party
	for _, agent := range agents {
		parties = append(parties, &party{
			agent: agent, socket: pathsOf(s).Socket, window: attached(t, s, agent), random: fork(random), progress: progress,
		})
	}

	var sending, freezing sync.WaitGroup
	var freezes atomic.Int64
	storm, calm := context.WithCancel(ctx)
	defer calm()
	for _, agent := range agents {
		pids, random := [...]int{agent.Get().PID, holderOf(t, agent)}, fork(random)
		freezing.Go(func() {
			for storm.Err() == nil {
				dither(random, 2*time.Second)
				if err := freezeAWhile(s, pids[random.IntN(len(pids))], random); err != nil {
					abort(err)
				}
				freezes.Add(1)
			}
		})
	}
	s.KillDaemon()
	for _, p := range parties {
		sending.Go(func() {
			if err := p.run(ctx, each); err != nil {
				abort(fmt.Errorf("%s: %w", p.agent.Name, err))
			}
		})
	}
	go func() {
		sending.Wait()
		close(progress)
	}()
	kills, frozen := killDaemons(t, s, random, progress, 5*agentCount)
	calm()
	freezing.Wait()
	if err := context.Cause(ctx); err != nil {
		s.Fatalf("%v", err)
	}

	vanished, drafts, failed := 0, 0, 0
	for _, p := range parties {
		delivered := p.check(t, s)
		vanished, drafts, failed = vanished+p.vanished, drafts+p.drafts, failed+len(p.ids)-len(delivered)
	}
	t.Logf("%d messages to %d agents; %d daemons killed, %d clients vanished, %d drafts typed", agentCount*each, agentCount, kills, vanished, drafts)
	t.Logf("%d freezes of a daemon and %d of an agent or holder, which failed %d messages", frozen, freezes.Load(), failed)
}

// startStormAgents has every second agent think for a moment. Only four work in git,
// since checkpoints would else take most of a soak's time.
func startStormAgents(s *testrig.Sandbox, count int) (agents []*testrig.Fake) {
	const inGit = 4
	outside := filepath.Join(s.Root, "outside")
	s.WriteFile(filepath.Join(outside, "file"), "")
	for n := range count {
		params := rpc.StartParams{Cwd: s.Work}
		if n >= inGit {
			params.Cwd = outside
		}
		agents = append(agents, s.StartFakeWith(params, fake.Faults{Think: time.Duration(n%2) * 10 * time.Millisecond}))
	}
	for _, agent := range agents {
		agent.AwaitReady()
	}
	return agents
}

// freezeAWhile stops a process: mostly for a moment, now and then past the limits for a key's
// effect, and in a soak past every limit.
func freezeAWhile(s *testrig.Sandbox, pid int, random *rand.Rand) error {
	if err := s.TrySignal(pid, syscall.SIGSTOP); err != nil {
		return err
	}
	switch luck := random.IntN(40); {
	case luck == 0:
		time.Sleep(time.Duration(sized(3, 17)) * time.Second)
	case luck < 4:
		dither(random, 3*time.Second)
	default:
		dither(random, 200*time.Millisecond)
	}
	return s.TrySignal(pid, syscall.SIGCONT)
}

// killDaemons runs one daemon after another until progress closes. Each is killed after a random
// number of messages, or as it starts, and some freeze on the way.
func killDaemons(t *testing.T, s *testrig.Sandbox, random *rand.Rand, progress <-chan struct{}, mostMessages int) (kills, freezes int) {
	t.Helper()
	for more := true; more; kills++ {
		daemon := s.Command("serve")
		var stderr strings.Builder
		daemon.Stderr = &stderr
		must(t, daemon.Start())
		if random.IntN(4) > 0 {
			for range 1 + random.IntN(mostMessages) {
				if random.IntN(mostMessages) == 0 {
					must(t, freezeAWhile(s, daemon.Process.Pid, random))
					freezes++
				}
				_, more = <-progress
			}
		}
		dither(random, 40*time.Millisecond)
		must(t, daemon.Process.Kill())
		if err := daemon.Wait(); daemon.ProcessState.Exited() {
			t.Errorf("a daemon ended by itself: %v\n%s", err, &stderr)
		}
	}
	return kills, freezes
}

// dither moves the next fault to a random point. It waits for nothing.
func dither(random *rand.Rand, most time.Duration) {
	time.Sleep(time.Duration(random.Int64N(int64(most))))
}

// party is one agent's sender and person.
type party struct {
	agent    *testrig.Fake
	socket   string
	window   *attachtest.Window
	random   *rand.Rand
	progress chan<- struct{}

	conn *rpc.Conn
	// ids and sent are the messages in the order accepted; entered are the drafts that were submitted.
	ids, sent, entered []string
	vanished, drafts   int
}

func (p *party) run(ctx context.Context, count int) error {
	defer p.hangUp()
	awaited := 0
	for n := range count {
		params := rpc.SendParams{Agent: p.agent.ID, Text: p.text(n), Key: fmt.Sprint(n)}
		if p.random.IntN(5) == 0 {
			p.vanish(params)
		}
		var accepted rpc.Message
		if err := p.call(ctx, rpc.MethodAgentSend, params, &accepted); err != nil {
			return err
		}
		p.ids, p.sent = append(p.ids, accepted.ID), append(p.sent, params.Text)
		if p.random.IntN(6) == 0 {
			p.typeDraft(n)
		}
		// The queue is sometimes empty and sometimes long, but never far behind the faults.
		for behind := p.random.IntN(min(8, count-n)); awaited <= n-behind; awaited++ {
			if err := p.awaitDelivery(ctx, p.ids[awaited]); err != nil {
				return err
			}
		}
		p.progress <- struct{}{}
	}
	return nil
}

func (p *party) text(n int) string {
	tails := []string{"", " with\na second line", " 日本語 é 🙂", strings.Repeat(" taller than the box", 150)}
	return fmt.Sprintf("message %d for %s%s", n, p.agent.Name, tails[p.random.IntN(len(tails))])
}

func (p *party) awaitDelivery(ctx context.Context, id string) error {
	var m rpc.Message
	err := p.call(ctx, rpc.MethodMessageWait, rpc.MessageWaitParams{ID: id}, &m)
	if errors.Is(err, context.DeadlineExceeded) {
		// No daemon runs by the time the test fails, so the reason is asked for now.
		var state rpc.Explanation
		err = errors.Join(err, p.call(ctx, rpc.MethodMessageGet, rpc.MessageParams{ID: id}, &m),
			p.call(ctx, rpc.MethodAgentExplain, rpc.AgentParams{Agent: p.agent.ID}, &state))
		return fmt.Errorf("%w: %.40q is %s, held by %q: %s\n%v", err, m.Text, m.Status, m.HeldBy, state.Why, state.Evidence)
	}
	if err == nil && m.Status != rpc.StatusDelivered && !failedByAFreeze(m) {
		err = fmt.Errorf("%.40q is %s: %s", m.Text, m.Status, m.Reason)
	}
	return err
}

func failedByAFreeze(m rpc.Message) bool {
	return m.Status == rpc.StatusFailed && strings.Contains(m.Reason, "does not read")
}

// vanish writes all or part of a send and leaves without its reply.
func (p *party) vanish(params rpc.SendParams) {
	socket, err := sock.Dial(p.socket)
	request, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": rpc.MethodAgentSend, "params": params})
	request = append(request, '\n')
	request = request[:min(len(request), p.random.IntN(3*len(request)))]
	if err == nil {
		_, _ = socket.Write(request)
		_ = socket.Close()
		p.vanished++
	}
}

// typeDraft types a few words, and then submits or clears them.
func (p *party) typeDraft(n int) {
	words := []string{"draft ", fmt.Sprint(n), " of a person"}
	for _, word := range words {
		dither(p.random, 15*time.Millisecond)
		p.window.Type(word)
	}
	dither(p.random, 30*time.Millisecond)
	if p.drafts++; p.random.IntN(2) == 0 {
		p.window.Type("\x15")
		return
	}
	p.window.Type("\r")
	p.entered = append(p.entered, strings.Join(words, ""))
}

// call makes a request again and again until a daemon has answered it.
func (p *party) call(ctx context.Context, method string, params, result any) error {
	ctx, cancel := context.WithTimeout(ctx, testrig.Patience)
	defer cancel()
	for ctx.Err() == nil {
		if p.conn == nil {
			p.conn = connect(sock.Dial(p.socket))
			continue
		}
		if err := p.conn.Call(ctx, method, params, result); !errors.Is(err, rpc.ErrClosed) {
			return err
		}
		p.hangUp()
	}
	return ctx.Err()
}

func connect(socket net.Conn, err error) *rpc.Conn {
	if err != nil {
		const redialAfter = 5 * time.Millisecond
		time.Sleep(redialAfter)
		return nil
	}
	return rpc.NewClient(socket, nil)
}

func (p *party) hangUp() {
	if p.conn != nil {
		_ = p.conn.Close()
		p.conn = nil
	}
}

func (p *party) check(t *testing.T, s *testrig.Sandbox) (delivered []string) {
	t.Helper()
	// Behind the person's last keys, so that all of them have been acted on.
	p.window.Type("draft at the end\r")
	p.entered = append(p.entered, "draft at the end")
	p.agent.AwaitScreen("You said: draft at the end")
	p.agent.AwaitReady()
	var messages, drafts []string
	for _, prompt := range p.agent.Prompts() {
		if strings.HasPrefix(prompt, "draft") {
			drafts = append(drafts, prompt)
		} else {
			messages = append(messages, prompt)
		}
	}
	wantSame(t, p.agent.Name+"'s drafts", drafts, p.entered)
	for n, id := range p.ids {
		var m rpc.Message
		s.MustCall(rpc.MethodMessageWait, rpc.MessageWaitParams{ID: id, For: "reply"}, &m)
		if failedByAFreeze(m) {
			continue
		}
		delivered = append(delivered, p.sent[n])
		if m.Status != rpc.StatusDelivered || m.Turn != rpc.TurnCompleted || m.Reply != practice.ReplyTo(p.sent[n]) {
			t.Errorf("%.40q is %s, with the turn %q and the reply %q", m.Text, m.Status, m.Turn, m.Reply)
		}
	}
	wantSame(t, p.agent.Name+"'s messages", messages, delivered)
	return delivered
}

// wantSame shows where two long lists part.
func wantSame(t *testing.T, what string, got, want []string) {
	t.Helper()
	for len(got) > 0 && len(want) > 0 && got[0] == want[0] {
		got, want = got[1:], want[1:]
	}
	if len(got)+len(want) > 0 {
		t.Errorf("%s go on with %.80q, want %.80q", what, got[:min(3, len(got))], want[:min(3, len(want))])
	}
}
