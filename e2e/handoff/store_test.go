package handoff

import (
	"database/sql"
	"fmt"
	"sync"
	"testing"

	"agentd/internal/system/home"
	"agentd/internal/testrig"
	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

// failWrites has the store refuse every write to the tables of agents and messages, until mend is called.
func (s scene) failWrites() (mend func()) {
	db, err := sql.Open("sqlite", home.In(s.AgentdHome).Store+"?_pragma=busy_timeout(20000)")
	if err != nil {
		s.t.Fatal(err)
	}
	forEachWrite := func(statement string) {
		for _, table := range []string{"agents", "messages"} {
			for _, write := range []string{"INSERT", "UPDATE", "DELETE"} {
				if _, err := db.Exec(fmt.Sprintf(statement, table, write)); err != nil {
					s.t.Fatal(err)
				}
			}
		}
	}
	forEachWrite("CREATE TRIGGER %[1]s_%[2]s BEFORE %[2]s ON %[1]s BEGIN SELECT raise(FAIL, 'the disk is full'); END")
	return func() {
		forEachWrite("DROP TRIGGER %s_%s")
		_ = db.Close()
	}
}

func TestAHandoffThatTheStoreRefusesLosesNothing(t *testing.T) {
	for name, goOn := range map[string]func(scene, *testrig.Agent) (prompts []string){
		"and is made again": func(s scene, _ *testrig.Agent) []string {
			s.handOff("api", "--to", "other")
			return []string{"BRIEF", "one", "two"}
		},
		"and goes to another CLI": func(s scene, _ *testrig.Agent) []string {
			s.handOff("api", "--to", "fake")
			return []string{"BRIEF", "one", "two"}
		},
		"and the old agent is resumed": func(s scene, old *testrig.Agent) []string {
			s.Refuses(5, "the handoff to api-other failed", "resume", "api-other")
			old.Resume()
			old.Do(rpc.MethodAgentContinue)
			return []string{"one", "two"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, waitWhile("starting"))
			old, last := s.startBusy()
			_, release := atFile("starting")(s, old)
			handoff := s.Background("handoff", "api", "--to", "other")
			s.Eventually("the new agent", successor(s, func(rpc.Agent) bool { return true }))
			mend := s.failWrites()
			release()
			handoff.AwaitExit(1)
			wantIn(t, handoff.Output(), "the disk is full", "api has stopped and keeps its queue")
			repo.Equal(t, "the queue", old.Get().Queued, 2)

			mend()
			want := append([]string{"edit notes.txt", "hold never"}, goOn(s, old)...)
			last.AwaitReply()
			s.wantPrompts(want...)
			repo.Equal(t, "the number of agents", len(s.AgentNames()), 2)
		})
	}
}

func TestAHandoffThatCannotBeginLeavesTheAgentAtWork(t *testing.T) {
	s := newScene(t, "")
	_, last := s.startBusy()
	mend := s.failWrites()
	s.Refuses(1, "the disk is full", "handoff", "api", "--to", "other")
	mend()
	s.Release("never")
	last.AwaitReply()
	repo.Equal(t, "the agents", s.AgentNames(), []string{"api"})
	s.wantPrompts("edit notes.txt", "hold never", "one", "two")
}

func TestOfTwoHandoffsAtOnceToDifferentCLIsOneIsRefused(t *testing.T) {
	s := newScene(t, "")
	old, last := s.startBusy()
	var both sync.WaitGroup
	var outputs [2]testrig.Output
	for i, to := range []string{"other", "fake"} {
		both.Go(func() { outputs[i] = s.Try("handoff", "api", "--to", to) })
	}
	both.Wait()
	next := s.Agent(old.Get().HandedTo)
	repo.Equal(t, "the sum of the exit codes", outputs[0].Code+outputs[1].Code, 5)
	wantIn(t, outputs[0].Stderr+outputs[1].Stderr, "has handed its work over to "+next.Name)
	repo.Equal(t, "the last message's agent", last.AwaitReply().Agent, next.ID)
	repo.Equal(t, "the agents", s.AgentNames(), []string{"api", next.Name})
	s.wantPrompts("edit notes.txt", "hold never", "BRIEF", "one", "two")
}
