package top_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentd/internal/practice"
	"agentd/internal/testrig"
	"agentd/internal/testrig/claudelog"
	"agentd/rpc"
)

const (
	escape = "\x1b[27u"
	// edited is what the fake agent adds to a file.
	edited = "A line from the practice agent.\n"
)

// withRepository gives the sandbox's repository a first commit, with these files.
func (s team) withRepository(files map[string]string) team {
	s.WriteFile(filepath.Join(s.Home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n")
	for path, text := range files {
		s.WriteFile(path, text)
	}
	s.git("init", "--quiet")
	s.git("add", "--all")
	s.git("commit", "--quiet", "--allow-empty", "--message", "first")
	return s
}

func (s team) git(args ...string) {
	s.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = s.Work, s.Env.Pairs()
	if out, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

func (s team) read(path string) string {
	data, _ := os.ReadFile(s.Path(path))
	return string(data)
}

// edit has the agent add a line to each file, in one turn.
func edit(agent *testrig.Agent, paths ...string) {
	agent.Send("edit " + strings.Join(paths, ";edit "))
	allowEdits(agent, len(paths))
}

func allowEdits(agent *testrig.Agent, count int) {
	for range count {
		agent.Answer(agent.AwaitQuestion(), 1)
	}
	agent.Await("its changes", func(a rpc.Agent) bool { return a.Ready && a.Changes != nil && a.Changes.Files >= count })
}

// agrees waits for a step's description and for its y to count, and gives it.
func (w terminal) agrees(description string) {
	w.shows(description + `.*\ny \w`)
	w.Type("y")
}

// choosesFake goes round the CLIs in the form for a new agent.
func (w terminal) choosesFake() {
	w.shows(`CLI +\w+.*enter start`)
	w.Type("\x1b[D")
	w.shows(`CLI +fake`)
}

func TestTopFromANewWorktreeToItsLanding(t *testing.T) {
	s := newTeam(t).withRepository(map[string]string{
		"notes.txt": "one\ntwo\n", ".agentd.toml": "setup = ['echo prepared']\ncheck = 'echo checked; test -e ../allowed'\n",
	})
	w := s.inTerminal(100, 30, "top")
	w.shows("No agents. n starts one")
	w.Type("n")
	w.choosesFake()
	w.Type("\tedit notes.txt\tfix/notes\tapi\r")
	w.agrees(`Trust this project.*│ echo prepared.*│ echo checked`)
	w.shows(`❯ api +practice +waiting.*fix/notes.*Make this edit.*api: started in`)
	agent, worktree := s.Agent("api"), s.Work+".worktrees/fix-notes"
	allowEdits(agent, 1)
	w.shows(`❯ api +practice +done +\d+s +\+1 -0.*To review`)

	w.Type("d")
	w.shows(`api: to review · 1 file \+1 -0.*notes.txt.* 2  two\n +3 \+A line.*c comment`)
	w.Type("jjjvjcsay why\r")
	w.shows(`3 \+A line[^\n]*\n +┃ notes.txt:2-3\n +┃ say why`)
	s.Run("comment", "api", worktree+"/notes.txt:1", "from elsewhere")
	w.shows(`1  one\n +┃ notes.txt:1\n +┃ from elsewhere`)
	w.Type("S")
	w.agrees(`Send 2 comments to api\?.*from elsewhere.*say why`)
	w.shows(`Last reply.*these 2 review comments.*api: review sent`)
	w.lacks("+1 -0")

	edit(agent, "more.txt")
	w.Type("d")
	w.shows(`to review · 1 file.*more.txt \(added\).*u undo`)
	w.lacks("notes.txt")
	w.Type("u")
	w.agrees(`Undoing turn 3 changes 1 file.*delete more.txt`)
	w.shows("undid turn 3")
	equal(t, "the file after the undo", s.Exists(worktree+"/more.txt"), false)
	w.Type("qU")
	w.agrees(`Redoing turn 3.*create more.txt`)
	w.shows("redid turn 3")

	w.Type("L")
	w.agrees(`Land api\?.*main.*Not committed yet.*notes.txt.*more.txt`)
	w.shows(`api has not landed.*\n +checked\n.*f have it fixed`)
	equal(t, "the target's file after a failed check", s.read("notes.txt"), "one\ntwo\n")
	s.WriteFile(worktree+"/../allowed", "")
	w.Type("qL")
	w.agrees(`Land api\?`)
	w.shows(`No agents.*api: landed 1 commit on main`)
	equal(t, "the landed files", s.read("notes.txt")+s.read("more.txt"), "one\ntwo\n"+edited+edited)
}

func TestTopOpensAndUndoesOneFileInASmallWindow(t *testing.T) {
	s := newTeam(t).withRepository(map[string]string{"a.txt": "top\n" + strings.Repeat("filler\n", 4), "é.txt": "b\r\n"})
	edit(s.startReady("api"), "a.txt", "é.txt")
	w := s.inTerminal(40, 12, "top")
	w.shows(`❯ api +done +\d+s +\+2 -0`)
	w.Type("d")
	w.shows(`❯ a.txt \+1 -0\n +é.txt \+1 -0`)
	w.Type("n\r")
	w.shows(`api: a.txt.*❯ +1 top`)
	w.Type("qnX")
	w.agrees(`changes 1 file.*change é.txt`)
	w.shows(`undid turn 1`)
	equal(t, "the files", s.read("é.txt")+s.read("a.txt")[32:], "b\r\n"+edited)
	w.shows(`to review · \d`)
	w.Type("A")
	w.agrees(`Accept api`)
	w.shows(`STATE +FOR\n.*api: accepted`)
}

func TestTopRemovesAWorktreeOnlyAfterSayingWhatIsInIt(t *testing.T) {
	s := newTeam(t).withRepository(nil)
	s.Start(rpc.StartParams{Name: "api", Kind: "fake", Worktree: &rpc.Worktree{Branch: "api"}}).AwaitReady()
	draft := s.Work + ".worktrees/api/draft.txt"
	s.WriteFile(draft, "unsaved")
	w := s.inTerminal(100, 24, "top")
	w.shows("❯ api")
	w.Type("Dy, why\r")
	w.shows(`Remove api\?.*Keys are off.*y remove`)
	w.Type("\tw")
	w.agrees(`worktrees/api will be deleted.*\[x\] Remove its worktree`)
	w.shows(`Remove api all the same\?.*y remove`)
	equal(t, "the file before the second yes", s.read(draft), "unsaved")
	w.Type("y")
	w.shows(`No agents.*api: removed, and `)
	equal(t, "the file afterwards", s.Exists(draft), false)
}

func TestTopKeepsTheFormOfAStartThatFails(t *testing.T) {
	s := newTeam(t).withRepository(nil)
	w := s.inTerminal(80, 24, "top")
	w.shows("No agents")
	w.Type("no agent was meant\r")
	w.shows("New agent.*Keys are off")
	w.Type(escape + "n")
	w.choosesFake()
	w.Type("\thello\tbad..name\r")
	w.shows(`Task +hello.*bad\.\.name.*bad\.\.name.*enter start`)
	w.Type("\x15\r")
	w.shows(`started in`)
	s.awaitLogged(practice.EntryPrompt, "hello")
}

func TestTopEditsTheQueueAndSendsACommand(t *testing.T) {
	s := newTeam(t)
	agent := s.startReady("api")
	agent.Send("hold gate").AwaitDelivered()
	first := agent.Send("frist")
	agent.Send("never mind")
	w := s.inTerminal(80, 24, "top")
	w.shows("❯ api")
	w.Type("e")
	w.shows(`❯ held by turn\n +│ frist.*│ never mind.*enter edit`)
	w.Type("jx")
	w.agrees(`Cancel this message\?[^\n]*\n +│ never mind`)
	w.lacks("never mind")
	w.shows(`❯ held by turn.*enter edit`)
	w.Type("\r")
	w.shows(`Edit: frist`)
	s.Release("gate")
	first.AwaitHeld(rpc.HoldEditing)
	w.Type("\x15first\r")
	w.shows("No message is waiting")
	s.awaitLogged(practice.EntryPrompt, "hold gate", "first")

	w.Type("q:/quit\r")
	w.agrees(`Send api this command\?.*│ /quit`)
	w.shows(`api +practice +exited`)
}

func TestTopRingsAndMovesOnToTheNextQuestion(t *testing.T) {
	s := newTeam(t)
	s.Env["TERM_PROGRAM"] = "iTerm.app"
	api, _, web := s.startReady("api"), s.startReady("docs"), s.startReady("web")
	w := s.inTerminal(100, 24, "top")
	w.shows("❯ api")
	api.Send("approve make one")
	web.Send("approve make two")
	w.shows(`❯ api [^\n]*make one.*web [^\n]*make two`)
	s.Eventually("a notification and a bell of its own", func() bool {
		const notification = "\x1b]9;agentd: web asks: Run this command?\a"
		return strings.Contains(w.Received(), notification) && strings.Count(w.Received(), "\a") > strings.Count(w.Received(), "\x1b]")
	})
	w.Type("a")
	w.shows("↑↓ choose")
	w.Type("1\r")
	w.shows(`❯ web.*│ make two.*api: answered`)
}

func TestTopFollowsALog(t *testing.T) {
	s := newTeam(t)
	agent := s.startReady("api")
	agent.Send("first words").AwaitReply()
	w := s.inTerminal(80, 14, "top")
	w.shows(`❯ api +practice +done`)
	w.Type("l")
	w.shows(`Turn 1[^\n]*\n +> first words\n\n +You said: first words`)
	agent.Await("to be seen", func(a rpc.Agent) bool { return !a.Unseen })
	w.Type("ssecond\r")
	w.shows(`You said: second`)
	s.KillDaemon()
	agent.Send("third")
	w.shows(`↑.*You said: third`)
	w.lacks("first words")
	w.Type("g")
	w.shows(`↓.*> first words`)
}

func TestTopSearchesAndOpensAnOldSessionAtTheHit(t *testing.T) {
	s := newTeam(t)
	session := claudelog.New(t, s.Home, 1, s.Work, 0)
	for i := range 300 {
		session.Age = time.Duration(1000-i) * time.Hour
		session.Write(session.Prompt(fmt.Sprintf("question %d", i)) + session.Finish(fmt.Sprintf("answer n%dx", i)))
	}
	w := s.inTerminal(80, 24, "top")
	w.shows("No agents")
	w.Type("/nowhere")
	w.shows("Nothing has all of these words")
	w.Type("\x15answer n150x")
	w.shows(`❯ answer n150x\n[^\n]*claude · ~/demo · 35d ago`)
	w.Type("\r")
	w.shows(`↑↓ *\n[^x]*answer n150x.*question 151`)
	w.Type("G")
	w.shows(`answer n299x`)
	s.Eventually("the first turn, page by page", func() bool {
		w.Type("\x1b[5~")
		return strings.Contains(w.text(), "answer n0x")
	})
	w.Type("q")
	w.shows(`Search: answer n150x`)
}
