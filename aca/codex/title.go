package codex

import (
	"slices"
	"strings"

	"agentd/internal/state"
	"agentd/internal/terminal/rows"
)

// titleSetting is Codex's usual title with its state and the thread's id after it.
const titleSetting = `tui.terminal_title=["activity","thread-name","project-name","run-state","thread-id"]`

// title is what the terminal's title tells. It stands in for OSC 7501, which older versions do not send.
type title struct {
	// thread is the start of the thread's id.
	thread   string
	signal   state.Signal
	starting bool
	// quiet is true for a title that has neither a spinner nor a word for the state.
	quiet bool
}

func readTitle(text string) (t title) {
	// Ids made in the same millisecond share their first 13 characters.
	const enough = 24
	var word string
	if id := strings.TrimSuffix(text[strings.LastIndexByte(text, ' ')+1:], "..."); len(id) >= enough && startsID(id) {
		items := strings.Split(text, titleSeparator)
		t.thread, word = id, items[max(0, len(items)-2)]
	}
	switch {
	case strings.Contains(text, titleBlocked):
		t.signal = state.SignalBlocked
	case word == titleStarting:
		t.starting = true
	case strings.ContainsFunc(text, rows.IsBraille), slices.Contains(titlesAtWork, word):
		t.signal = state.SignalWorking
	case word == titleReady:
		t.signal = state.SignalIdle
	default:
		t.quiet = text != ""
	}
	return t
}
