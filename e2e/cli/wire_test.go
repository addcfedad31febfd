package cli

import (
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"agentd/internal/system/sock"
	"agentd/internal/testrig"
)

func call(id int, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, params)
}

func framed(message string) string {
	return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(message), message)
}

// exchange sends text on a connection of its own, and returns all that comes back.
func (w *world) exchange(text string) string {
	w.t.Helper()
	conn, err := sock.Dial(w.Daemon().Socket)
	if err != nil {
		w.t.Fatal(err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(testrig.Patience))
	_, _ = io.WriteString(conn, text)
	_ = conn.(*net.UnixConn).CloseWrite()
	got, _ := io.ReadAll(conn)
	return string(got)
}

func TestBadRequestsHarmNobodyElse(t *testing.T) {
	w := newWorld(t)
	daemon := w.Daemon().PID
	bystander := w.background("wait", "api", "--for", "waiting")
	for sent, want := range map[string][]string{
		"{nonsense\n" + call(1, "agent/list", "[]"):              {"-32700", `"name":"api"`},
		framed("\x00\xff") + framed(call(1, "agent/list", "{}")): {"-32700", `"name":"api"`},
		"Content-Length: 99999999999\r\n\r\n":                    {"-32600", "8 MiB"},
		"hello\n":                                                {"-32700", "Content-Length"},
		call(1, "agent/nothing", "{}"):                           {"-32601", "agent/nothing"},
		call(1, "agent/get", `{"agent":7}`):                      {"-32602", "agent"},
		call(1, "agent/get", `{}`):                               {"-32602", "agent"},
		call(1, "agent/get", `{"agent":"nobody"}`):               {"1004", `"data":{"reason":`},
		call(1, "initialize", `{"protocolVersion":0}`):           {"1006", "client"},
		call(1, "initialize", `{"protocolVersion":2}`):           {"1006", "daemon"},
		call(1, "agent/wait", `{"agent":"api","for":"exited"}`) + "\n" + `{"jsonrpc":"2.0","method":"$/cancelRequest","params":{"id":1}}`: {"-32800"},
	} {
		got := w.exchange(sent)
		for _, part := range want {
			if !strings.Contains(got, part) {
				t.Errorf("%q got %q, want %q in it", sent, got, part)
			}
		}
	}
	w.api.Send("approve")
	expect(t, bystander.result(), 0, "waiting")
	if w.Daemon().PID != daemon {
		t.Error("the daemon was replaced")
	}
}

func TestStdioReachesTheSameDaemon(t *testing.T) {
	w := newWorld(t)
	expect(t, w.TryWith(call(1, "agent/list", "{}")+"\n", "serve", "--stdio"), 0, `"name":"api"`)

	editor := w.background("serve", "--stdio")
	editor.write(framed(call(1, "initialize", `{"protocolVersion":1}`)) + framed(call(2, "agent/subscribe", "[]")))
	editor.awaitText(`"seq":`)
	w.Run("rename", "api", "web")
	editor.awaitText(`"method":"agent/didChange"`)
	_ = editor.stdin.Close()
	expect(t, editor.result(), 0, "Content-Length: ", `"capabilities":`, `"name":"web"`)
}
