package practice

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"agentd/rpc"
)

// Prompts lists the prompts that do more than get a reply.
const Prompts = `approve [COMMAND]  asks to run it (and never does)
edit [FILE]        asks to add a line to it
plan               asks to approve a plan
choose             a choice, or free text
tick               a checkbox list
several            two questions and a review
work DURATION      works that long, as in: work 5s
hold [FILE]        works until that file exists
fail               ends in an error
limit DURATION     hits a usage limit
Join them with ";" to have several in one turn.
"replace OLD with NEW in FILE" edits without asking.`

func greeting() []string {
	return append([]string{"Practice agent: a script, with no AI and no account.", ""}, strings.Split(Prompts, "\n")...)
}

// script returns the steps that a prompt's first line asks for.
func (a *Agent) script(prompt string) (steps []func()) {
	line, _, _ := strings.Cut(prompt, "\n")
	for part := range strings.SplitSeq(line, ";") {
		word, rest, _ := strings.Cut(strings.TrimSpace(part), " ")
		steps = append(steps, a.stepsFor(strings.ToLower(word), rest)...)
	}
	steps = append(steps, a.replacements(prompt)...)
	if len(steps) == 0 {
		return []func(){func() { a.after(a.options.Think, a.advance) }}
	}
	return steps
}

func (a *Agent) stepsFor(word, rest string) []func() {
	asks := func(entry Entry, d dialog) func() { return func() { a.ask(entry, d) } }
	question := func(d dialog) func() { return asks(Entry{Type: EntryAsk, Text: d.text}, d) }
	yesOrNo := []string{"Yes", LabelNo}
	language := dialog{kind: rpc.QuestionChoice, text: "Which language?", labels: []string{"Go", "Rust", "Zig", LabelOther}}
	checks := dialog{kind: rpc.QuestionMulti, text: "Which checks should run?", labels: []string{"Lint", "Tests", "Race detector"}}
	duration, notDuration := time.ParseDuration(rest)

	switch {
	case word == "approve":
		command := cmp.Or(rest, "make deploy")
		return []func(){asks(Entry{Type: EntryCommand, Text: command},
			dialog{kind: rpc.QuestionApproval, text: "Run this command?", detail: command, labels: yesOrNo})}
	case strings.Contains(rest, " "):
		// A sentence that only starts like a script is an ordinary prompt.
		return nil
	case word == "edit":
		path, line := cmp.Or(rest, "practice.txt"), "A line from the practice agent.\n"
		return []func(){asks(Entry{Type: EntryEdit, Path: path, Text: line}, dialog{
			kind: rpc.QuestionApproval, text: "Make this edit?", detail: path + "\n+ " + strings.TrimSpace(line), labels: yesOrNo,
			allowed: func() error { return appendTo(path, line) },
		})}
	case word == "work" && notDuration == nil:
		return []func(){func() { a.after(duration, a.advance) }}
	case word == "limit" && notDuration == nil:
		return []func(){func() {
			a.after(a.options.Think, func() { a.failTurn(fmt.Errorf("usage limit reached; it resets in %v", duration)) })
		}}
	case word == "hold":
		return []func(){func() { a.hold(cmp.Or(rest, "release")) }}
	case rest != "":
		return nil
	case word == "plan":
		return []func(){question(dialog{kind: rpc.QuestionPlan, text: "Go ahead with this plan?", detail: "1. Write a test\n2. Make it pass", labels: yesOrNo})}
	case word == "choose":
		return []func(){question(language)}
	case word == "tick":
		return []func(){question(checks)}
	case word == "several":
		language.counter, checks.counter = "1 of 2", "2 of 2"
		return []func(){question(language), question(checks), func() {
			question(dialog{kind: rpc.QuestionReview, text: "Send these answers?", detail: strings.Join(a.turn.answers, "\n"), labels: yesOrNo})()
		}}
	case word == "fail":
		return []func(){func() { a.after(a.options.Think, func() { a.failTurn(errors.New("it failed, as you asked")) }) }}
	}
	return nil
}

func (a *Agent) failTurn(err error) {
	a.note(Entry{Type: EntryError, Text: err.Error()})
	a.end(rpc.TurnError)
}

func appendTo(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// hold goes on once the file exists.
func (a *Agent) hold(path string) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		a.failTurn(err)
		return
	}
	if err := watcher.Add(filepath.Dir(path)); err != nil {
		a.failTurn(errors.Join(err, watcher.Close()))
		return
	}
	over, released := a.turn.over, a.inTurn(a.advance)
	go func() {
		defer watcher.Close()
		for {
			if _, err := os.Stat(path); err == nil {
				released()
				return
			}
			select {
			case <-watcher.Events:
			case <-watcher.Errors:
			case <-over:
				return
			}
		}
	}()
}
