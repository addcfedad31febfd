package screen

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// logLines is 32 KB of lines like a build's, from the given number on.
func logLines(format string, from int) (out []byte) {
	for n := from; len(out) < 32<<10; n++ {
		out = fmt.Appendf(out, esc(format), n)
	}
	return out
}

const (
	plainLine   = "line %d: the quick brown fox jumps over the lazy dog, and back again\r\n"
	coloredLine = "␛[32mline %d␛[m: the ␛[1;38;2;200;100;50mquick␛[m brown fox jumps over the 日本語 dog\r\n"
)

func heapInUse() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestMemoryIsBounded(t *testing.T) {
	for name, c := range map[string]struct {
		output func(i int) []byte
		limit  int
	}{
		"scrolling":      {func(i int) []byte { return logLines(coloredLine, i*1000) }, 1200 << 10},
		"ever new links": {func(i int) []byte { return logLines("␛]8;;https://example.com/%d\alink\r\n", i*1000) }, 1800 << 10},
		"an endless string": {func(i int) []byte {
			return append([]byte(pick(i == 0, "\x1b]0;", "")), bytes.Repeat([]byte("x"), 32<<10)...)
		}, 1600 << 10},
		"endless marks": {func(int) []byte { return []byte("e" + strings.Repeat("\u0301", 1<<10)) }, 400 << 10},
	} {
		before := heapInUse()
		term := New(120, 40)
		for i := range 200 {
			term.Write(c.output(i))
		}
		term.Snapshot()
		used := heapInUse() - before
		if t.Logf("%s: %d KB", name, used>>10); used > c.limit {
			t.Errorf("%s: the terminal holds %d KB, over %d", name, used>>10, c.limit>>10)
		}
		runtime.KeepAlive(term)
	}
}

func TestHistoryKeepsTheLatestLinesWhole(t *testing.T) {
	const total = 30_000
	term := New(120, 40)
	for n := range total {
		term.Write(fmt.Appendf(nil, plainLine, n))
		// The last of these leaves some lines packed and some not.
		if n%4000 == 0 {
			term.PackHistory()
		}
	}
	lines := strings.Split(term.Export(true, false), "\n")
	if len(lines) < 10_000 || len(lines) > 12_000 {
		t.Errorf("kept %d lines", len(lines))
	}
	for i, line := range lines {
		if want := fmt.Sprintf(plainLine, total-len(lines)+i); line+"\r\n" != want {
			t.Fatalf("got %q, want %q", line, want)
		}
	}
}

func TestAPackedHistoryIsSmall(t *testing.T) {
	term := New(120, 40)
	for i := range 30 {
		term.Write(logLines(plainLine, i*1000))
	}
	before := heapInUse()
	term.PackHistory()
	if freed := before - heapInUse(); freed < historyBytes/2 {
		t.Errorf("packing freed %d KB", freed>>10)
	}
	runtime.KeepAlive(term)
}

func TestASnapshotOfAStillScreenAllocatesNothing(t *testing.T) {
	term := New(120, 40)
	term.Write(logLines(coloredLine, 0))
	if allocations := testing.AllocsPerRun(10, func() { term.Snapshot() }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkWriteScrolling(b *testing.B) {
	for _, c := range []struct{ name, format string }{{"plain", plainLine}, {"colored", coloredLine}, {"short", "%d\r\n"}} {
		b.Run(c.name, func(b *testing.B) {
			term, output := New(120, 40), logLines(c.format, 100_000)
			b.SetBytes(int64(len(output)))
			for b.Loop() {
				term.Write(output)
			}
		})
	}
}

func BenchmarkSnapshot(b *testing.B) {
	term := New(120, 40)
	term.Write(logLines(coloredLine, 0))
	for b.Loop() {
		term.Snapshot()
	}
}
