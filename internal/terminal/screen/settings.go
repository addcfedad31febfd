package screen

import (
	"cmp"
	"slices"
)

// DEC private modes.
const (
	modeAppCursorKeys  = 1
	modeOrigin         = 6
	modeAutowrap       = 7
	modeCursorVisible  = 25
	modeFocusReports   = 1004
	modeSaveCursor     = 1048
	modeAlternate      = 1049
	modeBracketedPaste = 2004
	modeFrame          = 2026
	modeThemeReports   = 2031

	modeInsert = 4 // not private
)

// switches are the private modes that are only on or off. A mode that is neither here nor
// named in setPrivateMode reaches no attached terminal, so none is left on after a detach.
var switches = [...]int{
	modeAutowrap, modeCursorVisible, modeAppCursorKeys, modeBracketedPaste, modeFocusReports, modeThemeReports,
	5,    // reverse video
	12,   // a blinking cursor
	1006, // mouse reports in SGR form
	1007, // the wheel as arrow keys
	2027, // grapheme clusters
}

// Settings is the state that outlasts what is drawn: modes, keyboard protocols and the
// cursor's look. The zero value is a terminal that no program has changed.
type Settings struct {
	// flipped marks the switches that are not as they start.
	flipped                      uint16
	alternate, appKeypad, insert bool
	mouse                        mouseModes
	kitty                        [2]kittyStack
	modifyOtherKeys              int
	cursorShape                  int
	cursorColor                  string
	pointerShape                 string
	// progress is the text of the last OSC 9;4.
	progress string
	// ownTabs says that the tab stops may not be the usual ones.
	ownTabs bool
}

// Settings returns the settings of a terminal that was sent all that this one has forwarded or painted.
func (t *Terminal) Settings() Settings {
	settings := t.settings
	if t.hideKittyKeys {
		settings.kitty = [2]kittyStack{}
	}
	return settings
}

// ReportsFocus says whether the program wants to hear when the terminal gains and loses focus.
func (t *Terminal) ReportsFocus() bool { return t.settings.has(modeFocusReports) }

// screen is the index of the screen in use, for what each of the two has by itself.
func (s *Settings) screen() int {
	if s.alternate {
		return 1
	}
	return 0
}

func startsOn(mode int) bool { return mode == modeAutowrap || mode == modeCursorVisible }

func switchBit(mode int) uint16 {
	if i := slices.Index(switches[:], mode); i >= 0 {
		return 1 << i
	}
	return 0
}

func (s *Settings) has(mode int) bool { return (s.flipped&switchBit(mode) != 0) != startsOn(mode) }

func (s *Settings) set(mode int, on bool) {
	if s.has(mode) != on {
		s.flipped ^= switchBit(mode)
	}
}

func (t *Terminal) setModes(modes []int, final byte) {
	if slices.Contains(modes, modeInsert) {
		t.settings.insert = final == 'h'
		t.effects.Forward = appendCSI(t.effects.Forward, "", final, modeInsert)
	}
}

func (t *Terminal) setPrivateModes(modes []int, final byte) {
	for _, mode := range modes {
		if _, known := t.privateMode(mode); known {
			t.setPrivateMode(mode, final == 'h')
			t.effects.Forward = appendCSI(t.effects.Forward, "?", final, mode)
		}
	}
}

func (t *Terminal) privateMode(mode int) (on, known bool) {
	switch mode {
	case modeOrigin:
		return t.grid.origin(), true
	case 47, 1047, modeAlternate:
		return t.settings.alternate, true
	case modeSaveCursor:
		return false, true
	case 9, 1000, 1002, 1003:
		return slices.Contains(t.settings.mouse[:], mode), true
	case modeFrame:
		return t.inFrame, true
	}
	return t.settings.has(mode), switchBit(mode) != 0
}

func (t *Terminal) setPrivateMode(mode int, on bool) {
	switch mode {
	case modeOrigin:
		t.grid.setOrigin(on)
		t.grid.moveToAddress(0, 0)
	case 47, 1047, modeAlternate:
		t.switchScreen(on, mode == modeAlternate)
	case modeSaveCursor:
		if on {
			t.saveCursor()
		} else {
			t.restoreCursor()
		}
	case 9, 1000, 1002, 1003:
		t.settings.mouse.set(mode, on)
	case modeFrame:
		t.effects.FrameEnded = !on && (t.inFrame || t.effects.FrameEnded)
		t.inFrame = on
	default:
		t.settings.set(mode, on)
	}
}

func (t *Terminal) switchScreen(alternate, withCursor bool) {
	if alternate == t.settings.alternate {
		return
	}
	t.drawing()
	if alternate && withCursor {
		t.saveCursor()
	}
	t.grid.showAlternate(alternate)
	t.settings.alternate = alternate
	if !alternate && withCursor {
		t.restoreCursor()
	}
}

func appendMode(out []byte, prefix string, mode int, on bool) []byte {
	if on {
		return appendCSI(out, prefix, 'h', mode)
	}
	return appendCSI(out, prefix, 'l', mode)
}

// appendChange appends what takes a terminal from s to other settings, but for the choice
// of screen and the kitty flags, which depend on it. It touches nothing that stays the
// same: turning focus reports on again would make the terminal send one.
func (s Settings) appendChange(out []byte, to Settings) []byte {
	for _, mode := range switches {
		if s.has(mode) != to.has(mode) {
			out = appendMode(out, "?", mode, to.has(mode))
		}
	}
	out = s.mouse.appendChange(out, to.mouse)
	if s.insert != to.insert {
		out = appendMode(out, "", modeInsert, to.insert)
	}
	if s.appKeypad != to.appKeypad {
		out = append(out, pick(to.appKeypad, "\x1b=", "\x1b>")...)
	}
	if s.modifyOtherKeys != to.modifyOtherKeys {
		out = appendCSI(out, ">", 'm', 4, to.modifyOtherKeys)
	}
	if s.cursorShape != to.cursorShape {
		out = append(appendCSI(out, "", ' ', to.cursorShape), 'q')
	}
	if s.cursorColor != to.cursorColor {
		out = appendOSC(out, pick(to.cursorColor == "", "112", "12;"+to.cursorColor))
	}
	if s.pointerShape != to.pointerShape {
		out = appendOSC(out, "22;"+to.pointerShape)
	}
	if s.progress != to.progress {
		out = appendOSC(out, "9;4;"+cmp.Or(to.progress, "0"))
	}
	return out
}

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
