package faults

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"agentd/internal/testrig"
)

// A child that a killed daemon had just forked holds its lock and its socket until it runs its program.
// This one lets go of them when the next daemon has looked.
const orphan = `use IO::Socket::UNIX; $| = 1;
open my $lock, "<", $ARGV[0] or die; flock $lock, 2;
my $socket = IO::Socket::UNIX->new(Local => $ARGV[1], Listen => 9) or die;
exit if fork; print "held\n"; alarm 90; $socket->accept; close $lock;`

func TestADaemonWaitsForTheChildOfAKilledOne(t *testing.T) {
	t.Parallel()
	s := sandbox(t)
	paths := pathsOf(s)
	must(t, paths.Make())
	killed := exec.Command("perl", "-e", orphan, paths.State, paths.Socket)
	killed.Dir = s.Root
	said, err := killed.StdoutPipe()
	must(t, err)
	must(t, killed.Start())
	_, err = bufio.NewReader(said).ReadString('\n')
	must(t, err)
	must(t, killed.Wait())

	daemon := s.Command("serve")
	must(t, daemon.Start())
	defer func() { _, _ = daemon.Process.Kill(), daemon.Wait() }()
	s.Eventually("the daemon to listen or end", func() bool {
		log, _ := os.ReadFile(paths.Log)
		return !testrig.Alive(daemon.Process.Pid) || strings.Contains(string(log), "serving")
	})
	if !testrig.Alive(daemon.Process.Pid) {
		t.Error("the daemon gave way to a dead one")
	}
}
