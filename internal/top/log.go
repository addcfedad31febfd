package top

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client"
	"agentd/internal/client/display"
	"agentd/rpc"
)

// pageMargin is how many lines from either end the next page is asked for.
const pageMargin = 200

// reader shows a conversation. It holds the pages that have been in view, and follows the end.
type reader struct {
	pager
	// agent is what agent/log takes, and may be a session that is not in the list.
	agent string
	tools bool
	ctx   context.Context

	entries []rpc.LogEntry
	// before and after are the places of the pages on either side. While one is being asked for, it is empty.
	before, after string
	// more is true if something lies after the pages held.
	more bool
}

// entryID marks the first line of an entry.
type entryID string

func (m *model) openLog(a rpc.Agent) tea.Cmd {
	cmd := m.openLogAt(a.Name, rpc.LogParams{Agent: a.ID})
	if !a.Unseen {
		return cmd
	}
	return tea.Batch(cmd, m.request(rpc.MethodAgentMarkSeen, rpc.AgentParams{Agent: a.ID}, ""))
}

func (m *model) openLogAt(title string, start rpc.LogParams) tea.Cmd {
	r := &reader{pager: pager{title: title}, agent: start.Agent}
	r.keys = []binding{
		{"s", "send", "send a message", r.compose},
		{"p", "turn before", "to the turn before", func(*model) tea.Cmd { return r.toTurn(-1) }},
		{"n", "next turn", "to the next turn", func(*model) tea.Cmd { return r.toTurn(1) }},
		{"t", "tools", "show or hide the tools' inputs and results", r.toggleTools},
		{"r", "resume", "resume the session as an agent", r.resume},
		{"home g", "", "to the first turn", func(m *model) tea.Cmd { return r.load(m, rpc.LogParams{First: true}) }},
		{"end G", "", "to the end, and follow it", func(m *model) tea.Cmd { return r.load(m, rpc.LogParams{}) }},
	}
	r.sayOnly(display.Faint, "Reading the conversation…")
	m.open(r)
	return r.load(m, start)
}

// load starts afresh with one page.
func (r *reader) load(m *model, params rpc.LogParams) tea.Cmd {
	r.ctx, r.before, r.after = r.restart(m), "", ""
	return r.fetch(m, params, func(page rpc.LogPage) {
		r.entries, r.before, r.after, r.more = page.Entries, page.Before, page.After, page.More
		r.lines = logLines(m.Style, r.entries)
		switch focus := r.find(0, 1, func(about any) bool { return about == any(entryID(page.Focus)) }); {
		case focus >= 0:
			r.goTo(max(focus-2, 0))
		case params.First:
			r.goTo(0)
		default:
			r.goTo(len(r.lines))
		}
	})
}

// fetch outlasts a restart of the daemon.
func (r *reader) fetch(m *model, params rpc.LogParams, take func(rpc.LogPage)) tea.Cmd {
	ctx := r.ctx
	params.Agent, params.Tools = r.agent, r.tools
	return func() tea.Msg {
		var page rpc.LogPage
		err := client.Persist(ctx, m.Paths, func(conn *rpc.Conn) error { return conn.Call(ctx, rpc.MethodAgentLog, params, &page) })
		return unlessDropped(ctx, func() tea.Cmd {
			switch {
			case err != nil && len(r.entries) == 0:
				return r.sayOnly(display.Red, err.Error())
			case err != nil:
				m.report(err, "")
			case page.Reset:
				return r.load(m, rpc.LogParams{})
			default:
				take(page)
			}
			return nil
		})
	}
}

// refresh asks for the pages that the window has come near.
func (r *reader) refresh(m *model) tea.Cmd {
	var earlier, later tea.Cmd
	if r.before != "" && r.top.line < pageMargin {
		earlier = r.fetch(m, rpc.LogParams{Before: r.before}, func(page rpc.LogPage) {
			r.before, r.entries = page.Before, merge(page.Entries, r.entries)
			r.replace(logLines(m.Style, r.entries))
		})
		r.before = ""
	}
	if r.after != "" && (!r.more || r.top.line+r.room+pageMargin > len(r.lines)) {
		later = r.fetch(m, rpc.LogParams{After: r.after, Wait: !r.more}, func(page rpc.LogPage) {
			// Only the live end is followed, and not each page on the way to it.
			r.tail = r.tail && !r.more
			r.after, r.more, r.entries = page.After, page.More, merge(r.entries, page.Entries)
			r.replace(logLines(m.Style, r.entries))
		})
		r.after = ""
	}
	return tea.Batch(earlier, later)
}

// merge appends entries, except that one whose id is there already takes that one's place.
func merge(entries, newer []rpc.LogEntry) []rpc.LogEntry {
	places := map[string]int{}
	for i, entry := range entries {
		places[entry.ID] = i
	}
	for _, entry := range newer {
		if i, ok := places[entry.ID]; ok {
			entries[i] = entry
		} else {
			entries = append(entries, entry)
		}
	}
	return entries
}

// turnHeading marks the line above a turn, by the id of its first entry.
type turnHeading string

func logLines(style display.Style, entries []rpc.LogEntry) (ls lines) {
	if len(entries) == 0 {
		ls.say(display.Faint, "Nothing has been said yet.")
	}
	for i, entry := range entries {
		if entry.Role != rpc.RoleTool || entry.Opens || i > 0 && entries[i-1].Role != rpc.RoleTool {
			ls.gap()
		}
		if entry.Opens {
			ls.add(line{text: heading(entry), color: display.Faint, about: turnHeading(entry.ID)})
		}
		first := len(ls)
		ls.addEntry(style, entry)
		if first < len(ls) {
			ls[first].about = entryID(entry.ID)
		}
	}
	return ls
}

func heading(entry rpc.LogEntry) string {
	text := "── Turn"
	if entry.Turn > 0 {
		text += fmt.Sprint(" ", entry.Turn)
	}
	if !entry.At.IsZero() {
		text += entry.At.Local().Format(" · Jan 2 15:04")
	}
	return text
}

// addEntry indents what was said, so that it cannot pass for a turn's heading or for another's words.
func (ls *lines) addEntry(style display.Style, entry rpc.LogEntry) {
	color := display.Faint
	if entry.Failed || entry.Note == rpc.NoteFailed {
		color = display.Red
	}
	switch entry.Role {
	case rpc.RoleUser:
		ls.add(line{gutter: style.Paint(display.Cyan, "> "), text: entry.Text, color: display.Cyan})
	case rpc.RoleAgent:
		ls.addMarkdown(entry.Text)
	case rpc.RoleTool:
		ls.add(line{gutter: "· ", text: display.Line(entry.Tool + " " + display.Path(entry.Text)), color: color})
		for _, text := range []string{entry.Input, entry.Result} {
			if text != "" {
				ls.add(line{gutter: "    ", text: text, color: display.Faint})
			}
		}
	default:
		ls.add(line{gutter: "! ", text: entry.Text, color: color})
	}
	if entry.Truncated {
		ls.add(line{gutter: "  ", text: "… (cut)", color: display.Faint})
	}
}

// addMarkdown keeps the text as it was written, and only sets headings and fences apart.
func (ls *lines) addMarkdown(text string) {
	inCode := false
	for row := range strings.Lines(text) {
		color := display.Plain
		if strings.HasPrefix(strings.TrimSpace(row), "```") {
			color, inCode = display.Faint, !inCode
		} else if !inCode && strings.HasPrefix(row, "#") {
			color = display.Bold
		}
		ls.add(line{gutter: "  ", text: row, color: color})
	}
}

func (r *reader) toTurn(direction int) tea.Cmd {
	if i := r.find(r.top.line+direction, direction, func(about any) bool { _, ok := about.(turnHeading); return ok }); i >= 0 {
		r.goTo(i)
	}
	return nil
}

func (r *reader) toggleTools(m *model) tea.Cmd {
	r.tools = !r.tools
	var params rpc.LogParams
	if i := r.find(r.top.line, 1, func(about any) bool { _, ok := about.(entryID); return ok }); i >= 0 && !r.tail {
		params.At = r.entries[slices.IndexFunc(r.entries, func(e rpc.LogEntry) bool { return r.lines[i].about == any(entryID(e.ID)) })].At
	}
	return r.load(m, params)
}

func (r *reader) compose(m *model) tea.Cmd {
	if !m.admit() {
		return nil
	}
	a := m.agent(r.agent)
	if a == nil {
		m.report(errors.New("this session has no agent; r resumes it"), "")
		return nil
	}
	return m.compose(*a)
}

func (r *reader) resume(m *model) tea.Cmd {
	var ls lines
	ls.say(display.Plain, "Its CLI is started again in its folder, with this conversation and this environment.")
	return m.confirm("Resume "+r.title+"?", "resume", ls, func() tea.Cmd {
		return ask(m.ctx, m, rpc.MethodAgentResume, rpc.ResumeParams{Agent: r.agent, Env: environment()}, func(a rpc.Agent, err error) tea.Cmd {
			if m.report(err, a.Name+": resumed"); err != nil || m.dialog() != r {
				return nil
			}
			m.awaited = a.ID
			return m.backToList()
		})
	})
}
