package conversation

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"agentd/aca"
	"agentd/aca/claude"
	"agentd/aca/codex"
	"agentd/aca/gemini"
	"agentd/aca/pi"
	"agentd/rpc"
)

// These tests use the real CLIs' readers, on files too large or too old to make with the CLIs.

const (
	thread = "01a2b17e-87f6-7063-be54-65f5417918cb"
	branch = "01a2b180-2c16-7390-ab03-4c6d35cb24a0"
)

// realWorld has one real CLI, whose sessions lie in that folder of the home.
func realWorld(t *testing.T, cli *aca.CLI, folder string) *world {
	w := newWorld(t)
	w.cli, w.root = cli, filepath.Join(w.home, folder)
	cli.Transcripts.Roots = func(rpc.Env, []string, string) []string { return []string{w.root} }
	return w
}

// timed makes lines of JSON objects, each with the present time as its first field.
func timed(bodies ...string) string {
	var text strings.Builder
	for _, body := range bodies {
		fmt.Fprintf(&text, "{\"timestamp\":%q,%s}\n", time.Now().Format(time.RFC3339Nano), body)
	}
	return text.String()
}

func codexHeader(more string) string {
	return timed(`"type":"session_meta","payload":{"id":"` + thread + `","cwd":"/shop","base_instructions":"` + strings.Repeat("x", 20_000) + `"` + more + `}`)
}

func codexTurn(reply string) string {
	return timed(`"type":"event_msg","payload":{"type":"task_started"}`, `"type":"turn_context","payload":{"model":"new"}`,
		`"type":"event_msg","payload":{"type":"user_message","message":"go"}`,
		`"type":"event_msg","payload":{"type":"task_complete","last_agent_message":"`+reply+`"}`)
}

func TestFactsBehindALongTurn(t *testing.T) {
	filler := func(body string) string {
		return strings.Repeat(timed(body+`,"pad":"`+strings.Repeat("x", 3000)+`"`), 200)
	}
	for _, c := range []struct {
		cli                             *aca.CLI
		file, head, facts, filler, last string
		title                           string
	}{
		{
			cli: codex.New(), file: "2026/01/01/rollout-T-" + thread + ".jsonl", head: codexHeader(""),
			facts: timed(`"type":"event_msg","payload":{"type":"task_started"}`, `"type":"turn_context","payload":{"model":"new"}`,
				`"type":"event_msg","payload":{"type":"token_count","info":{"last_token_usage":{"total_tokens":7}}}`),
			filler: `"type":"response_item","payload":{"type":"reasoning"}`,
			last:   `"type":"event_msg","payload":{"type":"task_complete","last_agent_message":"done"}`,
		},
		{
			cli: claude.New(), file: "shop/" + thread + ".jsonl", title: "Named",
			head:   timed(`"type":"assistant","cwd":"/shop","message":{"model":"old","usage":{"input_tokens":1}}`, `"type":"ai-title","aiTitle":"First"`),
			facts:  timed(`"type":"custom-title","customTitle":"Named"`, `"type":"assistant","message":{"model":"new","usage":{"input_tokens":7}}`),
			filler: `"type":"progress"`, last: `"type":"user","message":{"content":"and now?"}`,
		},
		{
			cli: pi.New(), file: "shop/TZ_" + thread + ".jsonl", title: "Named",
			head:   timed(`"type":"session","id":"`+thread+`","cwd":"/shop"`, `"type":"model_change","modelId":"old"`),
			facts:  timed(`"type":"session_info","name":"Named"`, `"type":"message","message":{"role":"assistant","model":"new","usage":{"totalTokens":7}}`),
			filler: `"type":"message","message":{"role":"toolResult"}`, last: `"type":"message","message":{"role":"user","content":"and now?"}`,
		},
		{
			cli: gemini.New(), file: "shop/chats/session-T-" + thread[:8] + ".jsonl", title: "Named",
			head:   timed(`"sessionId":"`+thread+`"`, `"id":"1","type":"gemini","model":"old"`),
			facts:  timed(`"$set":{"summary":"Named"}`, `"id":"2","type":"gemini","model":"new","tokens":{"total":7}`),
			filler: `"type":"info"`, last: `"id":"3","type":"user","content":"and now?"`,
		},
	} {
		t.Run(c.cli.Kind, func(t *testing.T) {
			w := realWorld(t, c.cli, "sessions")
			w.put(w.root+"/shop/.project_root", "/shop", os.O_TRUNC)
			w.put(w.root+"/"+c.file, c.head+filler(c.filler)+c.facts+filler(c.filler)+timed(c.last), os.O_TRUNC)
			listed := w.open().Observed(time.Time{})
			if len(listed) != 1 {
				t.Fatalf("got %+v", listed)
			}
			if a := listed[0].Agent; a.Model != "new" || a.Title != c.title || a.Cwd != "/shop" || a.Context == nil || a.Context.Used != 7 {
				t.Errorf("got %+v, with the context %+v", a, a.Context)
			}
		})
	}
}

func TestCodexThreadIsFollowedFromFileToFile(t *testing.T) {
	w := realWorld(t, codex.New(), "sessions")
	first, second := "rollout-A-"+thread+".jsonl", "rollout-B-"+thread+"_"+branch+".jsonl"
	day, archive := w.root+"/2026/01/01/", w.home+"/archived_sessions/"
	kept := codexHeader("") + codexTurn("kept")
	w.put(day+first, kept+codexTurn("dropped"), os.O_TRUNC)
	m := w.open().follow(Managed{Known: rpc.Transcript{SessionID: thread}})
	follows := func(path, reply string) {
		t.Helper()
		w.expect(path+" "+reply, func() string { return m.latest.Binding.Path + " " + m.latest.Session.Current().Reply })
	}
	follows(day+first, "dropped")

	w.put(day+second, codexHeader(fmt.Sprintf(`,"history_base":{"thread_id":%q,"end_byte_offset":%d}`, thread, len(kept))), os.O_TRUNC)
	follows(day+second, "kept")

	w.must(os.Mkdir(archive, 0o700))
	w.must(os.Rename(day+first, archive+first))
	w.must(os.Rename(day+second, archive+second))
	follows(archive+second, "kept")

	encoder, err := zstd.NewWriter(nil)
	w.must(err)
	for _, path := range []string{archive + first, archive + second} {
		text, err := os.ReadFile(path)
		w.must(err)
		w.put(path+".tmp", string(encoder.EncodeAll(text, nil)), os.O_TRUNC)
		w.must(os.Rename(path+".tmp", path+".zst"))
		w.must(os.Remove(path))
	}
	follows(archive+second+".zst", "kept")

	w.Close()
	if found, _ := w.open().Find(thread); found.Reply != "kept" || found.Agent.Model != "new" {
		t.Errorf("by its id, the thread is %+v", found)
	}
	w.lists(time.Now().Add(-time.Hour))
	w.lists(time.Time{}, thread)
}

func TestUnpackedKeepsBothEnds(t *testing.T) {
	var text unpacked
	for i := range 40 {
		_, _ = text.Write([]byte(strings.Repeat(string(rune('A'+i)), packedHead)))
	}
	for offset, want := range map[int64]string{packedHead - 1: "A ", 39*packedHead - 1: "gh"} {
		got := make([]byte, 2)
		if _, err := text.ReadAt(got, offset); err != nil || string(got) != want {
			t.Errorf("at %d: got %q, %v, want %q", offset, got, err, want)
		}
	}
}

func TestGeminiSessionThatBeginsTwice(t *testing.T) {
	w := realWorld(t, gemini.New(), "tmp")
	first, second := w.root+"/shop/chats/session-T-"+thread[:8]+".jsonl", w.root+"/shop/chats/session-T-1-"+thread[:8]+".jsonl"
	header := timed(`"sessionId":"` + thread + `"`)
	w.put(first, header, os.O_TRUNC)
	m := w.open().follow(Managed{Known: rpc.Transcript{SessionID: thread}})
	state := func() string { return m.latest.Binding.Path + " " + m.latest.Session.Current().Reply }
	w.expect(first+" ", state)
	w.put(second, header+timed(`"id":"1","type":"user","content":"go"`, `"id":"2","type":"gemini","content":"done"`), os.O_TRUNC)
	w.expect(second+" done", state)
}
