package screen

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	// primaryAttributes names a VT220 with colour.
	primaryAttributes = "\x1b[?62;22c"
	// The cells have no real size, so pixel reports use a common one.
	cellWidth, cellHeight = 8, 16
)

func (t *Terminal) reply(text string) { t.effects.Replies = append(t.effects.Replies, text...) }

func (t *Terminal) replyf(format string, args ...any) {
	t.effects.Replies = fmt.Appendf(t.effects.Replies, format, args...)
}

// answer replies to a control sequence, if it is a query.
func (t *Terminal) answer(name string, p *params) {
	g, n := &t.grid, p.at(0)
	switch {
	case name == "c" && n == 0:
		t.reply(primaryAttributes)
	case name == ">c" && n == 0:
		t.reply("\x1b[>1;10;0c")
	case name == "=c" && n == 0:
		t.reply("\x1bP!|00000000" + terminator)
	case name == ">q" && n == 0:
		t.reply("\x1bP>|agentd" + terminator)
	case name == "n" && n == 5:
		t.reply("\x1b[0n")
	case name == "n" && n == 6:
		t.replyf("\x1b[%d;%dR", g.reportedRow(), g.cursor.X+1)
	case name == "?n" && n == 6:
		t.replyf("\x1b[?%d;%dR", g.reportedRow(), g.cursor.X+1)
	case name == "?n" && n == 996:
		t.reply(t.theme.report())
	case name == "$p":
		t.replyf("\x1b[%d;%d$y", n, modeAnswer(t.settings.insert, n == modeInsert))
	case name == "?$p":
		t.replyf("\x1b[?%d;%d$y", n, modeAnswer(t.privateMode(n)))
	case name == "?u":
		stack := &t.settings.kitty[t.settings.screen()]
		t.replyf("\x1b[?%du", stack.flags[stack.depth])
	case name == "?m" && n == 4:
		t.replyf("\x1b[>4;%dm", t.settings.modifyOtherKeys)
	case name == "t" && n == 14:
		t.replyf("\x1b[4;%d;%dt", g.rows*cellHeight, g.cols*cellWidth)
	case name == "t" && n == 16:
		t.replyf("\x1b[6;%d;%dt", cellHeight, cellWidth)
	case name == "t" && (n == 18 || n == 19):
		t.replyf("\x1b[%d;%d;%dt", n-10, g.rows, g.cols)
	}
}

// modeAnswer is DECRPM's number for a mode's state.
func modeAnswer(on, known bool) int {
	switch {
	case !known:
		return 0
	case on:
		return 1
	}
	return 2
}

// answerDCS declines XTGETTCAP and DECRQSS, without repeating the program's own bytes to it.
func (t *Terminal) answerDCS(body string) {
	if strings.HasPrefix(body, "+q") || strings.HasPrefix(body, "$q") {
		t.reply("\x1bP0" + body[:1] + "r" + terminator)
	}
}

// answerColors answers OSC 10, 11 and 12. Each further "?" asks for the next of them.
func (t *Terminal) answerColors(command, text, end string) {
	n, _ := strconv.Atoi(command)
	for ask := range strings.SplitSeq(text, ";") {
		if ask == "?" && n <= 12 {
			color := t.theme.foreground()
			if n == 11 {
				color = t.theme.background()
			}
			t.replyf("\x1b]%d;%s%s", n, color.spec(), end)
		}
		n++
	}
}

// answerPalette answers OSC 4, whose text is pairs of an entry and a "?".
func (t *Terminal) answerPalette(text, end string) {
	for fields := strings.SplitN(text, ";", 2*256+1); len(fields) >= 2; fields = fields[2:] {
		if n, err := strconv.ParseUint(fields[0], 10, 8); err == nil && fields[1] == "?" {
			t.replyf("\x1b]4;%d;%s%s", n, t.theme.entry(uint8(n)).spec(), end)
		}
	}
}
