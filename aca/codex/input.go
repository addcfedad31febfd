package codex

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

const (
	// maxPrompt is the most characters that Codex takes in one prompt.
	maxPrompt = 1 << 20
	// longPaste is the most characters that the box shows as they are.
	longPaste = 1000
	shiftLeft = "\x1b[1;2D"
	deleteKey = "\x1b[3~"
)

// SendsInTurn stays false: a paste keeps a dialog back for one second only, and after
// that a dialog covers the text and takes Enter as a yes.
func input() aca.Input {
	return aca.Input{
		Compose:         compose,
		PasteLabel:      regexp.MustCompile(pasteLabelShape),
		Clear:           clearWith(aca.Backspace, deleteKey),
		Rebind:          rebind,
		RebindsLive:     true,
		Interrupt:       []string{aca.Escape},
		NotesInterrupts: true,
		Answer:          answer,
		// Just after drawing a dialog, Codex may throw away what has been typed.
		DialogDelay: 150 * time.Millisecond,
	}
}

// compose pads text with spaces, which Codex trims. The first, which must be a paste of
// its own, keeps ! and / from running; the last closes the popup of a final @file or $skill.
func compose(text string, command bool) ([]string, error) {
	if command {
		text = strings.TrimSpace(text)
	}
	length := utf8.RuneCountInString(text)
	switch {
	case length+2 > maxPrompt:
		return nil, fmt.Errorf("a prompt for Codex can have at most %d characters", maxPrompt-2)
	case command && length >= longPaste:
		// Inside a long paste, a command is not seen as one.
		cut := strings.IndexAny(text, " \t\n") + 1
		if cut == 0 || cut >= longPaste {
			_, cut = utf8.DecodeRuneInString(text)
		}
		return []string{text[:cut], text[cut:] + " "}, nil
	case command:
		return []string{text + " "}, nil
	}
	if rest, ok := strings.CutPrefix(strings.TrimSpace(text), string(shellMark)); ok && length >= longPaste {
		// Only with the sign outside the paste's label does the footer say whether Codex would run it.
		return []string{" ", string(shellMark), rest + " "}, nil
	}
	if cut := imageExtensionAt(text); cut > 0 && length < longPaste {
		// A paste that is an image's path becomes an attachment. Its halves do not.
		return []string{" ", text[:cut], text[cut:] + " "}, nil
	}
	return []string{" ", text + " "}, nil
}

// imageExtensionAt returns where the extension starts in what may be an image's path, or 0.
func imageExtensionAt(text string) int {
	at := strings.LastIndexByte(text, '.') + 1
	extension := strings.ToLower(strings.TrimRight(text[at:], "\"' \t\n"))
	if slices.Contains([]string{"png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "ico", "avif"}, extension) {
		return at
	}
	return 0
}

// clearWith deletes in both directions, because Ctrl+C quits on an empty box and a refused text
// comes back with the cursor at its start. The screen does not show spaces at the end, nor how
// much has scrolled away.
func clearWith(backward, forward string) func(aca.Reading) string {
	return func(r aca.Reading) string {
		unseen := 8
		if r.Clipped {
			unseen = longPaste
		}
		count := utf8.RuneCountInString(r.Text) + unseen
		erase := strings.Repeat(backward, count) + strings.Repeat(forward, count)
		if r.Normal {
			return "i" + erase + aca.Escape
		}
		return erase
	}
}

func answer(r aca.Reading, _ *screen.Snapshot, a aca.Answer) (aca.Step, error) {
	options, want := r.Question.Options, a.Options[0]
	inField := r.Dialog.Focus != ""
	switch {
	case r.Dialog.Focus == focusBox:
		return aca.Step{Key: shiftLeft, Decides: r.Question.Kind == rpc.QuestionOther}, nil
	case want >= len(options) && !r.Dialog.More:
		return aca.Step{}, fmt.Errorf("there is no option %d; this question has %d", want+1, len(options))
	case r.Dialog.Field != "" && !showsText(r.Dialog.Field, a.Text):
		return aca.Step{}, errors.New("other text has been typed into the dialog; attach to finish or clear it")
	}
	// A digit is safer than Enter: should the dialog have gone, it cannot submit a draft.
	if a.Text == "" && !inField && want < 9 && r.Dialog.Style != styleEnter {
		return aca.Step{Key: strconv.Itoa(want + 1), Decides: true}, nil
	}
	if step, moves := rows.Towards(options, want); moves {
		return step, nil
	}
	switch {
	case a.Text == "" || r.Dialog.Field != "":
		return aca.Step{Key: aca.Enter, Decides: true}, nil
	case r.Dialog.Focus == focusUnseen:
		return aca.Step{Paste: a.Text, Key: aca.Enter, Decides: true}, nil
	case inField:
		return aca.Step{Paste: a.Text}, nil
	case r.Dialog.Style == styleNotes:
		return aca.Step{Key: aca.Tab}, nil
	}
	return aca.Step{}, fmt.Errorf("option %d takes no text", want+1)
}

// showsText reports whether a field holds text: whole, as a paste's label, or by its last rows.
func showsText(field, text string) bool {
	shown, whole := aca.Squeeze(field), aca.Squeeze(text)
	scrolls := strings.ContainsRune(field, moreAbove) || strings.Contains(field, "\n")
	return shown == whole || shown == fmt.Sprintf(pasteLabel, utf8.RuneCountInString(text)) ||
		scrolls && strings.HasSuffix(whole, strings.ReplaceAll(shown, string(moreAbove), ""))
}
