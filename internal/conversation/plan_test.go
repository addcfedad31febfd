package conversation

import (
	"os"
	"path/filepath"
	"testing"

	"agentd/aca"
	"agentd/rpc"
)

func TestAPlanIsReadFromTheFileThatItsCallNames(t *testing.T) {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "the-plan.md"), []byte("1. Test\r\n\x1b]0;title\a"), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"the-plan.md": "1. Test", filepath.Join(root, "the-plan.md"): "1. Test", "no-plan.md": "", root: ""} {
		session := aca.Session{Cwd: filepath.Join(root, "sub"), Calls: []aca.Call{{Plan: path}}}
		if got := Tie(&session, &rpc.Question{Kind: rpc.QuestionPlan}).Plan; got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
