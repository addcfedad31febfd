package sock

import (
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func listen(t *testing.T, path string) *Listener {
	t.Helper()
	l, err := Listen(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func dial(t *testing.T, path string) net.Conn {
	t.Helper()
	conn, err := Dial(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestLongPath(t *testing.T) {
	folder := filepath.Join(t.TempDir(), strings.Repeat("long é ", 30))
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(folder, "a.sock")
	l := listen(t, path)
	if info, err := os.Stat(path); err != nil || info.Mode() != fs.ModeSocket|0o600 {
		t.Fatalf("the socket is %v, %v", info, err)
	}
	dial(t, path)
	conn, err := l.Accept()
	if err != nil || PeerPID(conn) != os.Getpid() {
		t.Fatalf("accepted a peer with pid %d, %v", PeerPID(conn), err)
	}
	_ = conn.Close()
	_ = l.Close()
	if _, err := Dial(path); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) {
		t.Fatalf("after Close, Dial gave %v", err)
	}
}

func TestOnlyAStaleSocketIsReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.sock")
	first := listen(t, path)
	if _, err := Listen(path); !errors.Is(err, syscall.EADDRINUSE) {
		t.Fatalf("a second Listen gave %v", err)
	}
	_ = first.socket.Close() // as a killed process leaves it
	listen(t, path)
	dial(t, path)
}

func TestSecondCloseSparesASuccessor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.sock")
	first := listen(t, path)
	_ = first.Close()
	listen(t, path)
	_ = first.Close()
	dial(t, path)
}

func TestOtherUsersAreDropped(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.sock")
	l := listen(t, path)
	l.owner++
	go func() {
		if conn, err := l.Accept(); err == nil {
			_, _ = io.WriteString(conn, "welcome")
			_ = conn.Close()
		}
	}()
	if got, _ := io.ReadAll(dial(t, path)); len(got) > 0 {
		t.Fatalf("a stranger was told %q", got)
	}
}
