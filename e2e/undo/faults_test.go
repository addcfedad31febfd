package undo

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/rpc"
)

// listing is every file's name, kind and checksum.
const listing = `find . -name .git -prune -o ! -name 'gate*' ! -type d -exec cksum {} + | sort`

// stoppingGit puts a git on PATH that counts its runs while the file stop exists. When it reaches
// the number in that file, or the command, it runs for real and then waits for the file to go.
func stoppingGit(p *project) (stop, stopped string) {
	git, err := exec.LookPath("git")
	p.must(err)
	stop, stopped = p.Root+"/stop", p.Root+"/stopped"
	p.WriteFile(p.Bin+"/git", fmt.Sprintf(`#!/bin/sh
read at 2>/dev/null < %[2]s || exec %[1]s "$@"
echo >> %[2]s
case " $* $(($(wc -l < %[2]s) - 1)) " in *" $at "*) ;; *) exec %[1]s "$@" ;; esac
%[1]s "$@"
code=$?
: > %[3]s
while [ -e %[2]s ]; do sleep 0.05; done
exit $code
`, git, stop, stopped))
	p.must(os.Chmod(p.Bin+"/git", 0o755))
	return stop, stopped
}

// killDuring runs a command, and kills the daemon once now is true. It reports whether the command was still going on.
func (p *project) killDuring(now func() bool, args ...string) (cut bool) {
	command := p.Command(args...)
	p.must(command.Start())
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	p.Eventually("the moment to kill the daemon", func() bool { return len(ended) > 0 || now() })
	p.KillDaemon()
	return <-ended != nil
}

// The steps between which no git runs have their test in internal/git/undo.
func TestAKillAtEachRunOfGitLosesNothing(t *testing.T) {
	t.Parallel()
	p := &project{Sandbox: testrig.New(t), t: t}
	stop, stopped := stoppingGit(p)
	p = projectIn(t, p.Sandbox)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(p.sh("tail -40 $AGENTD_HOME/state/agentd.log"))
		}
	})
	p.turn("echo earlier > earlier")
	p.sh("echo gone > gone; sub f s/^18$/person/")
	undone := p.sh(listing)
	p.turn("sub f s/^2$/agent/; rm gone; mkdir d; echo new > d/new")
	done := p.sh(listing)

	// After update-ref the files are in git, and after cat-file they are in the journal and staged.
	stops := []string{"update-ref", "cat-file"}
	for i := 1; i <= 100 && os.Getenv("AGENTD_TEST_SOAK") != ""; i++ {
		stops = append(stops, strconv.Itoa(i))
	}
	for _, at := range stops {
		p.WriteFile(stop, at+"\n")
		cut := p.killDuring(func() bool { return p.Exists(stopped) }, "undo", "api")
		p.sh("rm -f " + stop + " " + stopped)
		if !cut {
			t.Log("an undo runs git fewer times than", at)
			break
		}
		status := fmt.Sprint(p.Daemon().Problems)
		p.api.AwaitReady()
		switch files := p.sh(listing); {
		case files == done && at == "cat-file":
			if !strings.Contains(status, "has been rolled back") {
				p.Fatalf("the daemon says %q", status)
			}
			p.want(0, "undo api", "was interrupted, and has been rolled back", "Undid turn 2")
		case files == done:
			p.want(0, "undo api", "Undid turn 2")
		case files != undone:
			p.Fatalf("after a kill at %s the files are\n%s", at, files)
		}
		p.api.Await("counted anew", func(a rpc.Agent) bool { return a.Changes.Files == 1 })
		p.wantToReview("earlier")
		p.want(0, "redo api", "Redid turn 2")
		if files := p.sh(listing); files != done {
			p.Fatalf("after a kill at %s, an undo and a redo, the files are\n%s", at, files)
		}
	}
}
