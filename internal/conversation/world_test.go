package conversation

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/rpc"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// world is a folder of transcripts, a library that follows it, and all that the library has reported.
type world struct {
	testing.TB
	*Library
	cli             *aca.CLI
	home, root, cwd string
	delays          delays
	window          time.Duration
	watches         int

	changed chan struct{}
	mu      sync.Mutex
	log     bytes.Buffer
	shown   map[string]Observed // by session id
	history []Observed
}

const patience = 30 * time.Second

func newWorld(t testing.TB) *world {
	home := resolve(t.TempDir())
	w := &world{
		TB: t, home: home, root: home + "/.toy/my sessions é", cwd: home + "/My Shop",
		delays: usualDelays, window: time.Hour, watches: watchBudget(),
		changed: make(chan struct{}, 1), shown: map[string]Observed{},
	}
	w.must(os.Mkdir(w.cwd, 0o700))
	w.cli = &aca.CLI{Kind: "toy", Packages: []string{home + "/toy"}, Transcripts: &aca.Transcripts{
		Roots:     func(rpc.Env, []string, string) []string { return []string{w.root} },
		Depth:     3,
		Identify:  func(path string) (string, bool) { return strings.CutSuffix(filepath.Base(path), ".jsonl") },
		NewReader: func(string) aca.Reader { return readRecord },
	}}
	return w
}

// withNotes gives the CLI a file for each process.
func (w *world) withNotes() *world {
	w.cli.Transcripts.LiveFolder = func(string) string { return w.home + "/.toy/live" }
	w.cli.Transcripts.ReadLive = func(data []byte) (live aca.Live, ok bool) {
		return live, json.Unmarshal(data, &live) == nil
	}
	return w
}

func (w *world) note(pid int, session string, signal state.Signal) string {
	data, _ := json.Marshal(aca.Live{PID: pid, SessionID: session, Signal: signal, At: time.Now()})
	path := fmt.Sprintf("%s/.toy/live/%d.json", w.home, pid)
	w.put(path, string(data), os.O_TRUNC)
	return path
}

// open opens the library and waits for its first scan.
func (w *world) open() *world {
	w.Library = open(Options{
		CLIs: aca.Set{w.cli}, Window: w.window, Log: slog.New(slog.NewTextHandler(w, nil)),
		OnObserved: func(o Observed) {
			w.update(func() { w.shown[o.Agent.Transcript.SessionID], w.history = o, append(w.history, o) })
		},
		OnGone: func(id string) {
			w.update(func() {
				for session, o := range w.shown {
					if o.Agent.ID == id {
						delete(w.shown, session)
					}
				}
			})
		},
	}, w.delays, w.watches)
	w.Cleanup(w.Close)
	<-w.scanned
	return w
}

func (w *world) Write(p []byte) (int, error) {
	w.update(func() { w.log.Write(p) })
	return len(p), nil
}

func (w *world) update(change func()) {
	w.mu.Lock()
	change()
	w.mu.Unlock()
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

// expect waits until what has been reported reads as wanted.
func (w *world) expect(want string, got func() string) {
	w.Helper()
	limit := time.After(patience)
	for {
		w.mu.Lock()
		text := got()
		w.mu.Unlock()
		if text == want {
			return
		}
		select {
		case <-w.changed:
		case <-limit:
			w.Fatalf("got %.200q, want %.200q", text, want)
		}
	}
}

// warned waits until the log has a text that many times.
func (w *world) warned(text string, count int) {
	w.Helper()
	w.expect(fmt.Sprint(count), func() string { return fmt.Sprint(strings.Count(w.log.String(), text)) })
}

// shows waits for an observed session to read as brief gives it.
func (w *world) shows(session, want string) (o Observed) {
	w.Helper()
	w.expect(want, func() string {
		o = w.shown[session]
		return brief(o)
	})
	return o
}

func brief(o Observed) string {
	a, unseen := o.Agent, ""
	if a.Unseen {
		unseen = "unseen"
	}
	return strings.Join(strings.Fields(fmt.Sprintln(a.Process, a.Activity, a.Doing, a.Turn, unseen, o.Reply)), " ")
}

// drain returns once all that has been written so far has been read and reported.
func (w *world) drain() {
	w.Helper()
	marker := time.Now().Format(time.RFC3339Nano)
	w.add("marker", now("cwd:/elsewhere", "prompt", "say:"+marker))
	w.expect(marker, func() string { return w.shown["marker"].Reply })
	w.call(func() {})
	done := make(chan struct{})
	w.call(func() { w.outbox.add(func() { close(done) }) })
	<-done
}

// neverShowed fails if any of the sessions was ever reported as observed, or is listed.
func (w *world) neverShowed(sessions ...string) {
	w.Helper()
	w.drain()
	listed := w.Observed(time.Time{})
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, o := range append(listed, w.history...) {
		if slices.Contains(sessions, o.Agent.Transcript.SessionID) {
			w.Fatalf("%s was shown as observed: %+v", o.Agent.Transcript.SessionID, o.Agent)
		}
	}
}

// lists checks the sessions that were active since a time.
func (w *world) lists(since time.Time, want ...string) {
	w.Helper()
	var got []string
	for _, o := range w.Observed(since) {
		if id := o.Agent.Transcript.SessionID; id != "marker" {
			got = append(got, id)
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		w.Fatalf("listed %q, want %q", got, want)
	}
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) path(session string) string { return w.root + "/" + session + ".jsonl" }

func (w *world) add(session, text string) { w.put(w.path(session), text, os.O_APPEND) }

// begin writes a session in the world's directory.
func (w *world) begin(session string, words ...string) {
	w.add(session, now(append([]string{"cwd:" + w.cwd}, words...)...))
}

// beginAgo writes a session that was last active some time ago.
func (w *world) beginAgo(age time.Duration, session string, words ...string) {
	at := time.Now().Add(-age)
	w.add(session, records(at, append([]string{"cwd:" + w.cwd}, words...)...))
	w.must(os.Chtimes(w.path(session), at, at))
}

func (w *world) put(path, text string, flag int) {
	w.Helper()
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o600)
	w.must(err)
	_, err = file.WriteString(text)
	w.must(err)
	w.must(file.Close())
}

// spawn runs a process that counts as the CLI, and returns when it has run some shell commands.
func (w *world) spawn(commands string) (pid int, kill func()) {
	script, err := os.CreateTemp(w.home, "toy")
	w.must(err)
	w.must(script.Close())
	w.put(script.Name(), commands+"\necho; read line\n", 0)
	cmd := exec.Command("/bin/sh", script.Name())
	cmd.Dir, cmd.SysProcAttr = w.cwd, &syscall.SysProcAttr{Setpgid: true}
	_, _ = cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	w.must(cmd.Start())
	kill = sync.OnceFunc(func() { _, _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL), cmd.Wait() })
	w.Cleanup(kill)
	_, err = bufio.NewReader(out).ReadByte()
	w.must(err)
	return cmd.Process.Pid, kill
}
