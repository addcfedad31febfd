package plan

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"agentd/store"
)

func anything(store.TaskSpec) (string, error) { return "", nil }

// table is a task of five lines, the last of which is given.
func table(name, last string) string {
	return fmt.Sprintf("[[task]]\nname = %q\nagent = 'claude'\nprompt = 'work'\n%s\n", name, last)
}

func TestMistakesNameTheirLine(t *testing.T) {
	for want, text := range map[string]string{
		"p:5: these tasks form a cycle, so none could start: a after a": table("a", `after = ["a"]`),
		"p:15: these tasks form a cycle, so none could start: c after b after c": table("a", `after = "b"`) +
			table("b", `after = "c"`) + table("c", `after = "b"`),
		`p:12: after names the unknown task "z"`:      table("a", "") + table("b", "after = [\n'a',\n'z']"),
		`p:7: there is already a task named "A"`:      table("a", "") + table("A", ""),
		"p:1: this task has no prompt":                "[[task]]\nname = 'a'\nagent = 'claude'",
		"p:5: setup needs a worktree":                 table("a", "setup = 'make'"),
		"p:1: parallel must be 1 or more":             "parallel = 0\n" + table("a", ""),
		"p:5: check must be a string in quotes":       table("a", "check = true"),
		`p:1: unknown key "tasks"`:                    "[[tasks]]\nname = 'a'",
		"p:2501: the plan is over the limit of 500 t": strings.Repeat(table("a", ""), 501),
	} {
		for _, text := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
			if _, err := Parse("p", text, anything); err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
}

func TestSpellingChangesNothing(t *testing.T) {
	const rest = "[[task]]\nname = 'b'\nagent = 'pi'\nprompt = '''\ntwo\nlines'''\n"
	want, err := Parse("p", table("a", "")+rest+"after = ['a']", anything)
	if err != nil || want.Tasks[1].Spec.Prompt != "two\nlines" {
		t.Fatalf("got %+v, %v", want, err)
	}
	got, err := Parse("p", "\ufeff"+strings.ReplaceAll(table("a", "")+rest, "\n", "\r\n")+"After = 'A'", anything)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}
