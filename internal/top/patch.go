package top

import (
	"fmt"
	"strconv"
	"strings"

	"agentd/internal/client/display"
	"agentd/rpc"
)

// code is a line of a patch's hunk.
type code struct {
	file *rpc.FileChange
	// sign is +, - or a space. A removed line has its number in the old file, and others in the new.
	sign   byte
	number int
	text   string
}

func (c *code) old() bool { return c.sign == '-' }

// listed stands for a file in the list above a patch.
type listed struct{ file *rpc.FileChange }

// counts writes lines added and removed as "+42 -7".
func counts(added, removed int, binary bool) string {
	if binary {
		return "(binary)"
	}
	return fmt.Sprintf("+%d -%d", added, removed)
}

// sections returns the hunks of a patch by the path of their file.
func sections(patch string) map[string]string {
	found := map[string]string{}
	for section := range strings.SplitSeq("\n"+patch, "\ndiff --git ") {
		header, hunks, ok := strings.Cut(section, "\n@@ ")
		if !ok {
			continue
		}
		var path string
		for row := range strings.SplitSeq(header, "\n") {
			if (strings.HasPrefix(row, "--- ") || strings.HasPrefix(row, "+++ ")) && row[4:] != "/dev/null" {
				path = strings.TrimSuffix(row[4:], "\t")
			}
		}
		_, path, _ = strings.Cut(unquote(path), "/")
		// A file that became a link has two sections.
		found[path] += "@@ " + strings.TrimSuffix(hunks, "\n") + "\n"
	}
	return found
}

// unquote reads a path that git has written as a C string.
func unquote(path string) string {
	if plain, err := strconv.Unquote(path); err == nil {
		return plain
	}
	return path
}

func describeFile(file *rpc.FileChange) string {
	text := file.Path
	switch {
	case file.OldPath != "" && file.OldPath != file.Path:
		text = file.OldPath + " → " + file.Path
	case file.Status != rpc.FileModified:
		text += " (" + string(file.Status) + ")"
	}
	if file.Skipped {
		return display.Line(text + " is too large for a checkpoint")
	}
	if file.OldMode != "" && file.NewMode != "" && file.OldMode != file.NewMode {
		text += " (mode " + file.OldMode + " → " + file.NewMode + ")"
	}
	return display.Line(text + " " + counts(file.Added, file.Removed, file.Binary))
}

// diffLines lists a diff's files, and then gives each with its hunks.
func diffLines(style display.Style, diff *rpc.Diff) (ls lines) {
	for _, note := range diff.Notes {
		ls.say(display.Yellow, note)
	}
	if len(diff.Files) == 0 {
		ls.say(display.Faint, "No file has changed.")
	}
	for i := range diff.Files {
		if file := &diff.Files[i]; len(diff.Files) > 1 {
			ls.add(line{text: describeFile(file), about: listed{file}})
		}
	}
	var patch []byte
	if diff.Patch != nil {
		patch, _ = diff.Patch.Bytes()
	}
	hunks := sections(string(patch))
	for i := range diff.Files {
		file := &diff.Files[i]
		ls.gap()
		ls.add(line{text: describeFile(file), color: display.Bold, about: file})
		ls.addHunks(style, file, hunks[file.Path])
	}
	return ls
}

func (ls *lines) addHunks(style display.Style, file *rpc.FileChange, hunks string) {
	var oldNumber, newNumber int
	for row := range strings.Lines(hunks) {
		c, color := &code{file: file, sign: row[0], number: newNumber, text: strings.TrimSuffix(row[1:], "\n")}, display.Plain
		switch c.sign {
		case '+':
			color = display.Green
			newNumber++
		case '-':
			color, c.number = display.Red, oldNumber
			oldNumber++
		case ' ':
			oldNumber, newNumber = oldNumber+1, newNumber+1
		case '@':
			_, added, _ := strings.Cut(row, " +")
			_, _ = fmt.Sscanf(row, "@@ -%d", &oldNumber)
			_, _ = fmt.Sscanf(added, "%d", &newNumber)
			ls.say(display.Cyan, row)
			continue
		default:
			ls.say(display.Faint, row)
			continue
		}
		ls.add(line{gutter: lineNumber(style, c.number) + style.Paint(color, string(c.sign)), text: c.text, color: color, about: c})
	}
}

func lineNumber(style display.Style, number int) string {
	digits := strconv.Itoa(number)
	return style.Paint(display.Faint, "    "[min(len(digits), 4):]+digits) + " "
}
