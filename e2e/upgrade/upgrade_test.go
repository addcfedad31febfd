// Package upgrade tests the present build against earlier releases, which it builds from git history.
package upgrade

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

// releases are the commits that people may be running.
var releases = []string{"476e850"}

func TestMain(m *testing.M) {
	// This comes before the network goes, since an old release may need modules of its own.
	for _, commit := range releases {
		if err := build(commit); err != nil {
			fmt.Fprintf(os.Stderr, "building release %s, which needs the whole git history: %v\n", commit, err)
			os.Exit(1)
		}
	}
	testrig.Main(m)
}

func binaryOf(commit string) string {
	path, _ := filepath.Abs(filepath.Join("..", "..", "bin", "releases", commit, "agentd"))
	return path
}

func build(commit string) error {
	if _, err := os.Stat(binaryOf(commit)); err == nil {
		return nil
	}
	const script = `source=$(mktemp -d) && trap 'rm -rf "$source"' EXIT &&
		git -C ../.. archive -o "$source/all.tar" "$1" && cd "$source" && tar -xf all.tar && go build -buildvcs=false -o "$2" ./cmd/agentd`
	if output, err := exec.Command("sh", "-c", script, "sh", commit, binaryOf(commit)).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

// install puts a build in the sandbox as an installer does: what runs keeps a file that has lost its name.
func install(t *testing.T, s *testrig.Sandbox, binary string) {
	t.Helper()
	if output, err := exec.Command("sh", "-c", `cp "$1" "$2.new" && mv "$2.new" "$2"`, "sh", binary, s.Binary).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

// eachRelease runs a test in a sandbox with a release installed, and gives it the path of the present build.
func eachRelease(t *testing.T, test func(t *testing.T, s *testrig.Sandbox, released, present string)) {
	for _, commit := range releases {
		t.Run(commit, func(t *testing.T) {
			t.Parallel()
			s := testrig.New(t)
			present := filepath.Join(s.Root, "present")
			if err := os.Rename(s.Binary, present); err != nil {
				t.Fatal(err)
			}
			install(t, s, binaryOf(commit))
			test(t, s, binaryOf(commit), present)
		})
	}
}

func history(s *testrig.Sandbox, agent *testrig.Fake) (lines []string) {
	var list rpc.MessageList
	s.MustCall(rpc.MethodMessageList, rpc.MessageListParams{Agent: agent.ID}, &list)
	for _, m := range list.Messages {
		s.MustCall(rpc.MethodMessageGet, rpc.MessageParams{ID: m.ID}, &m)
		lines = append(lines, fmt.Sprint(m.ID, m.Text, m.Status, m.HeldBy, m.Turn, m.Reply, m.CreatedAt))
	}
	return lines
}

func TestAgentsAndTheirQueuesGoOn(t *testing.T) {
	eachRelease(t, func(t *testing.T, s *testrig.Sandbox, _, present string) {
		asking, exited := s.StartFake(fake.Faults{}), s.StartFake(fake.Faults{})
		exited.Send("before its exit").AwaitReply()
		exited.Do(rpc.MethodAgentStop)
		asking.Send("first").AwaitReply()
		inTurn := asking.Send("approve")
		question := asking.AwaitQuestion()
		asking.Send("queued").AwaitHeld(rpc.HoldQuestion)
		pid, messages := asking.Get().PID, history(s, asking)

		install(t, s, present)
		s.RestartDaemon()
		if got := asking.Get(); got.PID != pid || got.Status != rpc.AgentWaiting || got.Question.ID != question.ID {
			s.Fatalf("it had pid %d, and is now %+v", pid, got)
		}
		if got := history(s, asking); !slices.Equal(got, messages) {
			t.Errorf("the history is\n%q, but was\n%q", got, messages)
		}
		asking.Answer(question, 1)
		if reply := inTurn.AwaitReply().Reply; !strings.Contains(reply, "Yes") {
			t.Errorf("the reply to the turn that ran meanwhile is %q", reply)
		}
		asking.Send("after").AwaitReply()
		exited.Resume()
		exited.Send("after its exit").AwaitReply()
		if got := slices.Concat(asking.Prompts(), exited.Prompts()); !slices.Equal(got, []string{"first", "approve", "queued", "after", "before its exit", "after its exit"}) {
			t.Errorf("the agents got %q", got)
		}
	})
}

func TestEitherClientWorksWithEitherDaemon(t *testing.T) {
	eachRelease(t, func(t *testing.T, s *testrig.Sandbox, released, present string) {
		agent := s.StartFake(fake.Faults{})
		use := func(client, text string) {
			install(t, s, client)
			reply := s.Run("send", agent.Name, text, "--reply")
			if reply != "You said: "+text+"\n" {
				t.Errorf("%s: the reply is %q", text, reply)
			}
			s.Run("wait", agent.Name)
			var listed []rpc.Agent
			if err := json.Unmarshal([]byte(s.Run("list", "--json", "--filter", "done")), &listed); err != nil || len(listed) != 1 {
				t.Errorf("%s: the list is %+v, %v", text, listed, err)
			}
			if table := s.Run("list"); !strings.Contains(table, " done ") || !strings.Contains(s.Run("peek", agent.Name), text) {
				t.Errorf("%s: the table is %q", text, table)
			}
			// This comes last, because it marks the turn seen.
			if again := s.Run("reply", agent.Name); again != reply {
				t.Errorf("%s: reply gives %q", text, again)
			}
		}
		use(present, "new client, old daemon")
		s.RestartDaemon()
		use(released, "old client, new daemon")
	})
}

func TestADaemonThatKeepsNoTimesIsSentNoTimedMessage(t *testing.T) {
	eachRelease(t, func(t *testing.T, s *testrig.Sandbox, _, present string) {
		agent := s.StartFake(fake.Faults{})
		install(t, s, present)
		for _, at := range []string{"+1h", "15:30", "reset"} {
			if out := s.Try("send", agent.Name, "later", "--at", at); out.Code == 0 || !strings.Contains(out.Stderr, "agentd daemon restart") {
				t.Errorf("--at %s gives %+v", at, out)
			}
		}
		s.Run("send", agent.Name, "now", "--reply")
		agent.WantPrompts("now")
	})
}
