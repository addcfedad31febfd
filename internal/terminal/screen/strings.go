package screen

import (
	"encoding/base64"
	"strconv"
	"strings"
	"unicode"
)

const (
	terminator = "\x1b\\"
	// maxKept bounds a title, a link or a status message.
	maxKept = 2048
)

func appendOSC(out []byte, body string) []byte {
	return append(append(append(out, "\x1b]"...), body...), terminator...)
}

// controlString runs an OSC or a DCS. Other strings, such as pictures, are dropped.
func (t *Terminal) controlString(sequence []byte) (forward bool) {
	end := pick(sequence[len(sequence)-1] == bell, "\a", terminator)
	body := string(sequence[2 : len(sequence)-len(end)])
	switch sequence[1] {
	case ']':
		return t.osc(body, end)
	case 'P':
		t.answerDCS(body)
	}
	return false
}

func (t *Terminal) osc(body, end string) (forward bool) {
	command, text, _ := strings.Cut(body, ";")
	switch command {
	case "0", "2":
		t.title = clean(text)
	case "4":
		t.answerPalette(text, end)
		return false
	case "8":
		t.setLink(text)
	case "9":
		if progress, ok := strings.CutPrefix(text, "4;"); ok {
			state, _, _ := strings.Cut(progress, ";")
			t.progress, _ = strconv.Atoi(state)
			t.settings.progress = clean(progress)
		}
	case "10", "11", "12":
		if command == "12" && !strings.Contains(text, "?") {
			t.settings.cursorColor = clean(text)
			return true
		}
		t.answerColors(command, text, end)
		return false
	case "112":
		t.settings.cursorColor = ""
	case "22":
		if strings.HasPrefix(text, "?") {
			return false
		}
		t.settings.pointerShape = clean(text)
	case "52": // the clipboard, which a program may write and not read
		return !strings.HasSuffix(text, "?")
	case "99": // a notification
		return !strings.Contains(text, "p=?")
	case "1", "7", "133", "777": // the icon's name, the directory, prompt marks, a notification
	case "7501":
		t.programStatus(text)
		return false
	default:
		return false
	}
	return true
}

// clean makes a program's string fit to keep and to send on: short, valid and without controls.
func clean(text string) string {
	text = strings.ToValidUTF8(text[:min(len(text), maxKept)], "")
	return strings.Clone(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, text))
}

// setLink is OSC 8, whose text is parameters, a semicolon and the address.
func (t *Terminal) setLink(text string) {
	t.pen.link = 0
	if _, address, _ := strings.Cut(text, ";"); address != "" && len(text) <= maxKept {
		t.pen.link = uint16(t.links.add(clean(text), t.markLinks))
	}
}

func (t *Terminal) markLinks(used []bool) {
	t.eachGlyph(func(cell glyph) { used[styleOf(cell).link] = true })
}

// programStatus is OSC 7501: the question whether we read it, or a report.
func (t *Terminal) programStatus(text string) {
	if t.ignoreStatus {
		return
	}
	if text == "?" {
		t.reply("\x1b]7501;?" + terminator)
		return
	}
	next := Status{Starts: t.status.Starts, Blocks: t.status.Blocks}
	for pair := range strings.SplitSeq(text, ":") {
		switch key, value, _ := strings.Cut(pair, "="); key {
		case "id":
			return
		case "state":
			next.State = clean(value)
		case "kind":
			next.Kind = clean(value)
		case "msg":
			if message, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "=")); err == nil {
				next.Message = clean(strings.Join(strings.Fields(string(message)), " "))
			}
		}
	}
	switch next.State {
	case "working":
		if t.status.State != "working" && t.status.State != "blocked" {
			next.Starts++
		}
	case "blocked":
		next.Blocks++
	case "clear":
		next.State, next.Kind, next.Message = "", "", ""
	case "idle", "done", "error":
	default:
		return
	}
	t.status = next
}
