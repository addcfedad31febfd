// Package sessions runs each real CLI whose profile has a session through what the conformance suite leaves out.
package sessions

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/internal/testrig/profile"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// subject is what the tests must know of a CLI.
type subject struct {
	kind string
	profile.Profile
}

// run is two agents of one CLI in one folder. Starting them takes long, so the checks share them.
type run struct {
	subject
	*testing.T
	s            *testrig.Sandbox
	wide, narrow *testrig.Agent
}

func TestRealCLIs(t *testing.T) {
	for _, kind := range clis.Kinds {
		subject := subject{kind, profile.Of(kind)}
		if subject.Session == nil {
			continue
		}
		t.Run(subject.kind, func(t *testing.T) {
			testrig.LeaveSlowToSoak(t, subject.kind)
			t.Parallel()
			r := &run{subject: subject, T: t, s: testrig.New(t)}
			r.start()
			r.check("awkward texts", (*run).awkwardTexts)
			r.check("questions at 120 columns", func(r *run) { r.questions(r.wide) })
			r.check("questions at 40 columns", func(r *run) { r.questions(r.narrow) })
			r.check("quoted screens at 120 columns", func(r *run) { r.quotedScreens(r.wide) })
			r.check("quoted screens at 40 columns", func(r *run) { r.quotedScreens(r.narrow) })
			r.check("a person's draft", (*run).waitsForDraft)
			r.check("failed turn", (*run).failedTurn)
			r.check("context", (*run).context)
			r.check("resume with a message waiting", (*run).resume)
			r.check("new conversation", (*run).followsNewConversation)
			r.check("observed session", (*run).observedSession)
		})
	}
}

// check runs a subtest, unless an earlier one has left the agents in doubt.
func (r *run) check(name string, test func(*run)) {
	if !r.Failed() {
		r.Run(name, func(t *testing.T) { test(&run{r.subject, t, r.s.For(t), r.wide.For(t), r.narrow.For(t)}) })
	}
}

// start sends a message at once, which must wait for the trust dialog and not answer it.
func (r *run) start() {
	r.s.WriteFile("shot.png", "\x89PNG\r\n\x1a\n")
	params := r.s.Setup(r.kind, clis.Options{Untrusted: true, Settings: r.Session.Settings, Env: rpc.Env{"COLORTERM": "truecolor"}})
	params.Name, params.Cols, params.Rows = "wide", 120, 40
	r.wide = r.s.Start(params)
	first := r.wide.Send("first of wide")
	if !slices.Contains(r.NotOffered, "trust") {
		question := r.wide.AwaitQuestion()
		if last := question.Options[len(question.Options)-1]; question.Kind != rpc.QuestionTrust || !last.Refuses {
			r.Fatalf("got %+v, want a trust dialog that ends with a refusal", question)
		}
		first.AwaitHeld(rpc.HoldQuestion)
		r.wide.Answer(question, 1)
	}
	r.expectReply(first, "first of wide")

	params = r.s.Setup(r.kind, clis.Options{Inline: true, Settings: r.Session.Settings, Env: r.Session.NarrowEnv})
	params.Name, params.Cols, params.Rows = "narrow", 40, 24
	r.narrow = r.s.Start(params)
	r.expectReply(r.narrow.Send("first of narrow"), "first of narrow")
	if r.sessionOf(r.wide) == r.sessionOf(r.narrow) {
		r.Fatal("two agents share a session")
	}
}

func (r *run) expectReply(message *testrig.Message, prompt string) {
	r.Helper()
	if got := message.AwaitReply(); got.Reply != model.ReplyTo(prompt) || got.Turn != rpc.TurnCompleted {
		r.Fatalf("got the reply %q in a turn that is %s, want %q", got.Reply, got.Turn, model.ReplyTo(prompt))
	}
}

func (r *run) sessionOf(agent *testrig.Agent) string {
	r.Helper()
	return agent.Await("bound", func(a rpc.Agent) bool { return a.Transcript != nil && a.Transcript.Path != "" }).Transcript.SessionID
}

func (r *run) failedTurn() {
	if got := r.wide.Send("[[fail 400]]").AwaitReply(); got.Turn != rpc.TurnError {
		r.Errorf("the turn is %s", got.Turn)
	}
}

func (r *run) context() {
	r.s.Model.On("count", model.Tokens(model.Usage{Input: 5000, Cached: 600, Output: 70}))
	r.expectReply(r.wide.Send("count"), "count")
	want := rpc.Context{Used: 5670, Limit: r.Session.ContextLimit}
	r.wide.Await("showing its context", func(a rpc.Agent) bool { return *cmp.Or(a.Context, &rpc.Context{}) == want })
}

// resume sends before the conversation has been loaded, which must not cost the model its history.
func (r *run) resume() {
	before := r.sessionOf(r.wide)
	r.wide.Do(rpc.MethodAgentStop)
	r.wide.Resume()
	r.expectReply(r.wide.Send("back again"), "back again")
	remembers := func(request model.Request) bool {
		return request.Side == "" && strings.Contains(request.Body, "back again") && strings.Contains(request.Body, "first of wide")
	}
	if after := r.sessionOf(r.wide); after != before || !slices.ContainsFunc(r.s.Model.Requests(), remembers) {
		r.Errorf("the session went from %s to %s, or the model got no history", before, after)
	}
}

func (r *run) followsNewConversation() {
	before, neighbour := r.sessionOf(r.wide), r.sessionOf(r.narrow)
	r.wide.SendWith(rpc.SendParams{Text: r.Clear[0].Input, Command: true}).AwaitDelivered()
	r.expectReply(r.wide.Send("a fresh start"), "a fresh start")
	if after := r.sessionOf(r.wide); after == before || after == neighbour || r.sessionOf(r.narrow) != neighbour {
		r.Errorf("wide went from %s to %s, and narrow from %s to %s", before, after, neighbour, r.sessionOf(r.narrow))
	}
}

func (r *run) observedSession() {
	bound := []string{r.sessionOf(r.wide), r.sessionOf(r.narrow)}
	cli := r.s.Command(r.Session.OneShot, "from elsewhere")
	cli.Path, cli.Args[0] = filepath.Join(r.s.Bin, r.kind), r.kind
	if output, err := cli.CombinedOutput(); err != nil {
		r.Fatalf("%v\n%s", err, output)
	}
	var observed []rpc.Agent
	r.s.Eventually("the session to be listed", func() bool {
		r.s.RunJSON(&observed, "list")
		observed = slices.DeleteFunc(observed, func(a rpc.Agent) bool { return a.Managed })
		return slices.ContainsFunc(observed, func(a rpc.Agent) bool { return a.Turn == rpc.TurnCompleted })
	})
	if got := observed[0]; len(observed) != 1 || got.Kind != r.kind || got.Cwd != r.s.Work || got.Model == "" {
		r.Errorf("got %+v, want one session of this CLI and folder", observed)
	}
	if now := []string{r.sessionOf(r.wide), r.sessionOf(r.narrow)}; !slices.Equal(now, bound) {
		r.Errorf("the agents' sessions went from %q to %q", bound, now)
	}
}
