package display

import (
	"strconv"
	"strings"

	"agentd/rpc"
)

// Conversation draws the entries of a log one after another. It copes with those that come again.
type Conversation struct {
	Style Style
	// Live holds a text back until it is whole.
	Live bool
	// drawn has the entries of the latest turn by their ids, and last is the latest of them.
	drawn map[string]rpc.LogEntry
	last  rpc.LogEntry
}

// Add returns what is to be printed for an entry, which is nothing if that has been done.
func (c *Conversation) Add(e rpc.LogEntry) string {
	before, again := c.drawn[e.ID]
	again = again && before.Role == e.Role && before.Text == e.Text
	switch {
	case c.Live && e.Pending && e.Role == rpc.RoleAgent, again && e.Role != rpc.RoleTool:
		return ""
	case again && (e.Pending || !before.Pending || !e.Failed && e.Result == ""):
		return ""
	}
	var out strings.Builder
	if c.last.ID != "" && (e.Opens && !again || e.Role != rpc.RoleTool || c.last.Role != rpc.RoleTool) {
		out.WriteString("\n")
	}
	if _, known := c.drawn[e.ID]; c.drawn == nil || e.Opens && !known {
		c.drawn = map[string]rpc.LogEntry{}
		if e.Opens {
			out.WriteString(c.Style.turnHeading(&e))
		}
	}
	if again && c.last.ID == e.ID {
		out.WriteString(c.Style.outcome(&e))
	} else {
		out.WriteString(c.Style.logEntry(&e))
	}
	e.Input, e.Result = "", ""
	c.drawn[e.ID], c.last = e, e
	return out.String()
}

// Rewound returns the notice of a rewind, after which entries are drawn afresh.
func (c *Conversation) Rewound() string {
	c.drawn = nil
	return "\n" + c.Style.Paint(Yellow, "[The conversation was rewound]") + "\n"
}

func (s Style) turnHeading(e *rpc.LogEntry) string {
	heading := "── Turn"
	if e.Turn != 0 {
		heading += " " + strconv.Itoa(e.Turn)
	}
	if !e.At.IsZero() {
		heading += " · " + e.At.Local().Format("2006-01-02 15:04")
	}
	return s.Paint(Faint, heading+" ──") + "\n"
}

func (s Style) logEntry(e *rpc.LogEntry) (drawn string) {
	switch e.Role {
	case rpc.RoleUser:
		drawn = s.prefixed(s.Paint(Green, "> "), Bold, e.Text)
	case rpc.RoleAgent:
		drawn = s.Markdown(e.Text)
	case rpc.RoleTool:
		name, about := Line(e.Tool), Line(e.Text)
		if s.Width > 0 {
			about = Fit(about, max(s.Width-Width(name)-3, 1))
		}
		line := strings.TrimSpace(s.Paint(Cyan, "● "+name) + " " + s.Paint(Faint, about))
		return line + "\n" + s.prefixed("    ", Faint, e.Input) + s.outcome(e)
	default:
		color := map[rpc.Note]Color{rpc.NoteFailed: Red, rpc.NoteInterrupted: Yellow}[e.Note]
		drawn = s.prefixed("", color, "["+strings.TrimSpace(e.Text)+"]")
	}
	return drawn + s.cutNotice(e)
}

// outcome draws what a call gave.
func (s Style) outcome(e *rpc.LogEntry) string {
	drawn := s.prefixed(s.Paint(Faint, "  │ "), Plain, e.Result)
	if e.Failed {
		drawn += s.Paint(Red, "  ✗ failed") + "\n"
	}
	return drawn + s.cutNotice(e)
}

func (s Style) cutNotice(e *rpc.LogEntry) string {
	if !e.Truncated {
		return ""
	}
	return s.Paint(Faint, "[Cut short; the transcript has the rest]") + "\n"
}

// prefixed draws each line of a text after a prefix.
func (s Style) prefixed(prefix string, color Color, text string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.TrimRight(Text(text), "\n")) {
		out.WriteString(s.hang(prefix, prefix, s.paintWords(color, strings.TrimSuffix(line, "\n"))))
	}
	return out.String()
}
