package rpc

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"
)

const patience = 60 * time.Second

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	goleak.VerifyTestMain(m)
}

// server is a served connection, with the raw socket of its peer.
type server struct {
	t     testing.TB
	conn  *Conn
	peer  *net.UnixConn
	lines *bufio.Reader
	// The "wait" method signals waiting, then returns on release or signals cancelled.
	waiting, release, cancelled chan struct{}
}

func newServer(t testing.TB) *server {
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	var ends [2]*net.UnixConn
	for i, fd := range fds {
		file := os.NewFile(uintptr(fd), "pair")
		conn, err := net.FileConn(file)
		if err := errors.Join(err, file.Close()); err != nil {
			t.Fatal(err)
		}
		ends[i] = conn.(*net.UnixConn)
	}
	s := &server{
		t: t, peer: ends[0], lines: bufio.NewReader(ends[0]),
		waiting: make(chan struct{}, 1), release: make(chan struct{}), cancelled: make(chan struct{}, 1),
	}
	_ = s.peer.SetDeadline(time.Now().Add(patience))
	s.conn = Serve(ends[1], s.handle)
	t.Cleanup(func() {
		_ = s.peer.Close()
		_ = s.conn.Close()
	})
	return s
}

func (s *server) handle(ctx context.Context, req *Request) (any, error) {
	switch req.Method {
	case "echo":
		var params SendParams
		err := req.Decode(&params)
		return params.Text, err
	case "wait":
		req.Detach()
		s.waiting <- struct{}{}
		select {
		case <-s.release:
			return "released", nil
		case <-ctx.Done():
			s.cancelled <- struct{}{}
			return nil, ctx.Err()
		}
	case "subscribe":
		req.AfterReply(func() { req.Conn.Notify("changed", 1) })
		return "subscribed", nil
	case "quit":
		req.AfterReply(func() { _ = req.Conn.Close() })
		return "bye", nil
	case "long":
		return strings.Repeat("x", MaxFrameBytes+1), nil
	case "binary":
		return "<a>\xff", nil
	case "unencodable":
		return make(chan int), nil
	case "panic":
		panic("boom")
	}
	return nil, Errorf(CodeUnknownMethod, "unknownMethod", "no method \xff%s", req.Method)
}

func (s *server) write(text string) {
	s.t.Helper()
	if _, err := io.WriteString(s.peer, text); err != nil {
		s.t.Fatal(err)
	}
}

// expect reads a line, which must hold all the parts.
func (s *server) expect(parts ...string) {
	s.t.Helper()
	line, err := s.lines.ReadString('\n')
	for _, part := range parts {
		if !strings.Contains(line, part) {
			s.t.Fatalf("got %.300q (%v), want %q in it", line, err, part)
		}
	}
}

func (s *server) await(what string, event <-chan struct{}) {
	s.t.Helper()
	select {
	case <-event:
	case <-time.After(patience):
		s.t.Fatal("timed out waiting for " + what)
	}
}

func (s *server) client(h Handler) *Conn {
	client := NewClient(s.peer, h)
	s.t.Cleanup(func() { _ = client.Close() })
	return client
}

func request(id, method, params string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"method":"` + method + `","params":` + params + "}"
}
