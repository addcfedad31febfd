package top

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"agentd/internal/client/display"
	"agentd/rpc"
)

// maxReplyBytes bounds the work of a redraw.
const maxReplyBytes = 16 << 10

// detail is what the list does not say of the selected agent, and has to be asked for.
type detail struct {
	asked detailKey
	// cancel is there while a request is open.
	cancel context.CancelFunc
	queue  []rpc.Message
	reply  string
}

// detailKey changes whenever the detail may have.
type detailKey struct {
	id           string
	turn         rpc.Turn
	lastActivity time.Time
	mail         int
}

func (m *model) fetchDetail() tea.Cmd {
	a, d := m.agent(m.selected), &m.detail
	if a == nil {
		return nil
	}
	key := detailKey{a.ID, a.Turn, a.LastActivity, m.mail}
	if d.asked.id != a.ID {
		if d.cancel != nil {
			d.cancel()
		}
		*d = detail{}
	}
	if d.asked == key || d.cancel != nil {
		return nil
	}
	ctx, cancel := context.WithCancel(m.ctx)
	d.asked, d.cancel = key, cancel
	return func() tea.Msg {
		// An agent with no reply yet is an error, and a lost daemon is followed by new mail.
		var list rpc.MessageList
		var reply rpc.Reply
		_ = call(ctx, m.Paths, rpc.MethodMessageList, rpc.MessageListParams{Agent: key.id, Open: true}, &list)
		_ = call(ctx, m.Paths, rpc.MethodAgentReply, rpc.AgentParams{Agent: key.id}, &reply)
		if len(reply.Text) > maxReplyBytes {
			reply.Text = strings.ToValidUTF8(reply.Text[:maxReplyBytes], "") + "\n… l shows all of it"
		}
		return unlessDropped(ctx, func() tea.Cmd {
			m.detail = detail{asked: key, queue: list.Messages, reply: reply.Text}
			cancel()
			return nil
		})
	}
}

// page collects the rows of a pane. All text that it is given is made safe.
type page struct {
	style display.Style
	width int
	rows  []string
}

// add wraps text after a prefix, which is safe already and is repeated on each row.
func (p *page) add(prefix string, color display.Color, text string) {
	text = strings.TrimRight(strings.ReplaceAll(display.Text(text), "\t", "    "), "\n")
	for row := range strings.Lines(ansi.Wrap(text, max(p.width-ansi.StringWidth(prefix), 1), "")) {
		p.rows = append(p.rows, prefix+p.style.Paint(color, strings.TrimSuffix(row, "\n")))
	}
}

// hang is add with the prefix on the first row only.
func (p *page) hang(prefix string, color display.Color, text string) {
	indent, first := strings.Repeat(" ", ansi.StringWidth(prefix)), len(p.rows)
	if p.add(indent, color, text); len(p.rows) > first {
		p.rows[first] = prefix + strings.TrimPrefix(p.rows[first], indent)
	}
}

func (p *page) heading(text string) {
	p.rows = append(p.rows, "", "  "+p.style.Paint(display.Bold, text))
}

func (p *page) agent(a *rpc.Agent, d *detail, comments int) {
	facts := []string{a.Title, a.Model, display.Path(a.Cwd)}
	if !a.Managed {
		facts = append(facts, "started elsewhere, so it takes no messages")
	}
	p.add("  ", display.Faint, display.Line(strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · ")))
	p.add("  ", display.Red, a.Warning)
	if a.Status == rpc.AgentLimited {
		p.add("  ", display.Yellow, "Hand its work to another CLI (H)")
	}
	if a.Question != nil {
		p.rows = append(p.rows, "")
		p.question(a.Name, a.Question)
		p.options(&form{question: *a.Question, cursor: -1})
	}
	if a.Question != nil && (a.Usage != nil || a.Changes != nil) {
		p.rows = append(p.rows, "")
	}
	if usage := display.Usage(a.Usage); usage != "" {
		p.add("  ", display.Faint, "Tokens: "+usage)
	}
	if changes := display.Changes(a.Changes); changes != "" {
		p.add("  ", display.Plain, "To review (d): "+changes)
	}
	if comments > 0 {
		p.add("  ", display.Plain, display.Count(comments, "comment")+" not sent yet")
	}
	if len(d.queue) > 0 {
		p.heading("Queue")
	}
	for _, message := range d.queue {
		status := standing(&message)
		p.rows = append(p.rows, "  "+p.style.Paint(status.Color, display.Line(status.Text))+"  "+display.Fit(display.Line(message.Text), p.width))
		p.add("    ", display.Faint, message.Reason)
	}
	if d.reply != "" {
		p.heading("Last reply")
		p.add("  ", display.Plain, d.reply)
	}
}

func (p *page) question(name string, q *rpc.Question) {
	p.add("  ", display.Yellow, q.Text)
	// The bar keeps a line of the detail from passing for an option.
	p.add("  "+p.style.Paint(display.Faint, "│ "), display.Plain, q.Detail)
	if q.Cut {
		p.add("  ", display.Red, "The agent's screen does not show all of it; attach to see the rest.")
	}
	if q.HeldBy != "" {
		p.add("  ", display.Red, "It takes no answer yet: "+display.Hold(q.HeldBy, name))
	}
}

// options adds a form's options, and returns the row of the one under its cursor.
func (p *page) options(f *form) (cursorRow int) {
	for i, option := range f.question.Options {
		marker, color, label := "  ", display.Plain, display.Line(option.Label)
		if f.isBox(option) && option.Ticked {
			label = "[x] " + label
		} else if f.isBox(option) {
			label = "[ ] " + label
		}
		if i == f.cursor {
			marker, color, cursorRow = pointer, selection, len(p.rows)
		}
		number := fmt.Sprintf("%s%d. ", marker, i+1)
		p.hang(number, color, label)
		p.add(strings.Repeat(" ", ansi.StringWidth(number)), display.Faint, display.Line(option.Description))
	}
	return cursorRow
}

func (p *page) help(keys []binding) {
	for _, b := range append(keys, binding{keys: "pgup pgdn", help: "scroll by a page"}) {
		p.hang("  "+p.style.Paint(display.Bold, fmt.Sprintf("%-11s", b.keys)), display.Plain, b.help)
	}
}
