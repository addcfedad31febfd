package hosts

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"agentd/internal/system/sock"
	"agentd/internal/testrig"
)

// server is a real sshd behind a loopback port, on a wire that the test can cut.
type server struct {
	config string
	// down refuses new connections, and muted drops what sshd sends.
	down, muted atomic.Bool

	mu    sync.Mutex
	wires []net.Conn
}

// serveSSH lets the sandbox in with a throwaway key, and returns the table that reaches it.
func serveSSH(t *testing.T, far *testrig.Sandbox, name string) *server {
	sshd, err := filepath.EvalSymlinks(testrig.Tool(t, "sshd"))
	check(t, err)
	dir := t.TempDir()
	for _, key := range []string{"host", "user"} {
		check(t, exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", filepath.Join(dir, key)).Run())
	}
	if os.Getuid() == 0 {
		// sshd insists on its privilege separation folder.
		check(t, os.MkdirAll("/run/sshd", 0o755))
	}
	// The forced command keeps the account's own home and environment out of the test.
	check(t, os.WriteFile(dir+"/sshd_config", fmt.Appendf(nil, `HostKey %[1]s/host
AuthorizedKeysFile %[1]s/user.pub
StrictModes no
UsePAM no
PermitUserRC no
AcceptEnv *
SetEnv HOME=%[2]s AGENTD_HOME=%[3]s PATH=%[4]s
ForceCommand cd %[2]s && eval "$SSH_ORIGINAL_COMMAND"
`, dir, far.Home, far.AgentdHome, far.Env["PATH"]), 0o600))

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	me, err := user.Current()
	check(t, err)
	_, port, _ := strings.Cut(listener.Addr().String(), ":")
	s := &server{config: fmt.Sprintf(`[hosts.%s]
ssh = "%s@127.0.0.1"
ssh_args = ["-F", "/dev/null", "-p", "%s", "-i", "%s/user", "-o", "IdentitiesOnly=yes", "-o", "SendEnv=*",
  "-o", "UserKnownHostsFile=%[4]s/known", "-o", "StrictHostKeyChecking=accept-new", "-o", "LogLevel=ERROR"]
`, name, me.Username, port, dir)}
	go sock.AcceptAll(listener, func(client net.Conn) { go s.serve(client, exec.Command(sshd, "-i", "-q", "-f", dir+"/sshd_config")) })
	t.Cleanup(func() {
		_ = listener.Close()
		s.cut()
	})
	return s
}

func (s *server) serve(client net.Conn, sshd *exec.Cmd) {
	defer func() { _ = client.Close() }()
	if s.down.Load() {
		return
	}
	wire, err := sock.Start(sshd)
	if err != nil {
		return
	}
	s.mu.Lock()
	s.wires = append(s.wires, client, wire)
	s.mu.Unlock()
	go func() {
		_, _ = io.Copy(wire, client)
		_ = wire.Close()
	}()
	buffer := make([]byte, 32<<10)
	for n, err := 0, error(nil); err == nil; n, err = wire.Read(buffer) {
		if !s.muted.Load() {
			_, _ = client.Write(buffer[:n])
		}
	}
	_ = sshd.Wait()
}

func (s *server) cut() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, wire := range s.wires {
		_ = wire.Close()
	}
	s.wires = nil
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
