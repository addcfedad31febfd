package conversation

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"agentd/aca"
	"agentd/rpc"
)

func TestQuestionNamesAFile(t *testing.T) {
	const path = "/home/dev/my shop/src/checkout_form.go"
	for text, want := range map[string]bool{
		"Do you want to edit checkout_form.go?":     true,
		"Edit `src/checkout_form.go` (+1 -1)":       true,
		"Write(" + path + ")":                       true,
		"~/my shop/src/check\n  out_form.go":        true,
		"../src/checkout_form.go":                   true,
		"…/src/checkout_form.go":                    true,
		"/home/dev/...out_form.go":                  true,
		"src/checkout_f…":                           true,
		"Do you want to edit form.go?":              false,
		"Do you want to edit old_checkout_form.go?": false,
		"test/checkout_form.go":                     false,
		"checkout_form.go.bak":                      false,
		"Working… ….go src/…":                       false,
		"":                                          false,
	} {
		if got := names(text, path); got != want {
			t.Errorf("names(%q) = %v", text, got)
		}
	}
}

func TestDiff(t *testing.T) {
	w := newWorld(t)
	w.put(w.cwd+"/a.txt", "one\r\n", 0)
	w.put(w.cwd+"/binary", "\x00", 0)
	w.put(w.cwd+"/large", strings.Repeat("x", maxDiff+1), 0)
	w.must(syscall.Mkfifo(w.cwd+"/pipe", 0o600))
	w.must(os.Mkdir(w.cwd+"/folder", 0o700))
	adds := func(paths ...string) (call aca.Call) {
		for _, path := range paths {
			call.Edits = append(call.Edits, aca.Edit{Path: path, Apply: func(before string) (string, bool) { return before + "+", true }})
		}
		return call
	}
	does := func(apply func(string) (string, bool)) aca.Call {
		return aca.Call{Edits: []aca.Edit{{Path: "a.txt", Apply: apply}}}
	}
	changed := rpc.FileDiff{Path: w.cwd + "/a.txt", Before: "one\r\n", After: "one\r\n+"}
	created := rpc.FileDiff{Path: w.cwd + "/new.txt", After: "++"}
	for name, c := range map[string]struct {
		calls []aca.Call
		want  []rpc.FileDiff
	}{
		"the named call of several": {[]aca.Call{{}, adds("other.txt"), adds(w.cwd + "/a.txt")}, []rpc.FileDiff{changed}},
		"several files and edits":   {[]aca.Call{adds("a.txt", "new.txt", "new.txt")}, []rpc.FileDiff{changed, created}},
		"two calls that fit":        {calls: []aca.Call{adds("a.txt"), adds("a.txt", "a.txt")}},
		"a file that is not named":  {calls: []aca.Call{adds("a.txt", "other.txt")}},
		"an edit that does not fit": {calls: []aca.Call{does(func(string) (string, bool) { return "", false })}},
		"an edit that panics":       {calls: []aca.Call{does(func(string) (string, bool) { panic("no") })}},
		"a large result":            {calls: []aca.Call{does(func(string) (string, bool) { return strings.Repeat("x", maxDiff), true })}},
		"a large file":              {calls: []aca.Call{adds("large")}},
		"a binary file":             {calls: []aca.Call{adds("binary")}},
		"a pipe":                    {calls: []aca.Call{adds("pipe")}},
		"a folder":                  {calls: []aca.Call{adds("folder")}},
	} {
		session := &aca.Session{Cwd: w.cwd, Calls: c.calls}
		if got := ownDiff(session, aca.Subject{Files: "a.txt new.txt large binary pipe folder"}); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %.200q", name, got)
		}
	}
}
