package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentd/internal/selftest/model"
	"agentd/internal/terminal/attach/attachtest"
	"agentd/internal/terminal/screen"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// driver is a way to work Claude Code.
type driver interface {
	// send submits a prompt to the idle agent.
	send(prompt string)
	// sendAfterTurn calls endTurn, and has the prompt go in once the turn is over.
	sendAfterTurn(prompt string, endTurn func())
	// seeReady calls endTurn, and returns when it learnt that the turn was over.
	seeReady(endTurn func()) time.Time
}

// bare is the floor: a PTY with no daemon, store, hook or check. Its moment is the read that
// brings Claude Code's own "done" report (OSC 7501), which comes before the redraw.
type bare struct{ window *attachtest.Window }

func startBare(b *testing.B, s *testrig.Sandbox) bare {
	params := s.Setup("claude", clis.Options{})
	cmd := exec.Command(filepath.Join(s.Bin, params.Command[0]), params.Command[1:]...)
	cmd.Dir, cmd.Env = params.Cwd, params.Env.Pairs()
	window := attachtest.NewWindow(b, attachtest.Options{Cols: 120, Rows: 40})
	attachtest.StartOn(b, window.TTY, cmd)
	window.AwaitText("? for shortcuts")
	return bare{window}
}

func (f bare) send(prompt string) { f.window.Type("\x1b[200~" + prompt + "\x1b[201~\r") }

func (f bare) atDone(endTurn, act func()) {
	f.window.Await("the turn", func(term *screen.Terminal) bool { return term.Snapshot().Status.State == "working" })
	endTurn()
	f.window.Await("the turn's end", func(term *screen.Terminal) bool {
		done := term.Snapshot().Status.State == "done"
		if done {
			act()
		}
		return done
	})
}

func (f bare) sendAfterTurn(prompt string, endTurn func()) {
	f.atDone(endTurn, func() { f.send(prompt) })
}

func (f bare) seeReady(endTurn func()) (at time.Time) {
	f.atDone(endTurn, func() { at = time.Now() })
	return at
}

// careful is the floor with the one check that a safe send cannot do without: Enter waits until the box shows the paste.
type careful struct{ bare }

func (f careful) send(prompt string) {
	f.window.Type("\x1b[200~" + prompt + "\x1b[201~")
	f.window.AwaitText(prompt)
	f.window.Type("\r")
}

func (f careful) sendAfterTurn(prompt string, endTurn func()) {
	f.atDone(endTurn, func() {})
	f.send(prompt)
}

// managed goes through agentd, with a process for each send.
type managed struct {
	s     *testrig.Sandbox
	agent *testrig.Agent
	sub   *subscriber
}

func startManaged(b *testing.B, s *testrig.Sandbox) managed {
	agent := s.StartCLI("claude", clis.Options{})
	agent.AwaitReady()
	return managed{s, agent, subscribe(b, s)}
}

// laterRun has this Claude Code tell its context's limit, and puts one in its place that need not tell it.
func (m managed) laterRun(b *testing.B) managed {
	m.agent.Send("hello").AwaitReply()
	m.agent.Await("with its context's limit", func(a rpc.Agent) bool { return a.Context != nil && a.Context.Limit > 0 })
	m.s.Run("rm", "--force", m.agent.Name)
	return startManaged(b, m.s)
}

func (m managed) send(prompt string) { m.s.Run("send", m.agent.Name, prompt) }

func (m managed) sendAfterTurn(prompt string, endTurn func()) {
	m.send(prompt)
	endTurn()
}

func (m managed) seeReady(endTurn func()) time.Time {
	before := time.Now()
	endTurn()
	return m.sub.await(before, func(agent rpc.Agent) bool { return agent.Ready })
}

// route is a driver with its own Claude Code and model server, and its times.
type route struct {
	driver
	s                   *testrig.Sandbox
	idle, queued, ready samples
}

// settle lets Claude Code finish what it does after an event. The random part keeps the
// rounds out of step with its drawing.
func settle() { time.Sleep(150*time.Millisecond + rand.N(50*time.Millisecond)) }

// round is two turns, each of which lasts until the model server is told to end it.
func (r *route) round(n int) {
	first, second := fmt.Sprintf("first of round %d.", n), fmt.Sprintf("second of round %d.", n)
	r.s.Model.On(first, model.Stall(first))
	r.s.Model.On(second, model.Stall(second))
	ending := func(prompt string) func() {
		return func() {
			settle()
			r.s.Model.Release(prompt)
		}
	}
	settle()
	start := time.Now()
	r.send(first)
	r.idle.add(r.s.AwaitPrompt(first).At.Sub(start))
	r.sendAfterTurn(second, ending(first))
	r.queued.add(r.s.AwaitPrompt(second).At.Sub(r.lastByte(first)))
	r.ready.add(r.seeReady(ending(second)).Sub(r.lastByte(second)))
	settle()
}

// lastByte returns when the model server had sent the whole reply to a prompt.
func (r *route) lastByte(prompt string) time.Time {
	r.s.AwaitModel("to the end of "+prompt, func() bool {
		return slices.ContainsFunc(r.s.Model.Prompts(), func(p model.Prompt) bool {
			return strings.Contains(p.Text, prompt) && !p.Done.IsZero()
		})
	})
	return r.s.AwaitPrompt(prompt).Done
}

// startRoute starts Claude Code under agentd, in a folder that is a repository of 200 files or none.
func startRoute(b *testing.B, inGit bool) *route {
	r := &route{s: testrig.New(b)}
	fillRepository(b, r.s, 200)
	if !inGit {
		if err := os.RemoveAll(filepath.Join(r.s.Work, ".git")); err != nil {
			b.Fatal(err)
		}
	}
	r.driver = startManaged(b, r.s)
	return r
}

// BenchmarkTurns runs the floor and agentd in turn.
func BenchmarkTurns(b *testing.B) {
	const warmUp, rounds = 3, 40
	floor, outside, inside, first := &route{s: testrig.New(b)}, startRoute(b, false), startRoute(b, true), startRoute(b, false)
	floor.driver = startBare(b, floor.s)
	for _, r := range []*route{outside, inside} {
		r.driver = r.driver.(managed).laterRun(b)
	}
	checked := &route{s: testrig.New(b)}
	checked.driver = careful{startBare(b, checked.s)}
	routes := []*route{floor, checked, outside, inside, first}
	for n := range warmUp + rounds {
		for _, r := range routes {
			r.round(n)
		}
	}
	for _, r := range routes {
		if prompts := r.s.Model.Prompts(); len(prompts) < 2*len(r.idle) || slices.ContainsFunc(prompts, func(p model.Prompt) bool { return p.Joined }) {
			r.s.Fatalf("the prompts did not have one turn each")
		}
		r.idle, r.queued, r.ready = r.idle[warmUp:], r.queued[warmUp:], r.ready[warmUp:]
	}
	report(b,
		row{measure: "Turn's last byte → the queued message reaches the model, on a bare PTY that checks the paste", unit: "ms", values: checked.queued, floor: floor.queued},
		row{measure: "A send when idle → it reaches the model, on a bare PTY that checks the paste", unit: "ms", values: checked.idle, floor: floor.idle})
	for _, c := range []struct {
		*route
		where                       string
		readyOver, queuedBy, idleBy float64
	}{{outside, "outside git", 8, 1.15, 1.15}, {inside, "in git", 25, 2, 1.5}, {first, "first run of a build, outside git", 25, 2, 1.5}} {
		report(b, row{
			measure: "Turn's last byte → a subscriber sees ready, " + c.where, unit: "ms",
			values: c.ready, floor: floor.ready, limit: floor.ready.median() + c.readyOver, basis: fmt.Sprintf("floor + %g ms", c.readyOver),
		}, row{
			measure: "Turn's last byte → the queued message reaches the model, " + c.where, unit: "ms",
			values: c.queued, floor: floor.queued, limit: c.queuedBy * floor.queued.median(), basis: fmt.Sprintf("%g × floor", c.queuedBy),
		}, row{
			measure: "`agentd send` when idle → it reaches the model, " + c.where, unit: "ms",
			values: c.idle, floor: floor.idle, limit: c.idleBy * floor.idle.median(), basis: fmt.Sprintf("%g × floor", c.idleBy),
		})
	}
}
