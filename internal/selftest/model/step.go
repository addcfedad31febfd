package model

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Step is one thing that the model does in a turn, in no CLI's dialect. Make steps with
// the functions below; the fields are their JSON form, for tests in other languages.
type Step struct {
	Do      string `json:"do"`
	Text    string `json:"text,omitempty"`
	PaceMs  int    `json:"paceMs,omitempty"`
	Gate    string `json:"gate,omitempty"`
	Status  int    `json:"status,omitempty"`
	Times   int    `json:"times,omitempty"`
	ResetMs int    `json:"resetMs,omitempty"`
	Percent int    `json:"percent,omitempty"`
	Command string `json:"command,omitempty"`
	Path    string `json:"path,omitempty"`
	Old     string `json:"old,omitempty"`
	Tool    string `json:"tool,omitempty"`
	// Input is a tool's arguments, or a string for a tool that takes free text.
	Input     any        `json:"input,omitempty"`
	Questions []Question `json:"questions,omitempty"`
	Usage     Usage      `json:"usage,omitzero"`
	Steps     []Step     `json:"steps,omitempty"`
}

// Question is a choice for a person.
type Question struct {
	Header  string   `json:"header,omitempty"`
	Text    string   `json:"text"`
	Options []string `json:"options"`
	// Multi makes it a checkbox list, in a CLI that has them.
	Multi bool `json:"multi,omitempty"`
}

// Usage is the token count of one response. Input leaves out Cached.
type Usage struct {
	Input  int `json:"input"`
	Cached int `json:"cached"`
	Output int `json:"output"`
}

// Say writes text at once.
func Say(text string) Step { return Step{Do: "say", Text: text} }

// Stream writes text a word at a time, pace apart.
func Stream(text string, pace time.Duration) Step {
	return Step{Do: "say", Text: text, PaceMs: int(pace.Milliseconds())}
}

// Think sends Codex a summary of reasoning, whose heading becomes the words of its spinner. Other CLIs get nothing.
func Think(heading string) Step { return Step{Do: "think", Text: heading} }

// Stall sends nothing until Release is called with that gate.
func Stall(gate string) Step { return Step{Do: "stall", Gate: gate} }

// Fail answers with an HTTP error, also on each retry. After text it cuts the stream instead.
func Fail(status int) Step { return Step{Do: "fail", Status: status} }

// FailTimes is Fail for the first so many requests only.
func FailTimes(status, times int) Step { return Step{Do: "fail", Status: status, Times: times} }

// Shell runs a command that the CLI's settings allow without asking.
func Shell(command string) Step { return Step{Do: "shell", Command: command} }

// ShellAsking runs a command after an approval. Claude Code asks only if the command writes.
func ShellAsking(command string) Step { return Step{Do: "approve", Command: command} }

// Write creates a file. Pi never asks first, and Codex only outside the working folder.
func Write(path, text string) Step { return Step{Do: "write", Path: path, Text: text} }

// Edit replaces whole lines of a file. Claude Code wants a Read of the file first.
func Edit(path, old, text string) Step { return Step{Do: "edit", Path: path, Old: old, Text: text} }

// Read reads a file.
func Read(path string) Step { return Step{Do: "read", Path: path} }

// Ask puts questions to the person. Codex takes them only in Plan mode.
func Ask(questions ...Question) Step { return Step{Do: "ask", Questions: questions} }

// Plan puts a plan up for approval, in a CLI's plan mode. Path is the file that holds the text,
// for a CLI that wants one.
func Plan(path, text string) Step { return Step{Do: "plan", Path: path, Text: text} }

// Tool calls any tool by the CLI's own name for it, which in Codex may be "namespace.name".
func Tool(name string, input any) Step { return Step{Do: "tool", Tool: name, Input: input} }

// Unended leaves the message of a tool's step open until Release is called with that gate, as a
// model does while it writes more. Only Claude Code's API does so.
func Unended(tool Step, gate string) Step {
	tool.Gate = gate
	return tool
}

// Together makes several tool calls in one response.
func Together(tools ...Step) Step { return Step{Do: "together", Steps: tools} }

// Tokens sets the usage that the turn's responses report from here on.
func Tokens(usage Usage) Step { return Step{Do: "tokens", Usage: usage} }

// ReplyTo is the reply to a prompt that has no script, and ends a script that ends without text.
func ReplyTo(prompt string) string {
	words := []rune(strings.Join(strings.Fields(directive().ReplaceAllString(prompt, "")), " "))
	return strings.TrimSpace("Reply to: " + string(words[:min(len(words), 60)]))
}

func directive() *regexp.Regexp { return regexp.MustCompile(`\[\[(\w+) ?(.*?)\]\]`) }

// stepsIn reads the script that a prompt carries itself, such as "[[stall a]] [[say hi]]".
func stepsIn(prompt string) []Step {
	var steps []Step
	for _, match := range directive().FindAllStringSubmatch(prompt, -1) {
		verb, arg := match[1], match[2]
		parts := strings.Split(arg, "|")
		part := func(i int) string { return strings.Join(parts[min(i, len(parts)):min(i+1, len(parts))], "") }
		switch verb {
		case "say":
			steps = append(steps, Say(arg))
		case "stream":
			steps = append(steps, Stream(arg, 200*time.Millisecond))
		case "stall":
			steps = append(steps, Stall(arg))
		case "fail":
			status, _ := strconv.Atoi(arg)
			steps = append(steps, Fail(max(status, 400)))
		case usedUp:
			resetsIn, _ := time.ParseDuration(arg)
			steps = append(steps, UsedUp(resetsIn))
		case "used":
			percent, _ := strconv.Atoi(arg)
			steps = append(steps, Used(percent, time.Hour))
		case outOfCredit, throttled, overloaded, badKey, contextFull:
			times, _ := strconv.Atoi(arg)
			steps = append(steps, Step{Do: verb, Times: times})
		case "shell":
			steps = append(steps, Shell(arg))
		case "approve":
			steps = append(steps, ShellAsking(arg))
		case "read":
			steps = append(steps, Read(arg))
		case "write":
			steps = append(steps, Write(part(0), part(1)+"\n"))
		case "edit":
			steps = append(steps, Edit(part(0), part(1), part(2)))
		case "ask", "multi":
			steps = append(steps, Ask(Question{Text: parts[0], Options: parts[1:], Multi: verb == "multi"}))
		}
	}
	return steps
}

func (u Usage) total() int { return u.Input + u.Cached + u.Output }
