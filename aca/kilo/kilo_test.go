package kilo

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/acatest"
	"agentd/aca/internal/sketch"
	"agentd/rpc"
)

func TestRecordings(t *testing.T) { acatest.CheckRecordings(t, New()) }

func TestMutants(t *testing.T) { acatest.CheckMutants(t, New()) }

// panel draws rows behind a bar, with so many rows left below them.
func panel(inside string, below int) string {
	lines := strings.Split("\n"+inside, "\n")
	return fmt.Sprintf("\x1b[?1049h{paste}\x1b[%dH  ┃  ", 25-below-len(lines)) + strings.Join(lines, "\n  ┃  ")
}

func vimBox(mode, text string) string {
	caption := "{green}Code{/}  {grey}·{/} \x1b[1;34m" + mode + "{/} {grey}·{/} \x1b[37mBig{/} {grey}Acme{/}"
	return panel(text+"\n\n"+caption, 3) + "\n  ╹" + strings.Repeat("▀", 45)
}

func approval(request, body, buttons string) string {
	buttons = strings.NewReplacer("<", "{shade} ", ">", " \x1b[49m").Replace(buttons)
	return panel("△ Permission required\n  "+request+"\n\n"+body+"\n\n\n"+buttons+"\n", 1)
}

func notePage(field string) string {
	return panel("△ Reject permission\n\nTell Kilo what to do differently\n\n"+field+"\n\nenter confirm  esc cancel\n", 1)
}

var screens = []sketch.Case{
	{
		Name: "a command that the model calls an edit", Cols: 50, Sketch: approval("# Edit notes.txt", "$ rm -r a", "<Allow once>  Allow always   Reject"),
		Want: `waiting approval "Permission required: Shell command: Edit notes.txt" "rm -r a" [>Allow once]once [Allow always]always [!Reject]`,
	},
	{
		Name: "a way out of the sandbox", Cols: 50, Sketch: approval("! Run outside the sandbox", "$ git commit", "<Allow>  Reject"),
		Want: `waiting approval "Permission required: Run outside the sandbox" "git commit" [>Allow]once [!Reject]`,
	},
	{Name: "Vim's insert mode", Cols: 50, Sketch: vimBox("INSERT", "{cursor}"), Want: "idle ready"},
	{Name: "Vim's visual mode", Cols: 50, Sketch: vimBox("V-LINE", "{cursor}"), Want: "unknown unknown"},
	{
		Name: "the placeholder, typed in Vim", Cols: 50, Sketch: vimBox("NORMAL", "{cursor}\x1b[37mAsk anything... \"Fix\"{/}"),
		Want: `idle draft "Ask anything... \"Fix\""`,
	},
	{Name: "a log entry over the screen", Cols: 50, Sketch: vimBox("INSERT", "{cursor}") + "\n}", Want: "unknown unknown"},
	{
		Name: "no network", Cols: 50, Sketch: strings.ReplaceAll(panel("Network disconnected\n\nWaiting for network...\n", 1), "┃  ", "┃ "),
		Want: "working turn",
	},
	{Name: "a prompt with those words", Cols: 50, Sketch: panel("Network disconnected\n", 1), Want: "unknown unknown"},
}

func TestScreens(t *testing.T) { sketch.Check(t, New(), screens) }

func FuzzScreen(f *testing.F) { sketch.Fuzz(f, New(), screens) }

func TestARefusalIsDecidedOnThePageForItsNote(t *testing.T) {
	check := func(screen, text, want string, option int) {
		t.Helper()
		acatest.CheckStep(t, New(), sketch.Draw(50, screen), aca.Answer{Options: []int{option}, Text: text}, want)
	}
	check(approval("# Tidy", "$ rm a", "<Allow>  Reject"), "", "Enter!", 0)
	check(approval("# Tidy", "$ rm a", " Allow  <Reject>"), "", "Enter", 1)
	check(notePage("{cursor}"), "later", "later", 0)
	check(notePage("later{cursor}"), "later", "Enter!", 0)
	check(notePage("theirs{cursor}"), "", "refused", 0)
}

func TestCompose(t *testing.T) {
	acatest.CheckCompose(t, New(), false, map[string][]string{
		"/init": {" /", "init"}, "/costs": {" /", "costs"}, "exit": nil, "/cost 5": nil, " /Memory\npurge confirm": nil,
	})
	acatest.CheckCompose(t, New(), true, map[string][]string{"/memory on": {"/memory on"}, "!ls": nil})
}

func TestLaunch(t *testing.T) {
	first := strings.Fields("--cloud-fork project -s ses_cloud --worktree side")
	acatest.CheckLaunch(t, New(), aca.Launch{Args: first}, strings.Join(first, " "))
	acatest.CheckLaunch(t, New(), aca.Launch{Args: first, Resume: &rpc.Transcript{SessionID: "ses_1"}}, "project --worktree side --session ID")
	if run, _ := New().Launch(aca.Launch{Args: []string{"daemon"}}); run.Dir != "" || run.Env["KILO_NO_DAEMON"] != "1" {
		t.Errorf("got %+v", run)
	}
}

func TestItsStoreIsItsOwn(t *testing.T) {
	transcripts := New().Transcripts
	roots := transcripts.Roots(rpc.Env{"HOME": "/home/a", "OPENCODE_DB": "/other/opencode.db"}, nil, "")
	if _, ok := transcripts.Identify("/home/a/.local/share/kilo/kilo.db"); !ok || !slices.Equal(roots, []string{"/home/a/.local/share/kilo"}) {
		t.Errorf("the roots are %q, and the store is known: %v", roots, ok)
	}
}
