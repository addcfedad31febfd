package claude

import (
	"fmt"
	"strings"
	"testing"

	"agentd/aca"
)

var dialogs = map[string]struct{ screen, want string }{
	"command": {`===
 Bash command
 Try
~~~
 │ touch a.txt && echo word word word
 │  word
 │ touch bbbbbbbbbbbbbbbbbbbbbbbbbbbbbb
 │ bbbbbbbb
~~~
 Do you want to proceed?
 ❯ 1. Yes
   2. Yes, and don't ask again for
      touch
   3. No

 tab to amend · esc to cancel`,
		"approval: Do you want to proceed? | touch a.txt && echo word word word word\ntouch " + strings.Repeat("b", 38) +
			" | >Yes | Yes, and don't ask again for touch | No (note, refuses)"},
	"edit": {`===
 Edit file
 notes.txt
~~~
 1 -a line that is much too long for the
   - screen
 1 +short
~~~
 Do you want to make this edit to
 notes.txt?
   1. Yes
 ❯ 2. No,‹a›«nd tell Claude what to do dif…»

 esc to cancel`,
		"approval: Do you want to make this edit to notes.txt? | notes.txt\n1 -a line that is much too long for the screen\n1 +short" +
			" | Yes | >No (note, refuses) | in field"},
	"a note to a yes, without the focus": {"===\n Bash command\n~~~\n ls\n~~~\n Do you want to proceed?\n ❯ 1. \x1b[34mYes, \x1b[39mbe careful\n   2. No\n\n esc to cancel",
		"approval: Do you want to proceed? | ls | >Yes | No (note, refuses) | in field | be careful"},
	"edit, loading": {"===\n Edit file\n a\n~~~\n…\n~~~\n Do you want to edit a?\n ❯ 1. Yes\n   2. No\n\n esc to cancel",
		"no question: a dialog's preview is still loading"},
	"note": {`  80 line 79
~~~
 Do you want to create big.txt?
   1. Yes
 ❯ 2. No, use another name please, this
          one is bad‹ ›
 ↑ 71 more lines
 esc to cancel`,
		"approval: Do you want to create big.txt? | 80 line 79 | Yes | >No (note, refuses) | cut | in field | use another name please, this one is bad"},
	"fetch": {`===
 Fetch
~~~
 url: http://localhost/x
~~~
 Do you want to allow Claude to fetch
 this content?
 ❯ 1. Yes
   2. No, and tell Claude what to do
      differently

 enter to confirm · esc to cancel
─────────────────────────── worker one ─`,
		"approval: Do you want to allow Claude to fetch this content? | url: http://localhost/x | >Yes | No, and tell Claude what to do differently (refuses)"},
	"held": {`===
 Bash command
~~~
 ls
~~~
 Do you want to proceed?
   1. Yes
   2. No

  Send or clear your message to answer ·
  ctrl+s to stash
===
>a‹ ›
===
  ⏸ manual mode on`, "approval: Do you want to proceed? | ls | Yes | No (note, refuses) | locked | draft"},
	"hidden": {"Claude has a question for you. It shows\nonce you send.\n\n===\n>‹ ›\n===\n  ⏸ plan mode on",
		"other: Claude has a question for you. | cut | locked"},
	"plan": {`^^^
   Ready to code?
  ~~~
   Plan

   1. step                             ↓
  ---
   Would you like to proceed?
   ❯ 1. Yes, and use auto mode
     2. Tell Claude what to change
        shift+tab to approve with
        this feedback

   esc to cancel`,
		"plan: Would you like to proceed? | Plan\n\n1. step | >Yes, and use auto mode" +
			" | Tell Claude what to change: shift+tab to approve with this feedback (text, refuses) | cut"},
	"tall choice": {`  │ Which of these rather long options
  │ do you want?
  ❯ ⟨1.⟩ A very long label that has to
       Wrap
       ⟨A description⟩
    ⟨2.⟩ Short
       ⟨1. like an option⟩
    3. Type something else
 ↑ 3 more lines
  enter to select · esc to cancel`,
		"choice: Which of these rather long options do you want? | >A very long label that has to Wrap: A description" +
			" | Short: 1. like an option | Type something else (text) | cut"},
	"only an option out of sight": {"===\n  Ask · Head\n\n  Which?\n  ❯ 1. a\n  ↓ 2. b\n  +1 more option\n  enter to select · esc to cancel",
		"choice: Which? | >a | b | cut | more"},
	"plan with one option in sight": {"^^^\n  ---\n   Would you like to proceed?\n   ❯ 1. Yes, and use auto mode\n\n   esc to cancel",
		"plan: Would you like to proceed? | >Yes, and use auto mode | cut | more"},
	"plan with two options in sight": {"^^^\n  ---\n   Would you like to proceed?\n   ❯ 1. Yes, go\n     2. Yes, but ask\n\n   esc to cancel",
		"plan: Would you like to proceed? | >Yes, go | Yes, but ask | cut | more"},
	"colourless wide labels": {`===
  Ask · Head

  Which?
  ❯ 1. ポストグレスを本番環境と開発環
       境の両方で使用する
       高機能で信頼性が高いリレーショ
       ナルデータベースです
    2. [ ] none
    3. Type something else

  enter to select · esc to cancel`,
		"choice: Which? | >ポストグレスを本番環境と開発環境の両方で使用する: 高機能で信頼性が高いリレーショナルデータベースです" +
			" | [ ] none | Type something else (text)"},
	"colourless choice": {`===
  Ask · Head

  Do you want to proceed?
    1. A very long label that has to
       wrap
       a description that has to wrap
       too
  ❯ 2. mine‹ ›
===
    3. Chat about this

  enter to submit · esc to cancel`,
		"choice: Do you want to proceed? | A very long label that has to wrap: a description that has to wrap too" +
			" | >mine (text) | Chat about this (chat) | in field | mine"},
	"scrolled checkboxes": {`===
  Ask · Head

  Which?
    ↑ 1 more
  ❯ 2. [✔] Two
           Second
    ↓ 1 more
       Submit

  space to toggle · esc to cancel`, "multi: Which? |  | >Two: Second (tick, ticked) | cut | more"},
	"options under the edge": {"  Which?\n  ❯ 1. A\n       a\n ↑ 2 more lines · +2 more options\n  enter to select · esc to cancel",
		"choice: Which? | >A: a | cut | more"},
	"checkboxes": {`===
  Ask  One ✔   Two   Submit

  Which?
    1. [✔] A
    2. [ ] B
    3. [ ] Type something else
  ❯    Next

  enter to confirm · esc to cancel`, "multi: Which? | A (tick, ticked) | B (tick) | Type something else (text) | in button"},
	"review": {`===
  Ask  Language ✔   Licence ✔
   Submit

  Language:  Go

  ❯ 1. Submit answers
    2. Cancel

  enter to select · esc to cancel`, "review: Submit these answers? | Language:  Go | >Submit answers | Cancel"},
	"command of an older version": {"===\n Bash command\n Tip: try auto mode\n\n   cd a\n   rm b\n   «Tidy up»\n\n It needs approval\n\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n\n Esc to cancel · Tab to amend",
		"approval: Do you want to proceed? | cd a\nrm b\nIt needs approval | >Yes | No (note, refuses)"},
	"checkboxes of an older version": {"❯ ask\n===\n←  ☐ Checks  ✔ Submit  →\n\nWhich?\n\n❯ 1. [ ] Lint\n  Style\n  2. [ ] Type something\n     Submit\n===\n  3. Chat about this\n\nEnter to select · Esc to cancel",
		"multi: Which? | >Lint: Style (tick) | Type something (text) | Chat about this (chat)"},
	"a numbered prompt in the history": {"===\n❯ 1. Yes\n  2. No\n\n  enter to select · esc to cancel",
		"no question: there is no input box, and no dialog that a rule knows"},
	"trust": {"===\n Trust this folder?\n\n /w\n\n ❯ No, exit\n   Yes, I trust this folder\n\n enter to confirm · esc to cancel",
		"trust: Trust this folder? | /w | >No, exit (refuses) | Yes, I trust this folder"},
}

func describe(r aca.Reading) string {
	q := r.Question
	if q == nil {
		return "no question: " + r.Why
	}
	add := func(list *[]string, set bool, text string) {
		if set {
			*list = append(*list, text)
		}
	}
	parts := []string{fmt.Sprintf("%s: %s", q.Kind, q.Text)}
	add(&parts, q.Detail != "", q.Detail)
	for _, option := range q.Options {
		var words, traits []string
		add(&traits, option.Takes != "choice", string(option.Takes))
		add(&traits, option.Ticked, "ticked")
		add(&traits, option.Note, "note")
		add(&traits, option.Refuses, "refuses")
		add(&words, option.Selected, ">")
		add(&words, true, option.Label)
		add(&words, option.Description != "", ": "+option.Description)
		add(&words, traits != nil, " ("+strings.Join(traits, ", ")+")")
		parts = append(parts, strings.Join(words, ""))
	}
	add(&parts, q.Cut, "cut")
	add(&parts, r.Dialog.More, "more")
	add(&parts, r.Dialog.Locked, "locked")
	add(&parts, q.HeldBy != "", string(q.HeldBy))
	add(&parts, r.Dialog.Focus != "", "in "+r.Dialog.Focus)
	add(&parts, r.Dialog.Field != "", r.Dialog.Field)
	return strings.Join(parts, " | ")
}

func TestQuestions(t *testing.T) {
	for name, c := range dialogs {
		if got := describe(draw(c.screen)); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}

func TestAnswerSteps(t *testing.T) {
	decide := aca.Step{Key: aca.Enter, Decides: true}
	for _, c := range []struct {
		dialog, text string
		options      []int
		// want is the zero step for a refusal.
		want aca.Step
	}{
		{"command", "", []int{2}, aca.Step{Key: "3", Decides: true}},
		{"command", "why", []int{2}, aca.Step{Key: aca.Down}},
		{"command", "why", []int{0}, aca.Step{}},
		{"command", "", []int{3}, aca.Step{}},
		{"command", strings.Repeat("too long ", 100), []int{2}, aca.Step{}},
		{"edit", "", []int{0}, aca.Step{Key: aca.Up}},
		{"edit", `why\`, []int{1}, aca.Step{Paste: `why\ `}},
		{"note", "use another name please,\nthis one is bad", []int{1}, decide},
		{"note", "something else", []int{1}, aca.Step{}},
		{"note", "", []int{1}, aca.Step{}},
		{"trust", "", []int{1}, aca.Step{Key: aca.Down}},
		{"trust", "", []int{0}, decide},
		{"checkboxes", "", []int{0}, decide},
		{"checkboxes", "", []int{1}, aca.Step{Key: aca.Up}},
		{"checkboxes", "", []int{0, 2}, aca.Step{}},
		{"scrolled checkboxes", "", []int{1}, aca.Step{Key: aca.Up}},
	} {
		snapshot := snapshotOf(dialogs[c.dialog].screen)
		got, err := answer(read(snapshot), snapshot, aca.Answer{Options: c.options, Text: c.text})
		if refused := c.want == (aca.Step{}); got != c.want || refused != (err != nil) {
			t.Errorf("%s %v %q: %+v, %v; want %+v", c.dialog, c.options, c.text, got, err, c.want)
		}
	}
}
