package faults

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"agentd/internal/testrig/repo"
)

// The room on the project's disk grows in steps, so the landing fails at each of its writes in turn.
func TestALandingOnAFullDiskLosesNothing(t *testing.T) {
	if os.Getenv("AGENTD_TEST_SOAK") == "" {
		t.Skip("left to make soak")
	}
	if !namespaced(t) {
		return
	}
	s := repo.New(t)
	mount := t.TempDir()
	must(t, syscall.Mount("tmpfs", mount, "tmpfs", 0, "size=4m"))
	t.Cleanup(func() { must(t, syscall.Unmount(mount, syscall.MNT_DETACH)) })
	project, disk := mount+"/shop", smallDisk{t, mount + "/filler"}
	s.Sh(mount, `git clone -q --template= ~/demo shop`)
	tree := s.StartAgent("--worktree", "api", "--cwd", project).Cwd
	s.Agent("api").AwaitReady()
	s.Sh(tree, `yes work | head -c 200000 >work; yes more | head -c 40000 >sub/readme`)
	s.Sh(project, `yes theirs | head -c 100000 >theirs; git add .; git commit -qm theirs; echo mine >mine`)
	const sums = "cksum work sub/readme theirs"
	want := s.Sh(tree, "cksum work sub/readme") + "\n" + s.Sh(project, "cksum theirs")

	var said string
	for room := int64(0); s.Git(project, "log", "-1", "--format=%s") != "work"; room += 12 << 10 {
		disk.fill()
		filler, err := os.Stat(disk.filler)
		must(t, err)
		must(t, os.Truncate(disk.filler, filler.Size()-room))
		out := s.Try("land", "api", "-m", "work")
		disk.free()
		if said += out.Stderr; out.Code != 0 && !strings.Contains(out.Stderr, "could not be rolled back") {
			repo.Equal(t, "the target after "+out.Stderr, s.Git(project, "status", "--porcelain"), "?? mine")
		}
	}
	t.Log(said)
	if s.Exists(tree) {
		s.Run("land", "api")
	}
	repo.Equal(t, "files", s.Sh(project, sums+"; git status --porcelain"), want+"\n?? mine")
	repo.Equal(t, "history", s.Git(project, "log", "--format=%s"), "work\ntheirs\nfirst")
	for _, step := range []string{"git rebase failed", "git merge failed"} {
		if !strings.Contains(said, step) {
			t.Errorf("no landing ended with %q", step)
		}
	}
}
