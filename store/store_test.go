package store

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"agentd/rpc"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func opened(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(path)
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func queued(id, text string) *Message {
	return &Message{Kind: "claude", Message: rpc.Message{
		ID: id, Agent: "a-1", Text: text, When: rpc.WhenReady, Status: rpc.StatusQueued, CreatedAt: time.UnixMicro(5).UTC(),
	}}
}

func TestWhatIsStoredComesBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd ?#% é.db")
	s := opened(t, path)
	agent := Agent{ID: "a-1", Name: "api", CreatedAt: time.UnixMicro(7).UTC(), Launch: Launch{Kind: "claude", Command: []string{"claude", "it's"}, Cwd: "/x"}}
	message := queued("m-1", "a\x00'; DROP TABLE texts; --"+strings.Repeat("日", rpc.PreviewBytes))
	must(t, s.PutAgent(&agent))
	must(t, s.AddMessage(message))
	for _, id := range []string{"one", "two", "one"} {
		must(t, s.Bind("a-1", Binding{"claude", rpc.Transcript{SessionID: id}}))
	}
	must(t, s.Close())

	s = opened(t, path)
	if agents, err := s.Agents(); err != nil || !reflect.DeepEqual(agents, []Agent{agent}) {
		t.Errorf("agents: %+v, %v", agents, err)
	}
	if got, err := s.Message("m-1"); err != nil || got != *message {
		t.Errorf("the message changed: %v", err)
	}
	if previews, _ := s.Unsettled("a-1"); len(previews) != 1 || !previews[0].Truncated || !utf8.ValidString(previews[0].Text) || !strings.HasPrefix(message.Text, previews[0].Text) {
		t.Error("the preview is wrong")
	}
	if bindings, _ := s.Bindings("a-1"); len(bindings) != 2 || bindings[1].SessionID != "one" {
		t.Errorf("bindings: %+v", bindings)
	}
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestPruningSparesTheQueue(t *testing.T) {
	s := opened(t, filepath.Join(t.TempDir(), "s.db"))
	for i := range keptMessages + 2 {
		m := queued(strconv.Itoa(i), "x")
		if i > 0 {
			m.Status = rpc.StatusDelivered
		}
		must(t, s.AddMessage(m))
	}
	must(t, s.Prune("a-1"))
	for id, want := range map[string]error{"0": nil, "1": ErrNotFound, "2": nil} {
		if _, err := s.Message(id); !errors.Is(err, want) {
			t.Errorf("message %s: %v", id, err)
		}
	}
}

func TestADamagedStoreIsSetAside(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.db")
	damage := strings.Repeat("not a database", 1000)
	must(t, os.WriteFile(path, []byte(damage), 0o600))
	s := opened(t, path)
	if kept, _ := os.ReadFile(s.SetAside); string(kept) != damage {
		t.Errorf("%q does not hold the damaged file", s.SetAside)
	}
	must(t, s.AddMessage(queued("m-1", "x")))
}

func TestANewerStoreIsRefusedAndLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.db")
	s := opened(t, path)
	must(t, run(s.durable, "PRAGMA user_version = 999"))
	must(t, s.Close())
	if _, err := Open(path); err == nil || !strings.Contains(err.Error(), "upgrade agentd") {
		t.Errorf("got %v", err)
	}
	if aside, _ := filepath.Glob(path + ".damaged*"); len(aside) > 0 {
		t.Errorf("it was moved to %v", aside)
	}
}
