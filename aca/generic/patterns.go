package generic

import (
	"fmt"
	"regexp"
	"strings"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// Patterns are a profile's regular expressions, each for one row. Any may be nil.
type Patterns struct {
	Working, Input, Question *regexp.Regexp
}

// searchedRows is how many rows, counted up from the last with text, the patterns are tried on.
const searchedRows = 15

// WithPatterns returns the description of a program whose screens the patterns tell apart.
func WithPatterns(kind string, p Patterns) *aca.CLI {
	cli := New()
	cli.Kind, cli.Name, cli.Read = kind, kind, p.read
	return cli
}

func (p Patterns) read(s *screen.Snapshot) aca.Reading {
	if s.Cursor.Y >= len(s.Rows) {
		return aca.Reading{}
	}
	r, inputRow := p.readInput(s)
	why := []string{r.Why}
	last := rows.Last(s.Rows)
	// A program that only prints lines leaves old ones above its prompt, which is then the last row.
	oldest := max(0, last-searchedRows+1)
	history := oldest
	if inputRow >= 0 && inputRow == last {
		history = rows.Above(s.Rows, inputRow-1, hasWords)
	}
	find := func(name string, pattern *regexp.Regexp) (y int, live bool) {
		if pattern == nil {
			return -1, false
		}
		y = lowestMatch(s.Rows, oldest, last, pattern, inputRow)
		switch {
		case y < 0:
			why = append(why, fmt.Sprintf("%s matches none of rows %d to %d", name, oldest+1, max(0, last)+1))
		case y < history:
			why = append(why, fmt.Sprintf("%s matches row %d, which is past output", name, y+1))
		default:
			why = append(why, fmt.Sprintf("%s matches row %d", name, y+1))
		}
		return y, y >= 0 && y >= history
	}
	workingRow, working := find("working", p.Working)
	questionRow, asks := find("question", p.Question)

	if common, ok := readCommonQuestion(s); ok {
		r, why = common, append(why, common.Why)
	} else if asks && questionRow >= workingRow {
		r = readList(s.Rows[questionRow : last+1])
		if questionRow == last && s.Cursor.Visible && s.Cursor.Y == last {
			r.Dialog.Style = styleLine
		}
	} else {
		r.Turn = working
	}
	// Motion stands in for a missing pattern, and checks a match that was taken to be old.
	r.Mute = p.Working == nil || workingRow >= 0
	r.Signal, r.Why = rows.Signal(s.Status), strings.Join(why, "; ")
	return r
}

// lowestMatch returns the lowest row between top and bottom that matches, or -1. The
// input's row is left out, so that a message cannot look like a turn or a question.
func lowestMatch(all []screen.Row, top, bottom int, pattern *regexp.Regexp, inputRow int) int {
	for y := bottom; y >= top; y-- {
		row, _ := content(all[y])
		// A row has lost its trailing spaces, which a pattern may well expect.
		if y != inputRow && (pattern.MatchString(row.Text) || pattern.MatchString(row.Text+" ")) {
			return y
		}
	}
	return -1
}

// readInput returns the box and its first row, or -1.
func (p Patterns) readInput(s *screen.Snapshot) (r aca.Reading, y int) {
	if p.Input == nil {
		if r = readPrompt(s); r.Box == state.BoxAbsent {
			return r, -1
		}
		return r, s.Cursor.Y - strings.Count(r.Text, "\n")
	}
	markOf := func(y int) int {
		row, _ := content(s.Rows[y])
		return markLength(p.Input, row.Text)
	}
	y, mark := -1, 0
	if s.Cursor.Visible {
		y, mark = promptAtCursor(s, markOf)
		r.Why = fmt.Sprintf("input does not match row %d, where the cursor is", s.Cursor.Y+1)
	} else {
		last := rows.Last(s.Rows)
		for at := last; at >= max(0, last-searchedRows+1) && y < 0; at-- {
			if mark = markOf(at); mark > 0 {
				y = at
			}
		}
		r.Why = fmt.Sprintf("input matches none of the last %d rows", searchedRows)
	}
	if y >= 0 {
		r = readBox(s, y, mark)
		r.Why = fmt.Sprintf("input matches row %d", y+1)
	}
	return r, y
}

// markLength returns how much of a row is prompt: the fewest whole words that match. So
// the rest is a draft, whether the pattern ends in $, in .* or in neither.
func markLength(pattern *regexp.Regexp, text string) int {
	text += " "
	for end := range len(text) {
		if text[end] == ' ' && end > 0 && text[end-1] != ' ' && (pattern.MatchString(text[:end]) || pattern.MatchString(text[:end+1])) {
			if match := pattern.FindStringIndex(text[:end]); match != nil && match[1] > 0 {
				return match[1]
			}
			return end
		}
	}
	return 0
}

// readList reads a question's row and, if one of them is selected, the numbered options below it.
func readList(dialog []screen.Row) (r aca.Reading) {
	heading, _ := content(dialog[0])
	options := []rpc.Option{}
	for _, row := range dialog[1:] {
		row, _ = content(row)
		if option, ok := rows.ParseNumbered(row.Text, ">❯›→▶●"); ok {
			options = append(options, rpc.Option{Label: option.Label, Takes: rpc.TakesChoice, Selected: option.Selected})
		}
	}
	if rows.Selected(options) < 0 {
		options = options[:0]
	}
	r.Question = &rpc.Question{Kind: rpc.QuestionOther, Text: rows.Join(heading.Text), Options: options}
	r.Dialog.Style = styleList
	return r
}
