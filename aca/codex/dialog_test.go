package codex

import (
	"strings"
	"testing"
)

func TestRecordedQuestionsReadAlikeAtEachWidth(t *testing.T) {
	const no = "\nNo, and tell Codex what to do differently (esc)||choice refuses"
	for _, c := range []struct{ recordings, mark, want string }{
		{
			"approvals-120x40 approvals-80x24 approvals-40x24 approvals-inline-120x40 truecolor-120x40 nocolor-120x40", "command approval",
			`approval "Would you like to run the following command?\nReason: May I write outside the repository?" "touch ../approved.txt"
Yes, proceed (y)||choice selected
Yes, and don't ask again for commands that start with ` + "`touch ../approved.txt` (p)||choice" + no,
		},
		{
			"approvals-120x40 approvals-40x24", "patch approval",
			`approval "Would you like to make the following edits?" "/home/dev/note2.txt"
Yes, proceed (y)||choice selected
Yes, and don't ask again for these files (a)||choice` + no,
		},
		{
			"questions-120x40 questions-80x24 questions-40x24", "typing a note",
			`choice "Where should the notes be kept?" ""
SQLite (Recommended)|One file, easy to query.|choice note
Plain files|One Markdown file per note.|choice selected note
In memory|Lost on exit.|choice note
None of the above|Optionally, add details in notes (tab)|choice note`,
		},
		{
			"server-call-120x40", "call to an MCP server",
			`approval "Allow the agentd MCP server to run tool \"send_message\"?" "agent: peer\ntext: Please look at the tests, and tell me which of them fail ..." cut
Allow|Run the tool and continue|choice selected
Allow for this session|Run the tool and remember this choice for this session|choice
Always allow|Run the tool and remember this choice for future tool calls|choice
Cancel|Cancel this tool call|choice refuses`,
		},
		{
			"questions-40x24", "plan offer",
			`plan "Implement this plan?" "# Add notes\n\n1. Create the store.\n2. Add a command."
Yes, implement this plan||choice selected
Yes, clear context and implement||choice
No, stay in Plan mode||choice refuses`,
		},
		{
			"version-0.142.3", "edit",
			`approval "Would you like to make the following edits?" "~/n.txt"
Yes, proceed (y)||choice selected
Yes, and don't ask again for these files (a)||choice` + no,
		},
		{
			"version-0.142.3 version-0.156.1", "question",
			`choice "Which database?" ""
Postgres|Go with Postgres|choice selected note
SQLite|Go with SQLite|choice note
None of the above|Optionally, add details in notes (tab).|choice note`,
		},
		{
			"trust-80x24 startup-120x40", "trust dialog",
			`trust "Trust this folder? Codex can read, edit, and run files here, subject to your permission settings. ` +
				`Folder settings can run code automatically, even without a model request. Continue only if you trust ` +
				`these files. Your trust decision will be saved." "/home/dev/demo"
Trust and continue||choice selected
Back to Agent Command Center||choice refuses`,
		},
	} {
		for name := range strings.FieldsSeq(c.recordings) {
			if got := described(recorded(t, name, c.mark)); got != c.want {
				t.Errorf("%s, %s:\n%s\nwant\n%s", name, c.mark, got, c.want)
			}
		}
	}
}

func TestAnAsyncQuestionIsTheSameOnceOpened(t *testing.T) {
	closed := recorded(t, "async-question-120x40", "question pending, turn goes on")
	opened := recorded(t, "async-question-120x40", "question opened")
	got, want := described(closed), strings.Replace(described(opened), " selected", "", 1)
	if got != want || closed.Dialog.Asking != opened.Dialog.Asking || !strings.HasSuffix(got, "Other||text") {
		t.Errorf("closed:\n%s\nopened:\n%s", got, want)
	}
}

const (
	longCommand = `  <b>Would you like to run the following
  <b>command?

  Reason: <i>It only takes a moment to run
  <i>$ ls

  $ echo a

    1. Yes
  › 2. No
  xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
  xxx
  <f>[… 67 lines] <b>^a<f> view all
<b>› 1. Yes, proceed (y)
  2. Yes, and don't ask again for
  <f>Press <b>enter<f> to confirm or <b>esc<f> to
  <f>cancel`
	longPaths = `  <b>Would you like to make these edits?

  Destination:
  <b>/opt/some/quite/long/path/that/wraps
  <b>/around/z.txt
  Destination: <b>/opt/y.txt

<b>› 1. Yes
  2. No, stop
  <f>Press <b>enter<f> to confirm`
	scrolledChoice = `  <f>Question 2/3 (2 unanswered)
  One line

  and another?

    2. Second  <f>Its
               <f>description
  <b>› 3. Third   </>Brief

  option 3/5 | <b>tab</> to add notes
  <b>enter</> to submit answer`
	planWithoutItsStart = `  7. Last step

  <b>Implement this plan?

<b>› 1. Yes
  2. No, stay

  <b>enter<f> select`
	asyncNotice = "<f>• </>Queued follow-up inputs\n<f>  ? <b>2 questions\n" + emptyBox
	asyncText   = `<f>• </>Queued follow-up inputs

  <f>2 of 2

  Name it?

  <c><f>Type your answer

  <b>enter</> submit   <b>^]</> skip`
)

func TestQuestions(t *testing.T) {
	for _, c := range []struct{ name, screen, want string }{
		{"long command", longCommand, `approval "Would you like to run the following command?\nReason: It only takes a moment to run $ ls" ` +
			`"echo a\n\n  1. Yes\n› 2. No ` + strings.Repeat("x", 39) + `" cut more
Yes, proceed (y)||choice selected
Yes, and don't ask again for||choice`},
		{"long paths", longPaths, `approval "Would you like to make these edits?" "/opt/some/quite/long/path/that/wraps/around/z.txt\n/opt/y.txt"
Yes||choice selected
No, stop||choice refuses`},
		{"scrolled", scrolledChoice, `choice "One line\n\nand another?" "" cut more
||choice note
Second|Its description|choice note
Third|Brief|choice selected note`},
		{"long plan", planWithoutItsStart, `plan "Implement this plan?" "7. Last step" cut
Yes||choice selected
No, stay||choice refuses`},
		{"async, out of sight", asyncNotice, `other "Codex has a question, which has scrolled out of sight." "" cut
Show the question||choice`},
		{"async, first of two", "? First?\n\n  • A\n\n  • B that\n    wraps\n\n? Second?\n\n" + asyncNotice, `choice "First?" ""
A||choice
B that wraps||choice
Other||text`},
		{"async, no options", asyncText, `choice "Name it?" ""
Other||text selected`},
		{"a quoted dialog under a panel", planWithoutItsStart + "\n>_ Session status\n  <b>esc</> close", "no question"},
		{"a dialog with a picker's keys", "  <b>Switch model?\n\n<b>› 1. Yes\n  2. No\n\n  <b>enter<f> select", `other "Switch model?" ""
Yes||choice selected
No||choice`},
		{"a picker", "  <b>Select a model\n\n<b>› 1. One\n  2. Two\n\n  <b>enter<f> select", "no question"},
	} {
		if got := described(drawn(c.screen)); got != c.want {
			t.Errorf("%s:\n%s\nwant\n%s", c.name, got, c.want)
		}
	}
}
