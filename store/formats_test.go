package store

import (
	"database/sql"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"agentd/rpc"
)

var freeze = flag.Bool("freeze", false, "write the store of the latest format to testdata")

// contents is what each store in testdata holds.
type contents struct {
	Agents   []Agent
	Bindings []Binding
	Messages []Message
	Plans    []Plan
}

// sample returns what a store of a format holds.
func sample(format int) contents {
	c := firstSample()
	if format >= 3 {
		timed := &c.Messages[3]
		c.Agents[0].StartedBy, timed.From, timed.At, timed.AtReset = "a-0", "a-0", timed.CreatedAt.Add(time.Hour), true
	}
	return c
}

func firstSample() contents {
	at, code := time.Date(2026, 1, 2, 3, 4, 5, 6000, time.UTC), 3
	message := func(id string, status rpc.Status, change func(*Message)) Message {
		m := Message{Kind: "claude", Message: rpc.Message{ID: id, Agent: "a-1", Text: "text of " + id, When: rpc.WhenReady, Status: status, CreatedAt: at}}
		change(&m)
		return m
	}
	return contents{
		Agents: []Agent{{
			ID: "a-1", Name: "api", CreatedAt: at,
			Launch: Launch{Kind: "claude", Profile: "fast", Command: []string{"claude", "--model", "haiku"}, Cwd: "/project"},
			State: State{
				StartedAt: at, Roots: []string{"/sessions"}, Exited: true, ExitCode: &code, Turn: rpc.TurnError, Turns: 2,
				TurnAfter: at, TurnEndedAt: at, Unseen: true, LastSend: at, Activity: rpc.ActivityIdle, StateSince: at,
			},
		}},
		Bindings: []Binding{{"claude", rpc.Transcript{Path: "/sessions/s-1.jsonl", SessionID: "s-1", BoundBy: "launch"}}},
		Messages: []Message{
			message("m-1", rpc.StatusDelivered, func(m *Message) { m.Turn, m.Reply, m.SentAt = rpc.TurnCompleted, "a reply", at }),
			message("m-2", rpc.StatusUnconfirmed, func(m *Message) { m.Reason, m.Dismissed = "a reason", true }),
			message("m-3", rpc.StatusSending, func(m *Message) { m.When, m.Command, m.SentAt = rpc.WhenNow, true, at }),
			message("m-4", rpc.StatusQueued, func(m *Message) { m.Key, m.Paused = "a key", true }),
		},
		Plans: []Plan{{ID: "p-1", File: "/project/plan.toml", Cwd: "/project", Parallel: 2, StartedAt: at, Tasks: []Task{{
			TaskSpec{Name: "review", Kind: "claude", Prompt: "a prompt", After: []string{"build"}, Worktree: rpc.Worktree{Branch: "topic"}, Check: "true"},
			Progress{
				State: rpc.TaskFailed, Reason: "a reason", Agent: "a-1", Key: "a key", AgentName: "api", Dir: "/project", Message: "m-1",
				Worked: true, Recheck: true, StartedAt: at, EndedAt: at,
			},
		}}}},
	}
}

func (c contents) write(t *testing.T, s *Store) {
	must(t, s.PutAgent(&c.Agents[0]))
	must(t, s.Bind("a-1", c.Bindings[0]))
	must(t, s.PutPlan(&c.Plans[0]))
	for _, m := range c.Messages {
		must(t, s.AddMessage(&m))
		must(t, s.SaveMessage(&m))
		must(t, s.SaveReply(m.ID, m.Reply))
	}
}

func contentsOf(t *testing.T, s *Store) (c contents) {
	history, err := s.History("", false)
	must(t, err)
	for _, preview := range history {
		whole, err := s.Message(preview.ID)
		must(t, err)
		c.Messages = append(c.Messages, whole)
	}
	c.Agents, err = s.Agents()
	must(t, err)
	c.Bindings, err = s.Bindings("a-1")
	must(t, err)
	c.Plans, err = s.Plans()
	must(t, err)
	return c
}

func schemaOf(t *testing.T, s *Store) []string {
	schema, err := collect(s.reads, func(rows *sql.Rows) (text string, err error) {
		err = rows.Scan(&text)
		return text, err
	}, "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name")
	must(t, err)
	return schema
}

func frozen(format int) string { return fmt.Sprintf("testdata/format-%d.db", format) }

func storeWith(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "s.db")
	must(t, os.WriteFile(path, data, 0o600))
	return path
}

func TestAStoreOfEveryFormatOpens(t *testing.T) {
	fresh := opened(t, storeWith(t, nil))
	if *freeze {
		path := storeWith(t, nil)
		s := opened(t, path)
		sample(len(migrations)).write(t, s)
		must(t, s.Close())
		data, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(frozen(len(migrations)), data, 0o644))
	}
	for format := 1; format <= len(migrations); format++ {
		data, err := os.ReadFile(frozen(format))
		if err != nil {
			t.Fatalf("%v; after a new migration, run go test ./store -freeze", err)
		}
		s := opened(t, storeWith(t, data))
		if got := contentsOf(t, s); !reflect.DeepEqual(got, sample(format)) {
			t.Errorf("format %d holds\n%+v, want\n%+v", format, got, sample(format))
		}
		if !reflect.DeepEqual(schemaOf(t, s), schemaOf(t, fresh)) {
			t.Errorf("format %d is migrated to other tables than a new store has; a released migration must not change", format)
		}
	}
}

// A store with a wrong byte is either readable or set aside. It never keeps the daemon from starting.
func FuzzADamagedStoreOpens(f *testing.F) {
	whole, err := os.ReadFile(frozen(1))
	if err != nil {
		f.Fatal(err)
	}
	for _, at := range []uint32{0, 16, 19, 47, 59, 100, 4000} {
		f.Add(at, byte(0x40))
	}
	f.Fuzz(func(t *testing.T, at uint32, flip byte) {
		if at %= uint32(len(whole)); at == 18 || (at >= 60 && at < 64) {
			t.Skip("these bytes say that a newer SQLite or agentd wrote the store")
		}
		data := append([]byte(nil), whole...)
		data[at] ^= flip
		contentsOf(t, opened(t, storeWith(t, data)))
	})
}
