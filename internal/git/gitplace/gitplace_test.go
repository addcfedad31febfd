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
		repo + "/sub":            {Project: repo, Checkout: repo, Branch: "main", Repository: repo + "/.git"},
		root + "/tree":           {Project: repo, Checkout: root + "/tree", Branch: "fix/é", Repository: repo + "/.git", Linked: true},
		repo + ".worktrees/gone": {Project: repo},
		root:                     {Project: root},
		"":                       {},
	} {
		if got := Of(dir); got != want {
			t.Errorf("%s: got %+v, want %+v", dir, got, want)
		}
	}
}

// Git 2.56 wrote these tables.
func TestHeadInReftables(t *testing.T) {
	for folder, want := range map[string]string{"branch": "ref: refs/heads/fix/é", "detached-sha256": "9ef5fecdc1fb364237c619e1ccc014f6adee531817733bdd8f5236f4a54566de"} {
		if got := headInTables(filepath.Join("testdata", folder)); got != want {
			t.Errorf("%s: got %q, want %q", folder, got, want)
		}
	}
}

func TestACutTableGivesNoWrongHead(t *testing.T) {
	tables, _ := filepath.Glob("testdata/branch/*.ref")
	data, err := os.ReadFile(tables[len(tables)-1])
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "cut.ref")
	for size := range data {
		if err := os.WriteFile(path, data[:size], 0o600); err != nil {
			t.Fatal(err)
		}
		if got := headInTable(path); got != "" && got != "ref: refs/heads/fix/é" {
			t.Errorf("cut at %d: got %q", size, got)
		}
	}
}
