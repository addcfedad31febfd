package rows

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"agentd/aca"
	"agentd/rpc"
)

// Press returns the step that presses a key which decides nothing.
func Press(key string) aca.Step { return aca.Step{Key: key} }

// Decide returns the step that presses the deciding key.
func Decide(key string) aca.Step { return aca.Step{Key: key, Decides: true} }

// Fill pastes text into a dialog's empty field, and returns then once the field shows it: whole,
// by its tail, or as label, which may be nil. Other text in the field is a person's, and stays.
func Fill(field, text string, label *regexp.Regexp, then aca.Step) (aca.Step, error) {
	const shortestTail = 12
	shown, wanted := aca.Squeeze(field), aca.Squeeze(text)
	switch {
	case shown == wanted, len(shown) >= shortestTail && strings.HasSuffix(wanted, shown):
		return then, nil
	case shown == "":
		return aca.Step{Paste: text}, nil
	case label != nil && label.FindString(shown) == shown:
		return then, nil
	}
	return aca.Step{}, errors.New("the question's text field already holds other text; attach to finish or clear it")
}

// CheckScrolled refuses an answer that, now that a list has been scrolled, turns out not to fit it.
func CheckScrolled(reading aca.Reading, given aca.Answer) error {
	options, takesText := reading.Question.Options, false
	for _, want := range given.Options {
		switch {
		case want >= len(options) && reading.Dialog.More:
			return nil
		case want >= len(options):
			return fmt.Errorf("there is no option %d; this question has %d", want+1, len(options))
		case options[want].Takes == rpc.TakesText && given.Text == "":
			return fmt.Errorf("option %d needs a text; give it with --text", want+1)
		}
		takesText = takesText || options[want].Takes == rpc.TakesText
	}
	if given.Text != "" && !takesText {
		return errors.New("that option takes no text")
	}
	return nil
}

// NamesCommand reports whether text starts with a word such as /model, and not with a path.
func NamesCommand(text string) bool {
	word := strings.TrimSpace(text)
	if end := strings.IndexFunc(word, unicode.IsSpace); end >= 0 {
		word = word[:end]
	}
	return strings.HasPrefix(word, "/") && !strings.Contains(word[1:], "/")
}

// CommandMode returns the mode of a draft in a CLI that runs a leading /NAME.
func CommandMode(draft string, clipped bool) aca.Mode {
	if !clipped && NamesCommand(draft) {
		return aca.ModeCommand
	}
	return aca.ModePrompt
}

// SplitPaths cuts text that may be nothing but paths inside its first word, for a CLI that
// attaches the files when a whole paste names some.
func SplitPaths(text string) []string {
	bare := 0
	for word := range strings.FieldsSeq(text) {
		if !strings.ContainsAny(word, `./\`) {
			bare++
		}
	}
	if bare > 3 {
		return []string{text}
	}
	inWord := false
	for at, r := range text {
		isLetter := unicode.IsLetter(r) || unicode.IsDigit(r)
		if inWord && isLetter {
			return []string{text[:at], text[at:]}
		}
		inWord = isLetter
	}
	return []string{text}
}

// PastCompletion ends the pastes with spaces where Enter would otherwise complete an @name or
// take a backslash for a line break. The second space outlasts a backslash that escapes the first.
func PastCompletion(pastes ...string) []string {
	text := strings.Join(pastes, "")
	if word := text[strings.LastIndexAny(text, " \n")+1:]; strings.Contains(word, "@") || strings.HasSuffix(word, `\`) {
		pastes[len(pastes)-1] += "  "
	}
	return pastes
}
