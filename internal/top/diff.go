package top

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client/display"
	"agentd/rpc"
)

// differ shows what an agent changed, with the comments of its review.
type differ struct {
	pager
	agent  rpc.Agent
	params rpc.DiffParams
	// diff is nil until it has come, and bare is its lines with no comments among them.
	diff     *rpc.Diff
	bare     lines
	comments []rpc.Comment
	// from is where a range of lines starts, if one has been begun.
	from *code
}

func (m *model) openDiff(a rpc.Agent) tea.Cmd {
	d := &differ{pager: pager{pointed: true}, agent: a}
	d.keys = []binding{
		{"n", "next file", "to the next file", func(*model) tea.Cmd { return d.toFile(1) }},
		{"p", "", "to the file before", func(*model) tea.Cmd { return d.toFile(-1) }},
		{"c", "comment", "comment on this line, or change this comment", d.comment},
		{"v", "", "start a range of lines for c", d.startRange},
		{"x", "", "delete this comment", d.proposeDeletion},
		{"S", "send", "send the comments as one message", d.proposeSending},
		{"A", "accept", "accept: count these changes as reviewed", d.proposeAccepting},
		{"t", "scope", "next scope: to review, the latest turn, all turns, the branch", d.nextScope},
		{"[", "", "the turn before", func(m *model) tea.Cmd { return d.stepTurn(m, -1) }},
		{"]", "", "the turn after", func(m *model) tea.Cmd { return d.stepTurn(m, 1) }},
		{"enter", "", "open the whole file; in the list, go to it", d.enter},
		{"u", "undo", "undo the turn shown, or else the latest", func(m *model) tea.Cmd { return d.undo(m) }},
		{"X", "", "undo it in this file only", d.undoFile},
		{"L", "land", "land the agent's work", func(m *model) tea.Cmd { return m.proposeLanding(a) }},
		{"r", "", "read the diff again", func(m *model) tea.Cmd { return d.load(m, d.params) }},
	}
	m.guard.Opened(m.now)
	m.open(d)
	return d.load(m, rpc.DiffParams{})
}

func (d *differ) scope() string {
	switch {
	case d.params.Turn > 0:
		return "turn " + strconv.Itoa(d.params.Turn)
	case d.params.All:
		return "all turns"
	case d.params.Branch:
		return "branch"
	}
	return "to review"
}

func (d *differ) load(m *model, params rpc.DiffParams) tea.Cmd {
	params.Agent, params.Patch = d.agent.ID, true
	d.params, d.diff, d.from = params, nil, nil
	d.title = d.agent.Name + ": " + d.scope()
	d.sayOnly(display.Faint, "Reading the diff…")
	ctx := d.restart(m)
	return func() tea.Msg {
		var diff rpc.Diff
		err := call(ctx, m.Paths, rpc.MethodAgentDiff, params, &diff)
		if params.Patch = false; err != nil && call(ctx, m.Paths, rpc.MethodAgentDiff, params, &diff) == nil {
			// The patch is too large, but its files can be opened one by one.
			diff.Notes, err = append(diff.Notes, err.Error()), nil
		}
		bare := diffLines(m.Style, &diff)
		return unlessDropped(ctx, func() tea.Cmd {
			if err != nil {
				return d.sayOnly(display.Red, err.Error())
			}
			d.title += fmt.Sprintf(" · %s %s", display.Count(diff.Changes.Files, "file"), counts(diff.Changes.Added, diff.Changes.Removed, false))
			d.diff, d.bare, d.lines, d.comments = &diff, bare, bare, nil
			return nil
		})
	}
}

func (d *differ) refresh(m *model) tea.Cmd {
	if comments := m.reviews[d.agent.ID]; d.diff != nil && !slices.Equal(comments, d.comments) {
		d.comments = comments
		d.replace(withComments(d.bare, comments))
	}
	return nil
}

func (d *differ) latestTurn(m *model) int {
	if a := m.agent(d.agent.ID); a != nil {
		return a.TurnNumber
	}
	return d.agent.TurnNumber
}

func (d *differ) nextScope(m *model) tea.Cmd {
	var next rpc.DiffParams
	switch latest := d.latestTurn(m); {
	case d.params.Branch:
	case d.params.All:
		next.Branch = true
	case d.params.Turn > 0 || latest == 0:
		next.All = true
	default:
		next.Turn = latest
	}
	return d.load(m, next)
}

func (d *differ) stepTurn(m *model, direction int) tea.Cmd {
	turn := d.latestTurn(m)
	if d.params.Turn > 0 {
		turn = min(max(d.params.Turn+direction, 1), turn)
	}
	return d.load(m, rpc.DiffParams{Turn: turn})
}

func isFile(about any) bool {
	_, ok := about.(*rpc.FileChange)
	return ok
}

func (d *differ) toFile(direction int) tea.Cmd {
	if i := d.find(d.cursor.line+direction, direction, isFile); i >= 0 {
		d.goTo(i)
	}
	return nil
}

// file returns the one that the cursor is in, or nil.
func (d *differ) file() *rpc.FileChange {
	if entry, ok := d.current().(listed); ok {
		return entry.file
	}
	if i := d.find(d.cursor.line, -1, isFile); i >= 0 {
		return d.lines[i].about.(*rpc.FileChange)
	}
	return nil
}

func (d *differ) enter(m *model) tea.Cmd {
	file, number := d.file(), 1
	switch at := d.current().(type) {
	case listed:
		return d.goTo(d.find(0, 1, func(about any) bool { return about == any(file) }))
	case *code:
		number = at.number
	}
	if file == nil {
		return nil
	}
	return m.openFile(d.agent, file, number)
}

func (d *differ) undo(m *model, paths ...string) tea.Cmd {
	return m.proposeUndo(d.agent.Name, rpc.UndoParams{Agent: d.agent.ID, Turn: d.params.Turn, Paths: paths}, func() tea.Cmd { return d.load(m, d.params) })
}

func (d *differ) undoFile(m *model) tea.Cmd {
	switch file := d.file(); {
	case file == nil:
		return nil
	case file.OldPath != "":
		return d.undo(m, file.Path, file.OldPath)
	default:
		return d.undo(m, file.Path)
	}
}

// openFile shows a changed file as the diff leaves it, or as it was if it was deleted. It comes from
// the daemon, so that it may be on another machine.
func (m *model) openFile(a rpc.Agent, file *rpc.FileChange, number int) tea.Cmd {
	p := &pager{title: a.Name + ": " + file.Path, pointed: true}
	params := rpc.FileParams{Agent: a.ID, Blob: cmp.Or(file.NewBlob, file.OldBlob)}
	if params.Blob == "" {
		params.Path = file.Path
	}
	m.open(p)
	p.sayOnly(display.Faint, "Reading the file…")
	ctx := p.restart(m)
	return func() tea.Msg {
		var content rpc.Content
		err := call(ctx, m.Paths, rpc.MethodAgentFile, params, &content)
		ls, focus := fileLines(m.Style, content, number)
		return unlessDropped(ctx, func() tea.Cmd {
			if err != nil {
				return p.sayOnly(display.Red, err.Error())
			}
			p.lines, p.cursor, p.top = ls, place{line: focus}, place{line: max(focus-p.room/2, 0)}
			return nil
		})
	}
}

// fileLines numbers a file's lines, and says where the one with that number is.
func fileLines(style display.Style, content rpc.Content, number int) (ls lines, focus int) {
	data, _ := content.Bytes()
	if content.Binary {
		ls.say(display.Faint, "This is a binary file of "+display.Count(content.Size, "byte")+".")
		return ls, 0
	}
	n := 0
	for text := range strings.Lines(string(data)) {
		if n++; n <= number {
			focus = len(ls)
		}
		if ls.add(line{gutter: lineNumber(style, n), text: strings.TrimRight(text, "\r\n")}); len(ls) > maxLines {
			break
		}
	}
	return ls, focus
}
