package bench

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"agentd/internal/terminal/attach/attachtest"
	"agentd/internal/terminal/screen"
	"agentd/internal/testrig"
	"agentd/internal/testrig/claudelog"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

// dashboard is agentd top in a window of 120 by 40.
type dashboard struct{ *attachtest.Window }

func openTop(b *testing.B, s *testrig.Sandbox) dashboard {
	w := dashboard{attachtest.NewWindow(b, attachtest.Options{Cols: 120, Rows: 40})}
	w.Shell(s.Command("top"))
	w.AwaitText("❯")
	return w
}

// press returns the time from some keys until the window shows a text.
func (w dashboard) press(keys, shows string) time.Duration {
	start := time.Now()
	w.Type(keys)
	w.Await(shows, func(term *screen.Terminal) bool { return strings.Contains(term.Snapshot().Text(), shows) })
	return time.Since(start)
}

// changeInATurn has files written during a turn of a new agent, in a repository that had them empty.
func changeInATurn(b *testing.B, files map[string]string) *testrig.Sandbox {
	s := testrig.New(b)
	for path := range files {
		s.WriteFile(path, "")
	}
	commit := exec.Command("sh", "-c", "git init -q && git add --all && git -c user.name=a -c user.email=a@example.com commit -qm first")
	commit.Dir, commit.Env = s.Work, s.Env.Pairs()
	must(b, commit.Run())
	agent := s.StartFake(fake.Faults{})
	agent.Send("hold ../gate").AwaitDelivered()
	for path, text := range files {
		s.WriteFile(path, text)
	}
	s.WriteFile("../gate", "")
	agent.Await("its changes", func(a rpc.Agent) bool { return a.Changes != nil && a.Changes.Files == len(files) })
	return s
}

// BenchmarkTop measures from a key to the screen that it opens.
func BenchmarkTop(b *testing.B) {
	const runs, row40 = 9, "a line of a file that an agent has made\n"
	var manyFiles, largeDiff, largeFile, toEnd, longLog samples
	files := map[string]string{}
	for i := range 1000 {
		files[fmt.Sprintf("src/%02d/file%d.txt", i/50, i)] = strings.Repeat(row40, 50)
	}
	many := openTop(b, changeInATurn(b, files))
	large := openTop(b, changeInATurn(b, map[string]string{"large.txt": strings.Repeat(row40, 10_000_000/len(row40)) + "the end\n"}))

	s := testrig.New(b)
	session := claudelog.New(b, s.Home, 1, s.Work, 0)
	for i := range 2000 {
		session.Write(session.Prompt("Go on.") + session.Call("Read") + session.Result(strings.Repeat(row40, 100)) + session.Finish(fmt.Sprint("Done with ", i+1)))
	}
	long := openTop(b, s)

	for range runs {
		manyFiles.add(many.press("d", "file0.txt"))
		many.press("q", "STATE")
		largeDiff.add(large.press("d", "1 +a line"))
		largeFile.add(large.press("\r", "1 a line"))
		toEnd.add(large.press("G", "the end"))
		large.press("qq", "STATE")
		longLog.add(long.press("l", "Done with 1999"))
		long.press("q", "STATE")
	}
	report(b,
		row{measure: "`top` opens a diff of 1,000 files", unit: "ms", values: manyFiles, limit: 1000},
		row{measure: "`top` opens a diff of 10 MB", unit: "ms", values: largeDiff, limit: 1000},
		row{measure: "`top` opens a file of 10 MB", unit: "ms", values: largeFile, limit: 1000},
		row{measure: "A key in that file → its end is drawn", unit: "ms", values: toEnd, limit: 50},
		row{measure: "`top` opens a conversation of 2,000 turns", unit: "ms", values: longLog, limit: 1000})
}
