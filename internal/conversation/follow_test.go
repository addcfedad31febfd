package conversation

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"agentd/aca"
)

func TestFollowsAFileInFoldersThatDoNotExistYet(t *testing.T) {
	w := newWorld(t).open()
	m := w.manage("s")
	w.begin("2031/04/05/s", "prompt:a")
	m.has("a> running")
	w.add("2031/04/05/s", now("say:b", "end"))
	m.has("a>b completed")
}

func TestFollowsARootThatIsDeletedAndMadeAgain(t *testing.T) {
	w := newWorld(t)
	w.begin("day/s", "prompt")
	w.open().shows("s", "working thinking running")
	w.must(os.RemoveAll(w.home + "/.toy"))
	w.shows("s", "")
	w.begin("day/s", "prompt", "run")
	w.shows("s", "working running running")
	w.must(os.Rename(w.root+"/day", w.home+"/moved"))
	w.shows("s", "")
}

func TestHalfWrittenAndLongLinesLoseNothing(t *testing.T) {
	w := newWorld(t).open()
	m := w.manage("s")
	long := strings.Repeat("x", 5<<20)
	text := now("prompt:a", "say:"+long, "end", "prompt:b")
	w.add("s", text[:len(text)/2])
	m.has("a> running")
	w.add("s", text[len(text)/2:len(text)-1])
	m.has("a>" + long + " completed")
	w.add("s", "\n")
	m.has("a>" + long + " completed, b> running")
	w.warned("WARN", 0)
}

func TestLineOverTheLimitIsSkippedInLittleMemory(t *testing.T) {
	w := newWorld(t).open()
	m := w.manage("s")
	w.begin("s", "prompt:a")
	m.has("a> running")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	w.must(os.Truncate(w.path("s"), maxLine+1024))
	w.add("s", "\n"+now("say:b"))
	m.has("a>b running")
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > maxLine/8 {
		t.Errorf("skipping took %d bytes", used)
	}
	w.warned("64 MiB", 1)
}

func TestFileThatIsWrittenAgainIsReadAfresh(t *testing.T) {
	for name, rewrite := range map[string]func(*world){
		"shorter": func(w *world) { w.put(w.path("s"), now("prompt:b"), os.O_TRUNC) },
		"longer": func(w *world) {
			w.put(w.path("s"), now("other:"+strings.Repeat("x", 999), "prompt:b"), os.O_TRUNC)
		},
		"replaced": func(w *world) {
			w.put(w.home+"/new", now("cwd:"+w.cwd, "prompt:b", "other", "more"), 0)
			w.must(os.Rename(w.home+"/new", w.path("s")))
		},
		"deleted first": func(w *world) {
			w.must(os.Remove(w.path("s")))
			w.drain()
			w.begin("s", "prompt:b")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).open()
			m := w.manage("s")
			w.begin("s", "prompt:a", "say:x", "end")
			m.has("a>x completed")
			rewrite(w)
			m.has("b> running")
		})
	}
}

func TestRewrittenLastLineKeepsTheTurnsAndTheirTimes(t *testing.T) {
	w := newWorld(t).open()
	m := w.manage("s")
	kept := records(time.Time{}, "prompt:a", "say:x")
	w.add("s", kept+records(time.Time{}, "end"))
	first := m.has("a>x completed")
	if turn := first.Latest(); time.Since(turn.StartedAt) > time.Minute || turn.EndedAt.IsZero() || first.LastActivity.IsZero() {
		t.Fatalf("times were not taken from the file: %+v", first)
	}
	w.put(w.path("s"), kept+records(time.Time{}, "prompt:b"), 0)
	later := time.Now().Add(time.Minute).Truncate(time.Second)
	w.must(os.Chtimes(w.path("s"), later, later))
	if second := m.has("a>x completed, b> running"); !second.Turns[0].EndedAt.Equal(first.Turns[0].EndedAt) {
		t.Errorf("the first turn's end moved to %v", second.Turns[0].EndedAt)
	}
	w.expect("true", func() string { return fmt.Sprint(m.latest.Session.LastActivity.Equal(later)) })
}

func TestBadInputCostsOnlyItselfAndOneWarning(t *testing.T) {
	w := newWorld(t)
	w.add("windows", "\ufeff"+strings.ReplaceAll(now("prompt:a", "say:b", "end"), "\n", "\r\n\r\n"))
	w.add("corrupt", now("prompt")+"{secret\n\x00\xff\n"+now("unheard-of", "say:b"))
	w.add("panics", now("prompt", "panic:secret", "panic:secret", "say:b"))
	w.must(syscall.Mkfifo(w.path("pipe"), 0o600))
	w.must(os.Symlink("nowhere", w.path("link")))
	w.open()
	w.shows("windows", "idle completed b")
	w.shows("panics", "working thinking running b")
	w.add("corrupt", "secret\n"+now("say:c"))
	w.shows("corrupt", "working thinking running c")
	w.lists(time.Time{}, "corrupt", "panics", "windows")
	w.warned("WARN", 2)
	w.warned("secret", 0)
}

func TestUnreadableFileIsReportedOnceAndReadWhenItCanBe(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root can read any file")
	}
	w := newWorld(t)
	w.begin("s", "prompt")
	w.must(os.Chmod(w.path("s"), 0))
	w.open().lists(time.Time{})
	w.warned("permission denied", 1)
	w.must(os.Chmod(w.path("s"), 0o600))
	w.shows("s", "working thinking running")
	if problems := w.Problems(); len(problems) > 0 {
		t.Error(problems)
	}
}

func TestFirstLookReadsOnlyTheEndsAndWidensForTheTurn(t *testing.T) {
	w := newWorld(t)
	filler := strings.Repeat(now("other:"+strings.Repeat("x", 1000)), 600)
	w.add("short", now("cwd:/here", "prompt", "end")+filler+"not read\n"+filler+now("prompt", "say:last", "end"))
	w.add("wide", now("cwd:/here", "prompt", "end")+filler+now("prompt", "run")+filler)
	w.add("long line", now("prompt", "end")+filler+now("prompt", "run", "other:"+strings.Repeat("x", 5<<20)))
	w.open()
	if o := w.shows("short", "idle completed last"); o.Agent.Cwd != "/here" {
		t.Errorf("cwd = %q", o.Agent.Cwd)
	}
	w.warned("WARN", 0)
	w.shows("wide", "working running running")
	w.shows("long line", "working running running")
}

func TestBusySessionDoesNotStarveAnother(t *testing.T) {
	w := newWorld(t)
	const lines = 4000
	busyLines, quietAfter, gate := 0, 0, make(chan struct{})
	w.cli.Transcripts.NewReader = func(path string) aca.Reader {
		return func(line []byte, s *aca.Session) error {
			if path == w.path("busy") {
				busyLines++
			} else {
				quietAfter = busyLines
			}
			return readRecord(line, s)
		}
	}
	w.open()
	w.begin("busy", "prompt")
	w.shows("busy", "working thinking running")
	w.loop.add(func() { <-gate })
	w.add("busy", strings.Repeat(now("other:"+strings.Repeat("x", 1000)), lines)+now("end"))
	w.begin("quiet", "prompt")
	w.pathChanged(w.path("busy"))
	w.pathChanged(w.path("quiet"))
	close(gate)
	w.shows("quiet", "working thinking running")
	w.shows("busy", "idle completed unseen")
	if quietAfter > lines/2 {
		t.Errorf("the quiet session waited for %d of %d lines", quietAfter, lines)
	}
}

func TestLostEventsAreMadeUpFor(t *testing.T) {
	w := newWorld(t)
	w.begin("grows", "prompt")
	w.begin("goes", "prompt")
	w.open().shows("goes", "working thinking running")
	w.must(w.watcher.events.Remove(w.root))
	w.add("grows", now("end"))
	w.begin("day/comes", "prompt")
	w.must(os.Remove(w.path("goes")))
	w.overflowed()
	w.shows("grows", "idle completed unseen")
	w.shows("comes", "working thinking running")
	w.shows("goes", "")
}

func TestFoldersPastTheWatchLimitAreListedOnDemand(t *testing.T) {
	w := newWorld(t)
	w.watches = 0
	w.beginAgo(48*time.Hour, "old/s", "prompt", "end")
	w.must(os.Chtimes(w.root+"/old", time.Time{}, time.Now().Add(-48*time.Hour)))
	w.open()
	if problems := w.Problems(); !opensFiles && (len(problems) != 1 || !strings.Contains(problems[0], "max_user_watches")) {
		t.Errorf("problems = %q", problems)
	}
	w.add("old/s", now("prompt"))
	w.lists(time.Now().Add(-time.Minute), "s")
	w.add("old/s", now("end"))
	w.shows("s", "idle completed unseen")
	w.must(os.Remove(w.path("old/s")))
	w.lists(time.Time{})
}

func TestEachLineGivesExactlyTheCompleteLines(t *testing.T) {
	lengths := rapid.SampledFrom([]int{0, 1, 70, readAhead - 1, readAhead, bufferSize - 1, bufferSize, 2*bufferSize + 3})
	rapid.Check(t, func(t *rapid.T) {
		var want, got strings.Builder
		for i, length := range rapid.SliceOfN(lengths, 0, 5).Draw(t, "lines") {
			want.WriteString(strings.Repeat(fmt.Sprint(i), length) + "\n")
		}
		text := want.String() + strings.Repeat("x", lengths.Draw(t, "unfinished"))
		err := eachLine(strings.NewReader(text), 0, func(l line) bool {
			got.Write(l.text)
			return int64(got.Len()) == l.end && strings.Count(string(l.text), "\n") == 1
		})
		if err != nil || got.String() != want.String() {
			t.Fatalf("read %d of %d bytes: %v", got.Len(), want.Len(), err)
		}
	})
}
