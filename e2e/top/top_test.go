package top_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"agentd/internal/practice"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

func TestTopSortsFiltersAndOutlivesTheDaemon(t *testing.T) {
	s := newTeam(t)
	w := s.inTerminal(100, 24, "top")
	w.shows("No agents")
	s.startReady("a-idle")
	w.shows("❯ a-idle")
	s.startReady("b-busy").Send("hold gate")
	s.startReady("c-done").Send("hello")
	asker := s.startReady("d-asks")
	asker.Send("approve make deploy")
	asker.Send("and then this")
	w.shows(`1 waiting  1 done  1 working  1 idle.*d-asks +practice +waiting.*c-done +practice +done.*b-busy +practice +working.*❯ a-idle`)
	w.Await("a yellow state", func(term *screen.Terminal) bool {
		row := term.Snapshot().Rows[3]
		at := strings.Index(row.Text, "waiting")
		return at > 0 && row.Cells[at].FG == screen.Palette(3)
	})
	w.Type("g")
	w.shows(`─ d-asks.*Run this command\?.*│ make deploy.*1\. Yes.*held by question  and then this`)
	w.Type("j")
	w.shows(`─ c-done.*Last reply.*You said: hello`)

	w.Type("f")
	w.shows("filter active")
	w.lacks("a-idle")
	s.KillDaemon()
	s.Release("gate")
	w.lacks("b-busy")
	w.Type("ff")
	w.shows(`filter done.*b-busy +practice +done`)
	w.Resize(32, 10)
	w.shows(`done · 30m.*b-busy +done +\d+s\n`)
	w.Type("?")
	w.shows("select the agent")
	w.Type(" q")
	w.AwaitEnd(0)
}

func TestTopWindow(t *testing.T) {
	s := newTeam(t)
	path := s.Home + "/.claude/projects/demo/0a1b2c3d-0000-4000-8000-000000000000.jsonl"
	then := time.Now().Add(-45 * time.Minute)
	s.WriteFile(path, fmt.Sprintf(`{"type":"user","uuid":"u","cwd":%q,"timestamp":%q,"message":{"role":"user","content":"hello"}}`+"\n", s.Work, then.Format(time.RFC3339)))
	if err := os.Chtimes(path, then, then); err != nil {
		t.Fatal(err)
	}
	w := s.inTerminal(100, 24, "top")
	w.shows("window 30m.*No agents")
	w.Type("+")
	w.shows("window 1h.*observed")
	w.Type("--")
	w.shows("window 15m.*No agents")
}

func TestTopSendsAttachesAndStops(t *testing.T) {
	s := newTeam(t)
	agent := s.startReady("api")
	w := s.inTerminal(100, 24, "top")
	w.shows("❯ api")
	w.Type("squit x\x1b[200~\rsecond line\x1b[201~\r")
	w.shows("Last reply.*You said: quit x")
	s.awaitLogged(practice.EntryPrompt, "quit x\nsecond line")

	w.Type("\r")
	w.shows("Type a prompt")
	w.Type("typed there")
	w.shows("❯ typed there")
	w.Type("\x1c")
	w.shows("idle.*draft.*detached from api")

	w.Type("x")
	w.shows(`Stop api\?`)
	w.Type("n")
	w.lacks("Stop api")
	equal(t, "process", agent.Get().Process, rpc.ProcessRunning)
	w.Type("xy")
	w.shows("exited.*api: stopped")
	w.Type("skept\r")
	w.shows("not sent.*has exited")
	w.Type("r")
	w.shows("api: resumed")
	w.Type("s\r")
	s.awaitLogged(practice.EntryPrompt, "quit x\nsecond line", "kept")
}

func TestTopAnswersEveryKind(t *testing.T) {
	s := newTeam(t)
	agent := s.startReady("api")
	w := s.inTerminal(80, 24, "top")
	agent.Send("several;approve")
	w.shows("Which language")
	w.Type("a")
	w.shows("1-9/↑↓ choose")
	w.Type("\r")
	w.shows("No option is chosen")
	w.Type("\t4\r")
	w.shows("Your text:.*enter answer")
	w.Type("Odin\r")
	w.shows("api asks.*Which checks.*space tick")
	w.Type("1jj ")
	w.shows(`\[x\] Lint.*\[ \] Tests.*\[x\] Race`)
	w.Type("\r")
	w.shows("api asks.*Send these answers.*choose")
	w.Type("\x1b[B\r")
	w.shows("api asks.*Run this command.*choose")
	w.Type("2\r")
	w.shows("A note.*enter answer")
	w.Type("not today\r")
	w.shows("STATE.*api: answered")
	agent.AwaitReady()
	s.awaitLogged(practice.EntryAnswer, "Odin", "Lint, Race detector", "Yes", "No: not today")
}

func TestTopNeverAnswersAQuestionThatItDidNotShow(t *testing.T) {
	s := newTeam(t)
	agent := s.startReady("api")
	w := s.inTerminal(80, 24, "top")
	agent.Send("approve ls;approve rm -r data")
	w.shows("│ ls")
	w.Type("a")
	w.shows("↑↓ choose")
	w.Type("1")
	w.shows("❯ 1. Yes")
	agent.Answer(agent.AwaitQuestion(), 1)
	second := agent.AwaitQuestion()
	w.shows("│ ls.*no longer open")
	w.Type("\r")
	w.shows("read the new one")
	equal(t, "the open question", agent.Get().Question.ID, second.ID)
	s.awaitLogged(practice.EntryAnswer, "Yes")
}

func TestOtherCommandsSendTheTerminalNoQuery(t *testing.T) {
	s := newTeam(t)
	s.startReady("api")
	w := s.inTerminal(100, 24, "list")
	w.AwaitText("status 0")
	if rest := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(w.Received(), ""); strings.Contains(rest, "\x1b") || !strings.Contains(rest, "api") {
		t.Errorf("list wrote %q", rest)
	}
	if out := s.Try("top"); out.Code != 2 || !strings.Contains(out.Stderr, "needs a terminal") {
		t.Errorf("top in a pipe exited %d with %q", out.Code, out.Stderr)
	}
}
