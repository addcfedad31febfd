package claude

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

const offerWithin = 300 * time.Millisecond

// read is the screen parser. It rests on one fact of Claude Code's layout: replies, drafts and
// status lines are indented, so only its own marks and rules start in the first column.
func read(snapshot *screen.Snapshot) aca.Reading {
	var reading aca.Reading
	reading.Signal, reading.Model = signal(snapshot), bannerModel(snapshot.Rows)
	drawn, cursor := withoutSurvey(snapshot.Rows[:rows.Last(snapshot.Rows)+1], snapshot.Cursor)
	if !snapshot.Modes.BracketedPaste {
		reading.Why = "bracketed paste is off, so Claude Code is not reading the keyboard"
		return reading
	}
	if box, ok := findBox(drawn, cursor); ok {
		box.clipped = box.clipped || box.mayScroll(snapshot)
		if reading.Signal == state.SignalBlocked && snapshot.Status.Kind == blockedByLogin {
			// A refused key ends the turn, and the box takes the next prompt.
			reading.Signal = state.SignalError
		}
		readBox(&reading, box, drawn[:box.top])
	} else {
		readOverlay(&reading, drawn, snapshot.Status)
	}
	return reading
}

func signal(snapshot *screen.Snapshot) state.Signal {
	if snapshot.Status.State != "" {
		return rows.Signal(snapshot.Status)
	}
	switch glyph, _ := utf8.DecodeRuneInString(snapshot.Title); {
	case strings.ContainsRune(workingTitles, glyph), rows.IsBraille(glyph):
		return state.SignalWorking
	case glyph == idleTitle:
		return state.SignalIdle
	}
	return state.SignalNone
}

func readBox(reading *aca.Reading, box box, above []screen.Row) {
	foot, last := readFooter(box.footer), readHistory(above)
	placeholder := box.showsPlaceholder(foot)
	reading.Box, reading.Why = state.BoxEmpty, "the input box is drawn"
	if !placeholder && !box.blank() {
		reading.Box, reading.Text, reading.Clipped = state.BoxDraft, box.text(), box.clipped
		reading.Mode = box.mode(reading.Text)
	}
	reading.Inserting = foot.inserting
	if foot.hasKeys || !foot.hasMode && box.cursor < 0 && reading.Box == state.BoxEmpty {
		reading.Menu, reading.Why = true, "the keys go to the footer or to a subagent, not to the input box"
	}
	if reading.Box == state.BoxEmpty && foot.bare {
		// The first frames have a box, with only the mode below it, and an offer may still replace it.
		reading.Settle = offerWithin
	}

	hintHidden := reading.Box == state.BoxDraft || !foot.hasMode || foot.cut || foot.inserting
	queued := placeholder && strings.HasPrefix(box.rows[0].Text, queuedPlaceholder)
	reading.Background = foot.background || last.background
	reading.Turn = foot.interruptible || foot.namesEscape && reading.Box == state.BoxEmpty && !reading.Menu || last.spinning || queued
	if reading.Background && reading.Signal == state.SignalWorking && (hintHidden || !foot.hints) && !last.settled {
		// Background work would explain the signal away, but nothing shows that the turn has ended.
		reading.Turn = true
	}
	if reading.Box == state.BoxDraft && reading.Signal == state.SignalNone && last.replying {
		// Text streams without a spinner, and in steps too far apart for motion to tell. Only a
		// draft may rest on this, since a setting can remove the row that closes a turn.
		reading.Turn, reading.Presumed = true, !reading.Turn
	}
	reading.Mute = hintHidden && !last.settled && reading.Signal == state.SignalNone
	if last.compacting {
		reading.Doing = rpc.DoingCompacting
	} else if last.retrying {
		reading.Doing = rpc.DoingRetrying
	}
	reading.GoesOn = !reading.Turn && goesOn(box.footer)
	if !reading.Turn {
		reading.Ended = last.ended
	}
	if last.awaitsPermission {
		markBlocked(reading)
	}
	readHeldDialog(reading, above)
}

// markBlocked corrects the title, which looks idle while a tool call waits for an answer.
func markBlocked(reading *aca.Reading) {
	if reading.Signal == state.SignalIdle || reading.Signal == state.SignalNone {
		reading.Signal = state.SignalBlocked
	}
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// atEdge reports whether the row starts in the first column.
func atEdge(row screen.Row) bool { return row.Text != "" && row.Text[0] != ' ' }

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
