package display

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentd/rpc"
)

// State returns an agent's status, with its colour.
func State(a *rpc.Agent) Cell {
	status, color := a.Word(), Faint
	switch status {
	case rpc.AgentWaiting, rpc.AgentInterrupted, rpc.AgentLimited:
		color = Yellow
	case rpc.AgentWorking:
		color = Cyan
	case rpc.AgentFailed:
		color = Red
	case rpc.AgentDone:
		color = Green
	case rpc.AgentIdle:
		color = Plain
	}
	if a.Ending.Unintended() {
		color = Red
	}
	return Cell{string(status), color}
}

// Ending says how an exited agent ended, and is empty for any other.
func Ending(a *rpc.Agent) string {
	switch {
	case a.Ending == rpc.EndingKilled:
		return "killed by " + a.Signal
	case a.Ending == rpc.EndingCrashed && a.ExitCode != nil:
		return "crashed with code " + strconv.Itoa(*a.ExitCode)
	case a.Ending == "" && a.ExitCode != nil:
		return "code " + strconv.Itoa(*a.ExitCode)
	}
	return string(a.Ending)
}

// Detail returns what State leaves out and a person would want to know next.
func Detail(a *rpc.Agent) string {
	var notes []string
	note := func(applies bool, text string) {
		if applies && text != "" {
			notes = append(notes, text)
		}
	}
	note(!a.Managed, "observed")
	note(a.Sidechain, "subagent")
	note(a.Process != rpc.ProcessExited, Reset(a, time.Now()))
	note(true, string(a.Doing))
	if a.Question != nil {
		note(true, a.Question.Text)
	}
	note(a.Unreadable, "attach to read the question")
	note(a.HandedTo == "", Ending(a))
	note(a.HandedTo != "", "handed over")
	note(a.Word() == rpc.AgentFailed || a.Word() == rpc.AgentLimited, failure(a.Failure))
	note(!a.Failure.IsLimit(), nearestLimit(a.Limits))
	note(true, Changes(a.Changes))
	note(a.Stuck != "", "stuck")
	note(a.Draft, "draft")
	note(a.Paused, "queue paused")
	note(true, a.Warning)
	return Line(strings.Join(notes, ", "))
}

// Hold explains what keeps a message from the agent called name, and how to end it.
func Hold(hold rpc.Hold, name string) string {
	why, known := map[rpc.Hold]string{
		rpc.HoldExited:   "NAME has exited; agentd resume NAME brings it back",
		rpc.HoldShell:    "NAME is at a shell prompt",
		rpc.HoldQuestion: "NAME asks something; see agentd answer NAME",
		rpc.HoldStarting: "NAME does not take input yet",
		rpc.HoldTurn:     "NAME is working",
		rpc.HoldDraft:    "someone's text is in NAME's input box",
		rpc.HoldUnknown:  "NAME shows no input box that is safe to type in; see agentd explain NAME",
		rpc.HoldPaused:   "the queue is paused; agentd continue NAME goes on",
		rpc.HoldLimit:    "it waits for NAME's limit to reset; agentd continue NAME tries now",
		rpc.HoldEditing:  "someone is editing the message",
		rpc.HoldTime:     "its time has not come yet",
		rpc.HoldQueue:    "earlier messages go first",
	}[hold]
	if !known {
		return Line("held by " + string(hold))
	}
	return Line(fmt.Sprintf("held by %s (%s)", hold, strings.ReplaceAll(why, "NAME", name)))
}

// Context returns the use of the context window: a percentage where the limit is known.
func Context(c *rpc.Context) string {
	switch {
	case c == nil:
		return ""
	case c.Limit > 0:
		return strconv.Itoa((c.Used*100+c.Limit/2)/c.Limit) + "%"
	case c.Used >= 1000:
		return strconv.Itoa((c.Used+500)/1000) + "k"
	}
	return strconv.Itoa(c.Used)
}

// Agents returns the table of agentd list.
func (s Style) Agents(agents []rpc.Agent, now time.Time) string {
	columns := []Column{
		{Title: "NAME"}, {Title: "KIND"}, {Title: "STATE"}, {Title: "FOR"}, {Title: "QUEUED"}, {Title: "CONTEXT"},
		{Title: "BRANCH", Flexible: true}, {Title: "DIRECTORY", Flexible: true}, {Title: "DETAIL", Flexible: true},
	}
	rows := make([][]Cell, len(agents))
	for i := range agents {
		a := &agents[i]
		detail := slices.DeleteFunc([]string{Kinship(a, agents), Detail(a), a.Title}, func(part string) bool { return part == "" })
		rows[i] = []Cell{
			{a.Name, Bold}, {Text: a.Kind}, State(a), {Text: Age(a.StateSince, now)}, {Text: unlessZero(a.Queued)},
			{Text: Context(a.Context)}, {Text: a.Branch}, {Text: Path(a.Cwd)}, {Text: strings.Join(detail, " · ")},
		}
	}
	return s.Table(columns, rows)
}

// Summary returns an agent's name and state on one line.
func (s Style) Summary(a *rpc.Agent) string {
	state := State(a)
	line := s.Paint(Bold, Line(a.Name)) + "  " + s.Paint(state.Color, Line(state.Text))
	if detail := Detail(a); detail != "" {
		line += "  " + detail
	}
	if a.Queued > 0 {
		line += fmt.Sprintf("  (%d queued)", a.Queued)
	}
	return line
}

// Removal is the Summary of an agent that has left the list.
func (s Style) Removal(a *rpc.Agent) string { return s.Paint(Bold, Line(a.Name)) + "  removed" }

// Agent returns all that is known of an agent, with its question.
func (s Style) Agent(a *rpc.Agent, now time.Time) string {
	state, ready := State(a), "yes"
	if age := Age(a.StateSince, now); age != "" {
		state.Text += " for " + age
	}
	switch {
	case !a.Managed:
		ready = "no, it was started outside agentd and takes no messages"
	case !a.Ready:
		ready = "no, " + Hold(a.HeldBy, a.Name)
	}
	var context, transcript string
	if a.Context != nil {
		context = Count(a.Context.Used, "token")
		if a.Context.Limit > 0 {
			context += fmt.Sprintf(" of %d (%s)", a.Context.Limit, Context(a.Context))
		}
	}
	if a.Transcript != nil {
		transcript = Path(a.Transcript.Path)
	}
	text := s.Fields([]Field{
		{"name", a.Name, Bold}, {"id", a.ID, Plain}, {"kind", a.Kind, Plain}, {"title", a.Title, Plain},
		{"state", state.Text, state.Color}, {"detail", Detail(a), Plain}, {"ready", ready, Plain},
		{"turn", string(a.Turn), Plain}, {"queued", unlessZero(a.Queued), Plain},
		{"model", a.Model, Plain}, {"context", context, Plain}, {"tokens", Usage(a.Usage), Plain},
		{"limits", Limits(a.Limits, now), Plain},
		{"host", a.Host, Plain}, {"directory", Path(a.Cwd), Plain}, {"branch", a.Branch, Plain},
		{"pid", unlessZero(a.PID), Plain}, {"transcript", transcript, Plain},
	})
	if a.Question != nil {
		text += "\n" + s.Question(a.Name, a.Question)
	}
	return text
}

func unlessZero(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}
