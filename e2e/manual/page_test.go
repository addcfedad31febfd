package manual_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// step is one thing that a page tells its reader to do: run a command, or add to a file.
type step struct {
	// text is the command, or what goes into file.
	text, file string
	// code is the exit code, which a comment such as "# exits 5" gives.
	code int
	// shown is the output that the page shows for the command.
	shown string
}

var (
	fence    = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	exitCode = regexp.MustCompile(`# exits (\d+)`)
)

// readPage returns the steps of a page. A block of sh has commands, a block of text has the output
// of the command before it, and a block of toml belongs in the file that its first line names.
func readPage(t *testing.T, path string) (steps []step) {
	t.Helper()
	page, err := os.ReadFile(filepath.Join("..", "..", path))
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range fence.FindAllStringSubmatch(string(page), -1) {
		switch language, body := block[1], block[2]; language {
		case "sh":
			steps = append(steps, commandsIn(t, body)...)
		case "text":
			steps[len(steps)-1].shown = body
		case "toml":
			first, _, _ := strings.Cut(body, "\n")
			steps = append(steps, step{text: body, file: strings.TrimPrefix(first, "# ")})
		default:
			t.Fatalf("%s has a block that is not sh, text or toml, so nothing checks it:\n%s", path, body)
		}
	}
	return steps
}

// commandsIn splits a script where the shell finds a command complete.
func commandsIn(t *testing.T, script string) (steps []step) {
	t.Helper()
	var command string
	for line := range strings.Lines(script) {
		command += line
		complaint, _ := exec.Command("bash", "-nc", command).CombinedOutput()
		if len(complaint) > 0 || strings.TrimSpace(command) == "" || strings.HasSuffix(line, "\\\n") {
			continue
		}
		next := step{text: strings.TrimSpace(command)}
		if match := exitCode.FindStringSubmatch(command); match != nil {
			next.code, _ = strconv.Atoi(match[1])
		}
		steps, command = append(steps, next), ""
	}
	if command != "" {
		t.Fatalf("this is not a whole command:\n%s", command)
	}
	return steps
}

// varying matches the words that differ from run to run: ids, times and counts.
var varying = regexp.MustCompile(`\d|^m-`)

// missingWord returns a word that a page shows in a command's output, and that the real output lacks.
func missingWord(shown, output string) string {
	for word := range strings.FieldsSeq(shown) {
		if !varying.MatchString(word) && !strings.Contains(output, word) {
			return word
		}
	}
	return ""
}
