package plan

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"testing"

	"agentd/rpc"
	"agentd/store"
)

// notingHost has one agent, "old", completes every turn, and notes what it is asked to do.
type notingHost struct {
	Host
	did []string
}

func (*notingHost) NewID(string) string { return "new" }

func (*notingHost) Changed(rpc.Plan) {}

func (h *notingHost) Remove(agent string) { h.did = append(h.did, "remove "+agent) }

func (h *notingHost) Start(_ context.Context, id string, params rpc.StartParams) (rpc.Agent, error) {
	h.did = append(h.did, "start "+id)
	return rpc.Agent{ID: id, Name: params.Name}, nil
}

func (h *notingHost) Send(params rpc.SendParams) (rpc.Message, error) {
	h.did = append(h.did, "send to "+params.Agent+" with key "+params.Key)
	return rpc.Message{ID: "m"}, nil
}

func (*notingHost) AwaitAgent(_ context.Context, id string, holds func(*rpc.Agent) bool) (rpc.Agent, error) {
	if agent := (rpc.Agent{ID: id, Name: "a"}); id == "old" && holds(&agent) {
		return agent, nil
	}
	return rpc.Agent{}, errors.New("no such agent")
}

func (*notingHost) AwaitTurn(context.Context, string) (rpc.Message, error) {
	return rpc.Message{Status: rpc.StatusDelivered, Turn: rpc.TurnCompleted}, nil
}

func TestNewDaemonCarriesOnFromEachStoredStep(t *testing.T) {
	for _, c := range []struct {
		diedAfter string
		progress  store.Progress
		want      string
	}{
		{"choosing the task", store.Progress{}, "[start new send to new with key new]"},
		{"choosing an id", store.Progress{Agent: "never", Key: "k"}, "[start new send to new with key new]"},
		{"spawning a holder", store.Progress{Agent: "old", Key: "k"}, "[remove old start new send to new with key new]"},
		{"starting the agent", store.Progress{Agent: "old", Key: "k", AgentName: "a"}, "[send to old with key k]"},
		{"sending the prompt", store.Progress{Agent: "old", Key: "k", AgentName: "a", Message: "m"}, "[]"},
	} {
		t.Run(c.diedAfter, func(t *testing.T) {
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			db, err := store.Open(filepath.Join(t.TempDir(), "store"))
			must(err)
			defer func() { _ = db.Close() }()
			c.progress.State = rpc.TaskStarting
			must(db.PutPlan(&store.Plan{ID: "p", Parallel: 1, Tasks: []store.Task{{Spec: store.TaskSpec{Name: "a"}, Progress: c.progress}}}))
			host := &notingHost{}
			runner, err := Open(t.Context(), host, db, t.TempDir(), slog.New(slog.DiscardHandler))
			must(err)
			_, err = runner.Resume("p", rpc.Env{})
			must(err)
			plan, err := runner.Wait(t.Context(), "p", 0)
			if must(err); plan.State != rpc.PlanDone || fmt.Sprint(host.did) != c.want {
				t.Errorf("the plan is %s after %v; want it done after %s", plan.State, host.did, c.want)
			}
		})
	}
}
