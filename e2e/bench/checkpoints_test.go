package bench

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentd/internal/practice"
	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func sourceFile(n int) string { return fmt.Sprintf("src/%d/%d/file%d.go", n/2000, n/40%50, n) }

// fillRepository commits and checks out so many files, of 20 lines each and 40 to a folder.
func fillRepository(b *testing.B, s *testrig.Sandbox, files int) {
	var stream strings.Builder
	stream.WriteString("commit refs/heads/main\ncommitter Test <test@example.com> 0 +0000\ndata 0\n")
	for n := range files {
		text := strings.Repeat(fmt.Sprintf("// a line of file %d\n", n), 20)
		fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s", sourceFile(n), len(text), text)
	}
	cmd := exec.Command("/bin/sh", "-ec", "git init -q; git fast-import --quiet; git reset -q --hard")
	cmd.Dir, cmd.Env, cmd.Stdin = s.Work, s.Env.Pairs(), strings.NewReader(stream.String())
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
}

// BenchmarkCheckpoints takes turns with checkpoints off and on, in turn. A person edits a file before each, and each changes three.
func BenchmarkCheckpoints(b *testing.B) {
	for _, size := range []struct {
		name          string
		files, rounds int
		limit         float64
	}{{"200", 200, 10, 0}, {"20,000", 20_000, 10, 150}, {"200,000", 200_000, 5, 0}} {
		b.Run(fmt.Sprint(size.files), func(b *testing.B) {
			const warmUp = 1
			s := testrig.New(b)
			fillRepository(b, s, size.files)
			agent, sub := s.StartFake(fake.Faults{}), subscribe(b, s)
			agent.AwaitReady()
			// The first snapshots after a checkout read the files that are as young as git's index.
			for range 2 {
				s.Run("diff", agent.Name, "--branch", "--stat")
				time.Sleep(time.Second)
			}
			var send, done [2]samples
			var stat samples
			for n := range 2 * (warmUp + size.rounds) {
				on, gate := n%2, filepath.Join(s.Root, fmt.Sprint("gate", n))
				s.WriteFile(filepath.Join(s.AgentdHome, "config.toml"), fmt.Sprintln("checkpoints =", on == 1))
				s.WriteFile("notes", fmt.Sprintln(n))
				settle()
				start := time.Now()
				s.Run("send", agent.Name, "hold "+gate)
				agent.AwaitHeld(rpc.HoldTurn)
				s.Eventually("the prompt", func() bool { return len(agent.Prompts()) > n })
				prompts := slices.DeleteFunc(agent.Log(), func(e practice.Entry) bool { return e.Type != practice.EntryPrompt })
				send[on].add(prompts[n].At.Sub(start))

				for i := range 3 {
					s.WriteFile(sourceFile((3*n+i)*7919%size.files), "changed\n")
				}
				settle()
				start = time.Now()
				s.WriteFile(gate, "")
				done[on].add(sub.await(start, func(a rpc.Agent) bool { return a.Ready }).Sub(start))
				if on == 1 {
					out, took := timed(s, "diff", agent.Name, "--stat")
					if stat.add(took); !strings.Contains(out, fmt.Sprintf("in %d files", 3*(n+1)/2)) {
						b.Fatalf("after %d turns, the diff is:\n%s", n+1, out)
					}
				}
			}
			in := ", " + size.name + " files"
			sendRow := row{measure: "`agentd send` with checkpoints" + in, unit: "ms", values: send[1][warmUp:], floor: send[0][warmUp:]}
			if size.limit != 0 {
				sendRow.limit, sendRow.basis = sendRow.floor.median()+size.limit, "floor + 150 ms"
			}
			report(b, sendRow,
				row{measure: "Turn's end → done, with its count" + in, unit: "ms", values: done[1][warmUp:], floor: done[0][warmUp:]},
				row{measure: "`agentd diff --stat`" + in, unit: "ms", values: stat[warmUp:], limit: size.limit})
		})
	}
}
