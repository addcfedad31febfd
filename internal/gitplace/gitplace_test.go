package gitplace

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestPlaces(t *testing.T) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	repo := filepath.Join(root, "my repo")
	if err := os.MkdirAll(filepath.Join(repo, "sub"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{
		{"init", "-b", "main"},
		{"-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "first"},
		{"worktree", "add", "-b", "fix/é", "../tree"},
	} {
		git := exec.Command("git", args...)
		git.Dir, git.Env = repo, []string{"HOME=" + root}
		if output, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, output)
		}
	}
	for dir, want := range map[string]Place{
		repo + "/sub": {repo, repo, "main"}, root + "/tree": {repo, root + "/tree", "fix/é"}, root: {root, "", ""}, "": {},
	} {
		if got := Of(dir); got != want {
			t.Errorf("%s: got %+v, want %+v", dir, got, want)
		}
	}
}
