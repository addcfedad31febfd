package rpc

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestEveryLineIsAnsweredAndServingGoesOn(t *testing.T) {
	s := newServer(t)
	for _, c := range []struct {
		line string
		want []string
	}{
		{`{"jsonrpc":`, []string{`"id":null`, `-32700`, `"reason":"badJson"`}},
		{request("1", "echo", `{"text":tru}`), []string{`-32700`}},
		{`{"id":7,"method":"echo"}`, []string{`"id":7`, `-32600`}},
		{request("1.5", "echo", "{}"), []string{`"id":null`, `-32600`}},
		{`42`, []string{`-32600`}},
		{`[]`, []string{`-32600`, "badBatch"}},
		{"[" + strings.Repeat("1,", 100000) + "1]", []string{"badBatch", "1000"}},
		{"{" + strings.Repeat(" ", MaxFrameBytes) + "}", []string{"frameTooLarge", "8 MiB"}},
		{request(`"a"`, "nothing", "{}"), []string{`"id":"a"`, `-32601`, `"data":{"reason":"unknownMethod"}`}},
		{request("1", "panic", "{}"), []string{`-32603`}},
		{request("1", "unencodable", "{}"), []string{`"error"`}},
		{request("1", "binary", "{}"), []string{`"result":"<a>\ufffd"`}},
		{request("1", "echo", `{"text":3}`), []string{`-32602`, "in text, expected a string but got number"}},
		{request("1", "echo", `["x"]`), []string{`-32602`, "in params, expected an object"}},
		{request("1", "echo", `[ ]`), []string{`"result":""`}},
		{request("1", "echo", `null`), []string{`"result":""`}},
		{`{"jsonrpc":"2.0","method":"nothing"}` + "\n" + `{"jsonrpc":"2.0","method":"panic"}` + "\n" + request("9", "echo", "{}"), []string{`"id":9`}},
	} {
		s.write(c.line + "\n")
		s.expect(c.want...)
	}
}

func TestBatchIsAnsweredAsOne(t *testing.T) {
	s := newServer(t)
	s.write("[" + request("1", "wait", "{}") + `,5,{"jsonrpc":"2.0","method":"echo"},` + request("2", "subscribe", "{}") + "]\n")
	s.write(request("3", "echo", "{}") + "\n")
	s.expect(`"id":3`)
	close(s.release)
	s.expect(`[{`, `"released"`, `-32600`, `"subscribed"`)
	s.expect(`"method":"changed"`)
}

func TestHugeLengthIsAnsweredThenClosed(t *testing.T) {
	s := newServer(t)
	s.write("Content-Length: 99999999999\r\n\r\n")
	got, err := io.ReadAll(s.peer)
	if err != nil || !strings.HasPrefix(string(got), "Content-Length: ") || !strings.Contains(string(got), "frameTooLarge") {
		t.Fatalf("got %q, %v", got, err)
	}
}

func TestHalfCloseGetsItsReplies(t *testing.T) {
	s := newServer(t)
	s.write(request("1", "wait", "{}") + "\n" + request("2", "long", "{}"))
	_ = s.peer.CloseWrite()
	s.expect(`"id":2`, `xx"}`)
	close(s.release)
	s.expect(`"released"`)
	s.await("the end of the connection", s.conn.Done())
}

func TestVanishedClientCancelsItsWaits(t *testing.T) {
	for _, halfClosesFirst := range []bool{false, true} {
		s := newServer(t)
		s.write(request("1", "wait", "{}") + "\n")
		s.await("the handler", s.waiting)
		if halfClosesFirst {
			// With no line feed, the reply proves that the server has seen the end.
			s.write(request("2", "echo", "{}"))
			_ = s.peer.CloseWrite()
			s.expect(`"id":2`)
		}
		_ = s.peer.Close()
		s.await("the cancellation", s.cancelled)
	}
}

func TestCancelRequestEndsOnlyItsWait(t *testing.T) {
	s := newServer(t)
	for _, id := range []string{`1`, `"1"`} {
		s.write(request(id, "wait", "{}") + "\n")
		s.await("the handler", s.waiting)
	}
	s.write(`{"jsonrpc":"2.0","method":"$/cancelRequest","params":{"id":"1"}}` + "\n")
	s.expect(`"id":"1"`, `-32800`)
	close(s.release)
	s.expect(`"id":1`, `"released"`)
}

func TestCallCancelsAtThePeer(t *testing.T) {
	s := newServer(t)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-s.waiting
		cancel()
	}()
	if err := s.client(nil).Call(ctx, "wait", nil, nil); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	s.await("the cancellation", s.cancelled)
}

func TestCalls(t *testing.T) {
	client := newServer(t).client(nil)
	var text string
	if err := client.Call(t.Context(), "long", nil, &text); err != nil || len(text) <= MaxFrameBytes {
		t.Errorf("a long reply gave %d bytes, %v", len(text), err)
	}
	if err := client.Call(t.Context(), "echo", SendParams{Text: text}, nil); err == nil || AsError(err).Reason != "frameTooLarge" {
		t.Errorf("a long request gave %v", err)
	}
	want := Error{CodeUnknownMethod, "unknownMethod", "no method \ufffdx"}
	if err := client.Call(t.Context(), "x", nil, nil); err == nil || *AsError(err) != want {
		t.Errorf("an unknown method gave %#v", err)
	}
	var callers sync.WaitGroup
	for letter := range 12 {
		callers.Go(func() {
			sent, got := strings.Repeat(string(rune('a'+letter)), MaxMessageBytes), ""
			if err := client.Call(t.Context(), "echo", SendParams{Text: sent}, &got); err != nil || got != sent {
				t.Errorf("one of many large calls gave %.10q, %v", got, err)
			}
		})
	}
	callers.Wait()
	if err := client.Call(t.Context(), "quit", nil, &text); err != nil || text != "bye" {
		t.Errorf("the reply before a close was %.10q, %v", text, err)
	}
	<-client.Done()
	if err := client.Call(t.Context(), "echo", nil, nil); !errors.Is(err, ErrClosed) {
		t.Errorf("a call after the close gave %v", err)
	}
}

func TestNotificationsKeepTheirOrder(t *testing.T) {
	const count = 5000
	s := newServer(t)
	next, done := 0, make(chan struct{})
	s.client(func(_ context.Context, req *Request) (any, error) {
		var n int
		if err := req.Decode(&n); err != nil || n != next {
			t.Errorf("got %d (%v), want %d", n, err, next)
		}
		if next++; next == count {
			close(done)
		}
		return nil, errors.New("ignored")
	})
	for n := range count {
		s.conn.Notify("count", n)
	}
	s.await("the last notification", done)
}

func TestPeerThatNeverReadsIsDropped(t *testing.T) {
	s := newServer(t)
	text := strings.Repeat("x", 64<<10)
	for range 3 * maxBacklogBytes / len(text) {
		s.conn.Notify("changed", text)
	}
	select {
	case <-s.conn.Done():
	case <-time.After(writeTimeout / 2):
		t.Fatal("the backlog did not drop the peer")
	}
}

func TestStalledWriteEnds(t *testing.T) {
	for want, end := range map[time.Duration]func(*Conn){
		writeTimeout: func(c *Conn) { <-c.Done() },
		closeGrace:   func(c *Conn) { _ = c.Close() },
	} {
		synctest.Test(t, func(t *testing.T) {
			ours, _ := net.Pipe()
			conn, began := Serve(ours, nil), time.Now()
			conn.Notify("changed", 1)
			end(conn)
			if took := time.Since(began); took != want {
				t.Errorf("it ended after %v on the test's clock, want %v", took, want)
			}
			time.Sleep(closeGrace) // on the test's clock: lets the last timer run out
		})
	}
}

func BenchmarkRoundTrip(b *testing.B) {
	client := newServer(b).client(nil)
	for b.Loop() {
		if err := client.Call(b.Context(), "echo", SendParams{Text: "hello"}, new(string)); err != nil {
			b.Fatal(err)
		}
	}
}
