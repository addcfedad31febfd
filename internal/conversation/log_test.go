package conversation

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"agentd/aca"
	"agentd/aca/all"
	"agentd/internal/config"
	"agentd/rpc"
)

// logReader reads the log of one file, as a client would.
type logReader struct {
	t interface {
		Helper()
		Fatalf(string, ...any)
	}
	library *Library
	story   Story
	path    string
	sizes   logSizes
}

func newLogReader(t rapid.TB, kind, path string) *logReader {
	r := &logReader{t: t, path: path, sizes: usualSizes}
	r.story.Sessions = []Session{{all.CLIs(&config.Config{}).ByKind(kind), rpc.Transcript{Path: path}}}
	r.restart()
	return r
}

// restart forgets all that has been read.
func (r *logReader) restart() {
	r.library = &Library{problems: problems{log: slog.New(slog.DiscardHandler)}, logs: logs{sizes: r.sizes}}
}

func (r *logReader) write(text string) {
	file, err := os.OpenFile(r.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err == nil {
		_, err = file.WriteString(text)
		_ = file.Close()
	}
	if err != nil {
		r.t.Fatalf("%v", err)
	}
}

func (r *logReader) page(params rpc.LogParams) rpc.LogPage {
	r.t.Helper()
	page, err := r.library.Page(context.Background(), &r.story, params)
	if err != nil {
		r.t.Fatalf("%+v: %v", params, err)
	}
	return page
}

// forward reads on to the end, and adds to what a client has. It returns the place to go on from.
func (r *logReader) forward(have []rpc.LogEntry, params rpc.LogParams) ([]rpc.LogEntry, string) {
	for {
		page := r.page(params)
		if page.Reset {
			have, page.Entries = r.backward(page), nil
		}
		for _, entry := range page.Entries {
			if i := slices.IndexFunc(have, func(e rpc.LogEntry) bool { return e.ID == entry.ID }); i >= 0 {
				have[i] = entry
			} else {
				have = append(have, entry)
			}
		}
		if params.After = page.After; !page.More {
			return have, page.After
		}
	}
}

// backward returns a page's entries with all before them.
func (r *logReader) backward(page rpc.LogPage) []rpc.LogEntry {
	entries := page.Entries
	for page.Before != "" {
		page = r.page(rpc.LogParams{Before: page.Before})
		entries = append(page.Entries, entries...)
	}
	return entries
}

func (r *logReader) read(params rpc.LogParams) []rpc.LogEntry {
	entries, _ := r.forward(nil, params)
	return entries
}

func (r *logReader) want(entries []rpc.LogEntry, want ...string) {
	r.t.Helper()
	if got := gist(entries); !slices.Equal(got, want) {
		r.t.Fatalf("the log is\n%.60q\nwant\n%.60q", got, want)
	}
}

// gist has a line for each entry. "…" marks one that is pending, and "!" a call that failed.
func gist(entries []rpc.LogEntry) (lines []string) {
	for _, e := range entries {
		line := strings.TrimSpace(map[rpc.Role]string{rpc.RoleUser: "> ", rpc.RoleTool: e.Tool + ": ", rpc.RoleNote: "# "}[e.Role] + e.Text)
		lines = append(lines, line+map[bool]string{true: "…"}[e.Pending]+map[bool]string{true: "!"}[e.Failed])
	}
	return lines
}

// tree writes the entries of Claude Code or Pi, each after a parent.
type tree struct {
	kind string
	tip  string
	next int
}

func (w *tree) entry(claude, pi string) string {
	w.next++
	id, at := fmt.Sprint("e", w.next), time.Unix(int64(1_700_000_000+2*w.next), 0).UTC().Format(time.RFC3339)
	line := fmt.Sprintf(`{"parentUuid":%q,"cwd":"/shop",%s,"uuid":%q,"timestamp":%q}`+"\n", w.tip, claude, id, at)
	if w.kind == "pi" {
		line = fmt.Sprintf(`{"type":"message","id":%q,"parentId":%q,"timestamp":%q,"message":{%s}}`+"\n", id, w.tip, at, pi)
	}
	w.tip = id
	return line
}

func (w *tree) prompt(text string) string {
	return w.entry(`"type":"user","origin":{"kind":"human"},"message":{"content":"`+text+`"}`, `"role":"user","content":"`+text+`"`)
}

func (w *tree) call(command string) string {
	return w.entry(`"type":"assistant","message":{"stop_reason":"tool_use","content":[{"type":"tool_use","id":"c","name":"sh","input":{"command":"`+command+`"}}]}`,
		`"role":"assistant","stopReason":"toolUse","content":[{"type":"toolCall","id":"c","name":"sh","arguments":{"command":"`+command+`"}}]`)
}

func (w *tree) result(text string) string {
	return w.entry(`"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c","content":"`+text+`"}]}`,
		`"role":"toolResult","toolCallId":"c","content":"`+text+`"`)
}

func (w *tree) reply(text string) string {
	return w.entry(`"type":"assistant","message":{"stop_reason":"end_turn","content":"`+text+`"}`, `"role":"assistant","stopReason":"stop","content":"`+text+`"`)
}

func treeReader(t *testing.T, kind string) (*logReader, *tree) {
	return newLogReader(t, kind, filepath.Join(t.TempDir(), "s.jsonl")), &tree{kind: kind}
}

// However a conversation is rewound, and in whichever direction it is read, the log is its live branch.
func TestLogIsTheLiveBranch(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.jsonl")
	rapid.Check(t, func(t *rapid.T) {
		_ = os.Remove(path)
		w := &tree{kind: rapid.SampledFrom([]string{"claude", "pi"}).Draw(t, "kind")}
		r := newLogReader(t, w.kind, path)
		r.sizes = logSizes{firstReach: 2000, pageEntries: 5}
		r.restart()
		r.story.Managed = true // so that only the file's end is read at first
		// Each point is a turn's last entry, with the log up to there.
		type point struct {
			id          string
			log, itsOwn []string
		}
		var points []point
		var now point
		var followed []rpc.LogEntry
		after := r.page(rpc.LogParams{}).After
		for i := range rapid.IntRange(1, 16).Draw(t, "turns") {
			if i > 0 && rapid.IntRange(0, 3).Draw(t, "rewinds") == 0 {
				now = rapid.SampledFrom(points).Draw(t, "to")
				w.tip = now.id
			}
			own := []string{fmt.Sprint("> p", i)}
			r.write(w.prompt(fmt.Sprint("p", i)))
			for range rapid.IntRange(0, 3).Draw(t, "calls") {
				r.write(w.call("ls"))
				if own = append(own, "sh: ls"); rapid.Bool().Draw(t, "looks") {
					followed, after = r.forward(followed, rpc.LogParams{After: after})
				}
				r.write(w.result(strings.Repeat("x", 300)))
			}
			r.write(w.reply(fmt.Sprint("r", i)))
			own = append(own, fmt.Sprint("r", i))
			now = point{w.tip, slices.Concat(now.log, own), own}
			if points = append(points, now); rapid.Bool().Draw(t, "restarts") {
				r.restart()
			}
		}
		followed, _ = r.forward(followed, rpc.LogParams{After: after})
		r.want(followed, now.log...)
		r.restart()
		r.want(r.read(rpc.LogParams{Last: 1}), now.itsOwn...)
		r.want(r.backward(r.page(rpc.LogParams{})), now.log...)
		r.want(r.read(rpc.LogParams{First: true}), now.log...)
	})
}

func TestLogOfALargeFile(t *testing.T) {
	r, w := treeReader(t, "claude")
	r.write(w.prompt("first") + w.reply("kept"))
	kept := w.tip
	var text strings.Builder
	for range 1100 { // more entries than a reader remembers
		text.WriteString(w.prompt("dropped") + w.reply(strings.Repeat("x", 300)))
	}
	w.tip = kept
	r.write(text.String() + w.prompt("again") + w.reply("done"))

	r.story.Managed = true
	r.want(r.read(rpc.LogParams{Last: 1}), "> again", "done")
	for _, o := range r.library.logs.caches[""].outlines {
		if o.from == 0 {
			t.Error("the whole file was read for its last turn")
		}
	}
	r.want(r.read(rpc.LogParams{Last: 2}), "> first", "kept", "> again", "done")

	r.story.Managed = false
	r.want(r.read(rpc.LogParams{Turn: 1102}), "> again", "done")
	if _, err := r.library.Page(t.Context(), &r.story, rpc.LogParams{Turn: 2}); err == nil {
		t.Error("a turn that was rewound is shown")
	}
	first := r.read(rpc.LogParams{Turn: 1})
	if page := r.page(rpc.LogParams{At: first[1].At}); page.Focus != first[1].ID || page.Before != "" {
		t.Errorf("the page at the first reply is %+v", page)
	}
}

func TestADamagedLineCostsThatLine(t *testing.T) {
	for _, kind := range []string{"claude", "pi"} {
		r, w := treeReader(t, kind)
		r.write("\ufeff" + w.prompt("a") + w.reply("b") + w.prompt("c") + w.reply("d"))
		r.write(w.reply("lost")[:30] + "\x00\xff\r\n" + w.prompt(`e\u001b[2J\u009b\u202e`) + w.reply("f") + w.prompt("half")[:40])
		r.want(r.read(rpc.LogParams{First: true}), "> a", "b", "> c", "d", "> e␛[2J��", "f")
	}
}

func TestLongTextsAreCut(t *testing.T) {
	r, w := treeReader(t, "claude")
	r.write(w.prompt("a") + w.call(strings.Repeat("é", toolBytes)) + w.result("x"+strings.Repeat("é", toolBytes)) + w.reply(strings.Repeat("語", textBytes/2)))
	entries := r.read(rpc.LogParams{Last: 1, Tools: true})
	call, reply := entries[1], entries[2]
	if !call.Truncated || len(call.Text) > 2*aboutBytes || len(call.Input) > toolBytes || len(call.Result) != toolBytes-1 ||
		!reply.Truncated || len(reply.Text) > textBytes || !strings.HasSuffix(reply.Text, "語") {
		t.Errorf("the entries are %.40v", entries)
	}
}

func TestAFailureThatIsTriedAgain(t *testing.T) {
	r, w := treeReader(t, "pi")
	r.write(w.prompt("a") + w.entry("", `"role":"assistant","stopReason":"error","errorMessage":"503"`))
	have, after := r.forward(nil, rpc.LogParams{})
	r.want(have, "> a", "# Failed: 503…")
	r.write(`{"type":"context_edit","targetId":"` + w.tip + `"}` + "\n")
	have, after = r.forward(have, rpc.LogParams{After: after})
	r.write(w.reply("b"))
	have, _ = r.forward(have, rpc.LogParams{After: after})
	r.want(have, "> a", "b")
}

func TestLogAcrossSessions(t *testing.T) {
	r, w := treeReader(t, "claude")
	first := w.prompt("a") + w.reply("b")
	r.write(first)
	startOf := func(entry int) time.Time { return time.Unix(int64(1_700_000_000+2*entry), 0) }
	session := func(id, path string) Session {
		return Session{r.story.Sessions[0].CLI, rpc.Transcript{SessionID: id, Path: path}}
	}
	r.story.Sessions = []Session{session("gone", r.path+".gone"), session("one", r.path), session("fork", r.path+".2")}
	r.story.Managed, r.story.Turns = true, []NumberedTurn{{7, rpc.TurnCompleted, "one", startOf(1)}, {8, rpc.TurnInterrupted, "fork", startOf(3)}}
	r.path += ".2"
	r.write(first + w.prompt("c") + w.call("sleep"))

	r.want(r.read(rpc.LogParams{First: true}), "> a", "b", "# Went on in another session", "> c", "sh: sleep", "# Interrupted")
	r.want(r.read(rpc.LogParams{Turn: 7}), "> a", "b")
	r.want(r.read(rpc.LogParams{Last: 1}), "> c", "sh: sleep", "# Interrupted")
}

// Codex goes on in a new file after a rewind, and packs old ones.
func TestLogGoesOnFromAPackedFile(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "sessions/2026/01/01")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	kept := codexHeader("") + codexTurn("kept")
	packer, _ := zstd.NewWriter(nil)
	r := newLogReader(t, "codex", filepath.Join(folder, "rollout-2026-01-01T00-00-00-"+thread+".jsonl.zst"))
	r.write(string(packer.EncodeAll([]byte(kept+codexTurn("dropped")), nil)))
	r = newLogReader(t, "codex", filepath.Join(folder, "rollout-2026-01-01T00-00-01-"+thread+"_"+branch+".jsonl"))
	r.write(codexHeader(fmt.Sprintf(`,"history_base":{"thread_id":%q,"end_byte_offset":%d}`, thread, len(kept))) + codexTurn("after"))
	r.want(r.read(rpc.LogParams{First: true}), "> go", "kept", "> go", "after")
	r.want(r.read(rpc.LogParams{Turn: 3}), "> go", "after")
}

func TestLogOfRecordedSessions(t *testing.T) {
	for name, want := range map[string][]string{
		"claude/testdata/errors-fullscreen-120x40.transcript": {"> flaky 2", "It worked this time.", "> broken", "# Failed: API Error: 400"},
		"claude/testdata/compact-clear-fullscreen-120x40.transcript": {
			"> hello", "Understood, all done.", "> quote long", "- item 1: nothing to cha", "# Compacted the conversa",
		},
		"claude/testdata/interrupt-fullscreen-120x40.transcript": {
			"> slow 20", "Here is the long answer.", "# Interrupted",
			"> run sleep 15", "I will use the shell.", "Bash: sleep 15!", "# Interrupted", "> stall 20",
		},
		"codex/testdata/approvals-80x24.transcript": {
			"> APPROVE", "exec_command: touch ../a", "That step is finished.", "> PATCH", "apply_patch: /home/dev/n", "That step is finished.",
			"> LATE 3", "exec_command: touch ../a!", "# Interrupted",
		},
		"codex/testdata/compact-new-120x40.earlier1": {
			"> first topic", "Noted, 11 characters rec", "# Compacted the conversa", "> after compaction", "Noted, 16 characters rec",
		},
		// Gemini CLI takes these two turns out of its own conversation, but the person has seen them.
		"gemini/testdata/errors-120x40.transcript": {
			"> hello there", "That is done (reply 1).", "> go on and on SLOW 20", "# Interrupted", "> this will fail FAIL 40", "# Failed: [API Error: {\"",
			"> try hard FLAKY 1", "That is done (reply 4).", "> list everything LONG 6", "- item 1: the\n- item 2:",
		},
		"gemini/testdata/main-80x24.transcript": {
			"> write it out SLOW 4", "the parser reads each li", "> RUN touch a.txt; sleep", "run_shell_command: touch", "The tool has finished.",
			"> WRITE notes.txt", "write_file: /home/dev/de!", "# Interrupted",
		},
		"pi/testdata/tools-120x40.transcript": {
			"> look around RUN sleep", "bash: sleep 3; ls", "The tool has finished.", "> WRITE notes.txt", "write: notes.txt", "The tool has finished.",
			"> RUN ls missing-dir", "bash: ls missing-dir!", "The tool has finished.",
		},
	} {
		kind, _, _ := strings.Cut(name, "/")
		got := gist(newLogReader(t, kind, "../../aca/"+name+".jsonl").read(rpc.LogParams{First: true}))
		for i, line := range got {
			text := strings.TrimSuffix(line, "!")
			got[i] = strings.TrimSpace(fmt.Sprintf("%.24s", text)) + line[len(text):]
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n got %#v\nwant %#v", name, got, want)
		}
	}
}

func TestLogOfCursorWhoseLastLineIsOverwritten(t *testing.T) {
	r := newLogReader(t, "cursor", filepath.Join(t.TempDir(), "s.jsonl"))
	turn := func(text string) string {
		return `{"role":"user","message":{"content":[{"type":"text","text":"<user_query>\n` + text + `\n</user_query>"}]}}` + "\n" +
			strings.Repeat(`{"role":"assistant","message":{"content":[{"type":"tool_use","name":"Read","input":{"path":"a.go"}}]}}`+"\n", 2) +
			`{"role":"assistant","message":{"content":[{"type":"text","text":"ok"}]}}` + "\n"
	}
	const ended = `{"type":"turn_ended","status":"success"}` + "\n"
	r.write(turn("a") + ended)
	have, after := r.forward(nil, rpc.LogParams{})
	if err := os.Truncate(r.path, int64(len(turn("a")))); err != nil {
		t.Fatal(err)
	}
	r.write(turn("b") + ended)
	have, _ = r.forward(have, rpc.LogParams{After: after})
	r.want(have, "> a", "Read: a.go", "Read: a.go", "ok", "> b", "Read: a.go", "Read: a.go", "ok")
}

// FuzzLog checks that no transcript or cursor brings a panic or an unsafe text, and that both directions agree.
func FuzzLog(f *testing.F) {
	kinds := []string{"claude", "codex", "gemini", "pi", "cursor", "antigravity", "practice"}
	for i, kind := range kinds {
		paths, _ := filepath.Glob("../../aca/" + kind + "/testdata/[eqt]*120x40*.jsonl")
		for _, path := range paths {
			data, _ := os.ReadFile(path)
			f.Add(uint8(i), string(data[max(len(data)-4000, 0):]), cursor{Next: 1, Watched: map[int]uint32{-1: 0}}.String())
		}
	}
	f.Fuzz(func(t *testing.T, kind uint8, text, place string) {
		r := newLogReader(t, kinds[int(kind)%len(kinds)], filepath.Join(t.TempDir(), "s.jsonl"))
		r.write(text)
		entries := r.read(rpc.LogParams{First: true, Tools: true})
		for _, e := range entries {
			shown := e.Text + e.Tool + e.Input + e.Result
			if !utf8.ValidString(shown) || strings.ContainsFunc(shown, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
				t.Fatalf("an entry has %q", shown)
			}
		}
		r.want(r.backward(r.page(rpc.LogParams{})), gist(entries)...)
		_, _ = r.library.Page(t.Context(), &r.story, rpc.LogParams{After: place})
		_, _ = r.library.Page(t.Context(), &r.story, rpc.LogParams{Before: place})
	})
}

// A reader of the first release changes the session through its methods, and knows of no events.
func TestLogOfAReaderThatKnowsNoEvents(t *testing.T) {
	r := newLogReader(t, "claude", filepath.Join(t.TempDir(), "s.jsonl"))
	r.story.Sessions[0].CLI = &aca.CLI{Transcripts: &aca.Transcripts{NewReader: func(string) aca.Reader {
		return func(line []byte, s *aca.Session) error {
			s.Begin(time.Time{})
			s.Prompted(string(line), time.Time{})
			s.Called(aca.Call{ID: "1", Command: "make"}, time.Time{})
			s.Said("no", time.Time{})
			s.Fail("why", time.Time{})
			return nil
		}
	}}}
	r.write("a\n")
	r.want(r.read(rpc.LogParams{}), "> a", "tool: make", "no", "# Failed: why")
}
