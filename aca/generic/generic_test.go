package generic

import (
	"regexp"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/sketch"
)

// cases makes a table of sketches by their verdicts.
func cases(byVerdict map[string][]string) (all []sketch.Case) {
	for want, sketches := range byVerdict {
		for _, text := range sketches {
			all = append(all, sketch.Case{Name: text, Cols: 40, Sketch: text, Want: want})
		}
	}
	return all
}

var screens = cases(map[string][]string{
	"idle ready": {
		"> {cursor}", "Hello.\n>>> {cursor}", "> a\nDone.\nchat> {cursor}", "You: {cursor}", "> {cursor}{dim}Ask anything{/}",
		"╭──────╮\n│ ❯ {cursor}   │\n╰──────╯", "{rule}\n❯ {cursor}\n{rule}\n  help: ?", "Go on? [y/n] y\n> {cursor}",
		"Which token do you mean?\n> {cursor}", "I mended the SELECT.\n> {cursor}", "100% done\n> {cursor}",
	},
	`idle draft "half"`:               {"> half{cursor}", "> {cursor}half"},
	`idle draft ""`:                   {">   {cursor}"},
	`idle draft "say y/n"`:            {"> say y/n{cursor}"},
	`idle draft "my password:"`:       {"> my password:{cursor}"},
	`idle draft "one\ntwo"`:           {"{paste}> one\ntwo{cursor}"},
	`idle draft "` + long + `\nmore"`: {"> " + long + "more{cursor}"},
	"unknown unknown": {
		"", "{cursor}", "> ", "compiling{cursor}", "> a\n{cursor}", "> \nthinking{cursor}", "{cursor}> ",
		"$ {cursor}", "# {cursor}", "% {cursor}", "❯ {cursor}", "me@box:~$ {cursor}", "me@box ~> {cursor}", `PS C:\> {cursor}`, "bash> {cursor}",
		"me@box:~$ echo 'a\n> b\n> {cursor}", "% echo \"\ndquote> {cursor}", "~/shop on main\n> {cursor}", "/srv> {cursor}",
		"1) a\n2) b\nChoose one:\n> {cursor}", "select> {cursor}", "Press Enter to go on{cursor}", "Name: {cursor}",
	},
	`waiting other "Overwrite? [y/N]" "" [Yes] [!No]`:       {"Overwrite? [y/N] {cursor}", "Overwrite? [y/N] y{cursor}", "Overwrite? [y/N]\n> {cursor}"},
	`waiting other "Go on (yes/no/[id])?" "" [Yes] [!No]`:   {"Go on (yes/no/[id])? {cursor}"},
	`waiting other "Add? (Y)es/(N)o [Yes]:" "" [Yes] [!No]`: {"Add? (Y)es/(N)o [Yes]: {cursor}"},
	`waiting other "[sudo] password for me:" ""`:            {"[sudo] password for me: {cursor}"},
	`waiting other "me@box.example's password:" ""`:         {"me@box.example's password: {cursor}"},
	`waiting other "Enter passphrase for '~/.ssh/id':" ""`:  {"Enter passphrase for '~/.ssh/id': {cursor}"},
	`waiting other "Password:" ""`:                          {"Password: ***{cursor}", "Password:\n> {cursor}"},
	`waiting other "password>" ""`:                          {"password> {cursor}"},
})

const long = "a draft that is as wide as the screen!"

func TestScreens(t *testing.T) { sketch.Check(t, New(), screens) }

func FuzzScreen(f *testing.F) { sketch.Fuzz(f, New(), screens) }

func withInput(input string) *aca.CLI {
	return WithPatterns("bot", Patterns{
		Working: regexp.MustCompile(`busy`), Input: regexp.MustCompile(input), Question: regexp.MustCompile(`^Allow .*\?$`),
	})
}

var patternScreens = cases(map[string][]string{
	"idle ready":            {"bot % {cursor}", "busy\nDone.\nbot % {cursor}", "Allow it?\nDone.\nbot % {cursor}", "│bot %    │\nhelp", "bot % {inverse}A{/}{dim}sk{/}"},
	`idle draft "be busy"`:  {"bot % be busy{cursor}", "│bot % be busy │\nhelp"},
	`idle draft "\n  more"`: {"{rule}\nbot %\n  more\n{rule}\nhelp", "{rule}\nbot % {cursor}\n  more\n{rule}"},
	`idle draft "a"`:        {"bot % {inverse}a{/}"},
	"working turn":          {"bot % go\nbusy{cursor}", "busy\ntip\nbot % {cursor}\nhelp", "busy\n{rule}\nbot % {cursor}", "Allow it?\nbusy"},
	"unknown unknown":       {"> {cursor}", "bot % \nsilence\n{cursor}"},

	`waiting other "Allow it?" ""`:                 {"busy\nAllow it? {cursor}"},
	`waiting other "Allow it?" "" [Once] [>Never]`: {"Allow it?\n  1. Once\n❯ 2. Never\nbot %\nhelp"},
	`waiting other "Sure? (y/n)" "" [Yes] [!No]`:   {"Sure? (y/n) {cursor}"},
})

func TestPatterns(t *testing.T) {
	for _, input := range []string{`^bot %`, `^bot % `, `^bot % $`, `^bot %\s*$`, `^bot % (.*)$`, `^bot %.*`} {
		t.Run(input, func(t *testing.T) { sketch.Check(t, withInput(input), patternScreens) })
	}
}

func FuzzPatterns(f *testing.F) { sketch.Fuzz(f, withInput(`^bot %`), patternScreens) }

func TestWhyNamesPatternsAndRows(t *testing.T) {
	for text, want := range map[string]string{
		"busy\nDone.\nbot % {cursor}": "input matches row 3; working matches row 1, which is past output; question matches none of rows 1 to 3",
		"x\nbusy{cursor}":             "input does not match row 2, where the cursor is; working matches row 2; question matches none of rows 1 to 2",
	} {
		if got := withInput(`^bot %`).Read(sketch.Draw(40, text)).Why; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEnterWaitsForTheEchoOfAYes(t *testing.T) {
	for text, want := range map[string]aca.Step{
		"Sure? [y/N] ":    {Key: "y"},
		"Sure? [y/N] y":   {Key: aca.Enter, Decides: true},
		"Sure? [y/N] no":  {Key: strings.Repeat(aca.Backspace, 2)},
		"Sure? (yes/no) ": {Key: "yes"},
	} {
		snapshot := sketch.Draw(40, text+"{cursor}")
		if got, err := answer(read(snapshot), snapshot, aca.Answer{Options: []int{0}}); got != want || err != nil {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}
