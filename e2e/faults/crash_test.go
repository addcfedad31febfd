package faults

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestAHolderKilledInADeliveryLeavesItsMessageUnconfirmed(t *testing.T) {
	t.Parallel()
	for name, withDaemon := range map[string]bool{"alone": false, "with the daemon": true} {
		t.Run(name, func(t *testing.T) {
			// The dialog keeps the delivery between its paste and its Enter.
			s, agent := started(t, fake.Faults{Ambushes: 1})
			caught, behind := agent.Send("caught"), agent.Send("behind")
			agent.AwaitQuestion()
			pid := holderOf(t, agent)
			if withDaemon {
				s.KillDaemon()
			}
			kill(t, s, pid)
			wantStatus(t, s, caught, rpc.StatusUnconfirmed)

			agent.AwaitHeld(rpc.HoldExited)
			agent.Resume()
			s.KillDaemon()
			behind.AwaitHeld(rpc.HoldPaused)
			agent.Do(rpc.MethodAgentContinue)
			agent.Answer(agent.AwaitQuestion(), 1)
			agent.WantPrompts("behind")
			wantStatus(t, s, caught, rpc.StatusUnconfirmed)
		})
	}
}

// The first Enter answers a dialog that covers our text, and the second submits that text.
func TestAMessageThatAPersonSubmitsByAccidentIsNotSentAgain(t *testing.T) {
	s, agent := started(t, fake.Faults{Ambushes: 1})
	window := attached(t, s, agent)
	m := agent.Send("once")
	agent.AwaitQuestion()
	// With no daemon, the transcript cannot settle the message before the holder does.
	s.KillDaemon()
	window.Type("\r\r")
	window.AwaitText("You said: once")
	s.Eventually("the transcript to prove the message", func() bool { return m.Get().Status == rpc.StatusDelivered })
	agent.WantPrompts("once")
}

func TestAMessageNeverGetsAnotherTurnsReply(t *testing.T) {
	s, agent := started(t, fake.Faults{})
	window := attached(t, s, agent)
	m := agent.Send("hold gate")
	m.AwaitDelivered()
	s.KillDaemon()
	s.Release("gate")
	window.Type(strings.Repeat("a later turn\r", aca.KeptTurns) + "the last\r")
	window.AwaitText("You said: the last")
	if reply := m.AwaitReply().Reply; reply != "" && reply != "You said: hold gate" {
		t.Errorf("the reply is %q", reply)
	}
}

// A holder that wakes finds the greetings of dead daemons in its socket, beside the live one's.
func TestAStalledHolderHoldsUpNobodyAndObeysTheLatestDaemon(t *testing.T) {
	s, agent := started(t, fake.Faults{})
	other := startFakes(s, 1, fake.Faults{})[0]
	thaw := s.Freeze(holderOf(t, agent))
	m := agent.Send("while it stalls")
	s.KillDaemon()
	s.KillDaemon()
	other.Send("meanwhile").AwaitReply()
	thaw()
	m.AwaitReply()
	agent.Send("afterwards")
	agent.WantPrompts("while it stalls", "afterwards")
}

// A daemon that dies while it starts a holder must not leave an agent that no daemon knows.
func TestAHolderThatNobodyHearsStartEndsItsAgent(t *testing.T) {
	t.Parallel()
	s := sandbox(t)
	spec, err := json.Marshal(holder.Spec{
		Files: holder.Files{Folder: s.AgentdHome, Agent: "a-unheard"},
		Path:  "/bin/sh", Args: []string{"sh", "-c", "read -r line"}, Cwd: s.Work, Cols: 80, Rows: 24,
	})
	must(t, err)
	deadDaemon, stdout, err := os.Pipe()
	must(t, err)
	defer stdout.Close()
	must(t, deadDaemon.Close())
	command := s.Command("holder", "--aca", "generic")
	command.Stdin, command.Stdout = strings.NewReader(string(spec)), stdout
	must(t, command.Start())
	defer func() { _, _ = command.Process.Kill(), command.Wait() }()
	s.Eventually("the holder and its agent to end", func() bool { return len(s.Processes()) == 0 })
}

func TestTwentyClientsStartOneDaemonOverAStaleSocket(t *testing.T) {
	s, agent := started(t, fake.Faults{})
	s.KillDaemon()
	if !s.Exists(pathsOf(s).Socket) {
		t.Fatal("the killed daemon left no socket")
	}
	var clients sync.WaitGroup
	for range 20 {
		clients.Go(func() {
			if out := s.Try("send", agent.Name, "hello"); out.Code != 0 {
				t.Errorf("a client got %+v", out)
			}
		})
	}
	clients.Wait()
	agent.WantPrompts(strings.Fields(strings.Repeat("hello ", 20))...)
	log, err := os.ReadFile(pathsOf(s).Log)
	must(t, err)
	if daemons := strings.Count(string(log), "msg=serving"); daemons != 2 {
		t.Errorf("%d daemons have served, want the killed one and one more", daemons)
	}
}

func TestADamagedStoreIsSetAsideAndItsAgentsAreAdopted(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(string) string{
		"no database": func(string) string { return strings.Repeat("rubbish ", 2000) },
		"cut short":   func(whole string) string { return whole[:len(whole)/2] },
		"in one row":  func(whole string) string { return strings.ReplaceAll(whole, `{"kind":`, `?"kind":`) },
	} {
		t.Run(name, func(t *testing.T) {
			s, agent := started(t, fake.Faults{})
			agent.Send("hold gate").AwaitDelivered()
			before := agent.Get()
			s.RestartDaemon()
			s.Run("daemon", "stop")
			store := pathsOf(s).Store
			whole, err := os.ReadFile(store)
			must(t, err)
			s.WriteFile(store, damage(string(whole)))

			problems := strings.Join(s.Daemon().Problems, "\n")
			aside, _ := filepath.Glob(store + ".damaged-*[0-9]")
			if len(aside) != 1 || !strings.Contains(problems, aside[0]) {
				t.Fatalf("set aside: %q; reported: %q", aside, problems)
			}
			if kept, _ := os.ReadFile(aside[0]); string(kept) != damage(string(whole)) {
				t.Error("the damaged file was changed")
			}
			if after := agent.AwaitHeld(rpc.HoldTurn); after.PID != before.PID || after.Name != before.Name {
				t.Errorf("adopted as %+v, but was %+v", after, before)
			}
			next := agent.Send("next")
			s.Release("gate")
			next.AwaitReply()
			agent.WantPrompts("hold gate", "next")
		})
	}
}

func TestAnAgentThatNeverReadsFailsItsMessageAndHoldsUpNobody(t *testing.T) {
	s, deaf := started(t, fake.Faults{Deaf: true})
	other := startFakes(s, 1, fake.Faults{})[0]
	// Far more than a terminal takes before its writer blocks.
	big, behind := deaf.Send(strings.Repeat("x", rpc.MaxMessageBytes)), deaf.Send("behind")
	other.Send("meanwhile").AwaitReply()
	// A key before the paste would hold the message, and nothing would be typed.
	s.Eventually("the paste to stall", func() bool { return strings.Contains(s.Run("explain", deaf.Name), "does not read") })
	deaf.Press("a")
	deaf.AwaitScreen("Type a prompt")
	if failed := wantStatus(t, s, big, rpc.StatusFailed); !strings.Contains(failed.Reason, "does not read") {
		t.Errorf("the reason is %q", failed.Reason)
	}
	behind.AwaitHeld(rpc.HoldUnknown)
	if stopped := deaf.Do(rpc.MethodAgentStop); stopped.Process != rpc.ProcessExited {
		t.Errorf("after stop it is %s", stopped.Process)
	}
}
