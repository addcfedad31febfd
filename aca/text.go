package aca

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	lineEnds      = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	controlString = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(\x07|\x1b\\)`)
)

// Clean makes text safe to paste: line ends become LF, and escape sequences and
// control characters other than tab go, so that nothing can end the paste early.
func Clean(text string) string {
	text = lineEnds.Replace(strings.ToValidUTF8(strings.TrimPrefix(text, "\ufeff"), "\ufffd"))
	if strings.Contains(text, Escape) {
		text = controlString.ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// Squeeze reduces text to what survives a CLI and its screen: composed characters,
// with no white space and nothing invisible. Texts are compared in this form.
func Squeeze(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r > ' ' && r < 0x7f {
			return r
		}
		if unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, text))
}
