package codex

import (
	"slices"
	"strings"
	"unicode"

	"agentd/aca"
)

const (
	patchBegin = "*** Begin Patch"
	patchEnd   = "*** End Patch"
	patchEOF   = "*** End of File"
)

// patchEdits reads a patch in the format of Codex's apply_patch tool. It gives nothing
// unless it can give every change, so that a diff is never part of what is approved.
func patchEdits(patch string) []aca.Edit {
	lines := splitLines(strings.TrimSpace(patch))
	if len(lines) < 3 || lines[0] != patchBegin || lines[len(lines)-1] != patchEnd {
		return nil
	}
	var edits []aca.Edit
	for lines = lines[1 : len(lines)-1]; len(lines) > 0; {
		end := 1
		for end < len(lines) && (!strings.HasPrefix(lines[end], "*** ") || lines[end] == patchEOF) {
			end++
		}
		action, path, _ := strings.Cut(lines[0], ": ")
		body := lines[1:end]
		edit := aca.Edit{Path: strings.TrimSpace(path)}
		switch action {
		case "*** Add File":
			edit.Apply = func(string) (string, bool) { return added(body) }
		case "*** Delete File":
			edit.Apply = func(string) (string, bool) { return "", true }
		case "*** Update File":
			edit.Apply = func(before string) (string, bool) { return updated(before, body) }
		default: // Among them "Move to", which a change to one file cannot show.
			return nil
		}
		edits, lines = append(edits, edit), lines[end:]
	}
	return edits
}

func splitLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	return lines
}

func added(body []string) (string, bool) {
	var text strings.Builder
	for _, line := range body {
		content, ok := strings.CutPrefix(line, "+")
		if !ok {
			return "", false
		}
		text.WriteString(content + "\n")
	}
	return text.String(), true
}

// hunk replaces old with new, somewhere after the line anchor.
type hunk struct {
	anchor   string
	old, new []string
	atEnd    bool
}

func readHunks(body []string) (hunks []hunk, ok bool) {
	for i, line := range body {
		anchor, starts := strings.CutPrefix(line, "@@")
		if starts || i == 0 {
			hunks = append(hunks, hunk{})
		}
		h := &hunks[len(hunks)-1]
		switch {
		case starts:
			h.anchor = strings.TrimPrefix(anchor, " ")
		case line == patchEOF:
			h.atEnd = true
		case line == "" || line[0] == ' ':
			context := strings.TrimPrefix(line, " ")
			h.old, h.new = append(h.old, context), append(h.new, context)
		case line[0] == '-':
			h.old = append(h.old, line[1:])
		case line[0] == '+':
			h.new = append(h.new, line[1:])
		default:
			return nil, false
		}
	}
	return hunks, len(hunks) > 0
}

func updated(before string, body []string) (string, bool) {
	hunks, ok := readHunks(body)
	if !ok {
		return "", false
	}
	var done, appended []string
	rest := splitLines(before)
	for _, h := range hunks {
		if h.anchor != "" {
			at := seek(rest, []string{h.anchor}, false)
			if at < 0 {
				return "", false
			}
			done, rest = append(done, rest[:at+1]...), rest[at+1:]
		}
		if len(h.old) == 0 {
			appended = append(appended, h.new...)
			continue
		}
		at := seek(rest, h.old, h.atEnd)
		if at < 0 {
			return "", false
		}
		done, rest = append(append(done, rest[:at]...), h.new...), rest[at+len(h.old):]
	}
	lineEnd := "\n"
	if strings.Contains(before, "\r\n") {
		lineEnd = "\r\n"
	}
	return strings.Join(slices.Concat(done, rest, appended, []string{""}), lineEnd), true
}

// seek finds want in lines as Codex does: exactly if it can, or else whatever the outer spaces.
func seek(lines, want []string, atEnd bool) int {
	last := len(lines) - len(want)
	first := 0
	if atEnd {
		first = max(last, 0)
	}
	for _, form := range []func(string) string{
		func(line string) string { return line },
		func(line string) string { return strings.TrimRightFunc(line, unicode.IsSpace) },
		strings.TrimSpace,
	} {
		for at := first; at <= last; at++ {
			if slices.EqualFunc(lines[at:at+len(want)], want, func(a, b string) bool { return form(a) == form(b) }) {
				return at
			}
		}
	}
	return -1
}
