package top

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client/display"
	"agentd/rpc"
)

// commentID marks the first line of a comment.
type commentID int

func (ls *lines) addComment(c rpc.Comment) {
	label := c.Place()
	if c.Outdated {
		label += " (outdated)"
	}
	ls.add(line{gutter: "   ┃ ", text: label, color: display.Faint, about: commentID(c.ID)})
	for text := range strings.Lines(c.Text) {
		ls.add(line{gutter: "   ┃ ", text: text, color: display.Yellow})
	}
}

// withComments puts each comment below its last line. Those whose code the diff does not show come at the end.
func withComments(bare lines, comments []rpc.Comment) lines {
	type spot struct {
		path   string
		number int
		old    bool
	}
	left := map[spot][]rpc.Comment{}
	for _, c := range comments {
		at := spot{c.Path, c.EndLine, c.Old}
		left[at] = append(left[at], c)
	}
	ls, shown := make(lines, 0, len(bare)+3*len(comments)), map[int]bool{}
	for _, l := range bare {
		ls = append(ls, l)
		if c, ok := l.about.(*code); ok {
			for _, comment := range left[spot{c.file.Path, c.number, c.old()}] {
				// A comment's numbers follow the file as it is now, which this diff may not be.
				if strings.HasSuffix(strings.TrimSpace(comment.Code), strings.TrimSpace(c.text)) {
					shown[comment.ID] = true
					ls.addComment(comment)
				}
			}
		}
	}
	if len(shown) < len(comments) {
		ls.gap()
		ls.say(display.Bold, "Comments on other lines")
	}
	for _, comment := range comments {
		if !shown[comment.ID] {
			ls.addComment(comment)
		}
	}
	return ls
}

func (d *differ) currentComment() (rpc.Comment, bool) {
	id, _ := d.current().(commentID)
	if i := slices.IndexFunc(d.comments, func(c rpc.Comment) bool { return c.ID == int(id) }); i >= 0 {
		return d.comments[i], true
	}
	return rpc.Comment{}, false
}

func (d *differ) startRange(m *model) tea.Cmd {
	if d.from, _ = d.current().(*code); d.from != nil {
		m.notice.Text = fmt.Sprintf("From line %d: move to the last line, and press c.", d.from.number)
	}
	return nil
}

// selection returns a comment with no text yet, on the cursor's line or on the range that ends there.
func (d *differ) selection() (params rpc.CommentParams, err error) {
	to, ok := d.current().(*code)
	if !ok {
		return params, errors.New("a comment needs the cursor on a line of code")
	}
	from := d.from
	if d.from = nil; from == nil {
		from = to
	}
	params = rpc.CommentParams{Agent: d.agent.ID, Path: to.file.Path, Line: min(from.number, to.number), EndLine: max(from.number, to.number), Old: to.old()}
	var texts []string
	for _, l := range d.bare {
		if c, ok := l.about.(*code); ok && c.file == to.file && c.old() == to.old() && params.Line <= c.number && c.number <= params.EndLine {
			texts = append(texts, strings.TrimSuffix(c.text, "\r"))
		}
	}
	if from.file != to.file || from.old() != to.old() || len(texts) != params.EndLine-params.Line+1 {
		return params, errors.New("a range must lie in one hunk, and be of removed lines or of others")
	}
	params.Code = new(strings.Join(texts, "\n"))
	return params, nil
}

func (d *differ) comment(m *model) tea.Cmd {
	if !m.admit() {
		return nil
	}
	p := &prompt{verb: "save"}
	saved := func(_ rpc.Comment, err error) tea.Cmd { return p.end(m, err, "") }
	if old, ok := d.currentComment(); ok {
		p.text.label = old.Place()
		p.text.insert(old.Text)
		p.submit = func(text string) tea.Cmd {
			return ask(m.ctx, m, rpc.MethodReviewEdit, rpc.CommentEditParams{Agent: d.agent.ID, Comment: old.ID, Text: text}, saved)
		}
		return m.open(p)
	}
	params, err := d.selection()
	if err != nil {
		m.report(err, "")
		return nil
	}
	p.text.label = rpc.Comment{Path: params.Path, Line: params.Line, EndLine: params.EndLine}.Place()
	p.submit = func(text string) tea.Cmd {
		params.Text = text
		return ask(m.ctx, m, rpc.MethodReviewComment, params, saved)
	}
	return m.open(p)
}

func (d *differ) proposeDeletion(m *model) tea.Cmd {
	comment, ok := d.currentComment()
	if !ok {
		m.report(errors.New("the cursor is on no comment"), "")
		return nil
	}
	var ls lines
	ls.addComment(comment)
	return m.confirm("Delete this comment?", "delete", ls, func() tea.Cmd {
		return m.request(rpc.MethodReviewDelete, rpc.CommentDeleteParams{Agent: d.agent.ID, Comment: comment.ID}, "The comment is deleted.")
	})
}

func (d *differ) proposeSending(m *model) tea.Cmd {
	if d.diff == nil || len(d.comments) == 0 {
		m.report(errors.New("there is no comment to send; c makes one"), "")
		return nil
	}
	var ls lines
	ls.say(display.Plain, "These go as one message, and "+d.reviewed())
	for _, comment := range d.comments {
		ls.gap()
		ls.addComment(comment)
	}
	title := "Send " + display.Count(len(d.comments), "comment") + " to " + d.agent.Name + "?"
	return d.conclude(m, title, "send", ls, rpc.MethodReviewSend, rpc.ReviewSendParams{Agent: d.agent.ID, Through: d.diff.Through}, "review sent")
}

func (d *differ) proposeAccepting(m *model) tea.Cmd {
	if d.diff == nil {
		return nil
	}
	var ls lines
	ls.say(display.Plain, "No file changes, and "+d.reviewed())
	return d.conclude(m, "Accept "+d.agent.Name+"'s changes?", "accept", ls, rpc.MethodReviewAccept, rpc.ReviewAcceptParams{Agent: d.agent.ID, Through: d.diff.Through}, "accepted")
}

func (d *differ) reviewed() string {
	if d.diff.Through == 0 {
		return "the turns that have ended count as reviewed."
	}
	return fmt.Sprintf("all up to turn %d counts as reviewed.", d.diff.Through)
}

// conclude proposes a request that ends the review, and with it this screen.
func (d *differ) conclude(m *model, title, verb string, description lines, method string, params any, done string) tea.Cmd {
	return m.confirm(title, verb, description, func() tea.Cmd {
		m.close(d)
		return m.request(method, params, d.agent.Name+": "+done)
	})
}
