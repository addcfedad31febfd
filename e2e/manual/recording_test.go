//go:build recording

package manual_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
)

// TestRecording makes the README's animation, for make recording. VHS types loop.tape into a shell of the sandbox.
func TestRecording(t *testing.T) {
	s := newShop(t, "claude")
	worktree := s.Work + ".worktrees/login"
	scriptLogin(s.Model, worktree)
	s.Model.On("Tidy up", model.Write(worktree+"/factory.js", "exports.LoginFactory = class {};\n"), model.Say("I added a LoginFactory."))
	install(t, s, "ttyd", "ffmpeg", "chromium")
	tape, _ := filepath.Abs("testdata/loop.tape")
	picture, _ := filepath.Abs("../../docs/images/loop.gif")
	vhs := exec.Command(testrig.Tool(t, "vhs"), tape, "--output", picture)
	// Chromium's own sandbox does not start for root, which the test is in its namespaces.
	vhs.Dir, vhs.Env = s.Work, append(s.Env.Pairs(), "VHS_NO_SANDBOX=true")
	if output, err := vhs.CombinedOutput(); err != nil {
		s.Fatalf("vhs: %v\n%s", err, output)
	}
	if landed := shell(t, s, "git ls-tree --name-only main"); landed != "Makefile\nlogin.js\nlogin.test.js\nprice.js\n" {
		t.Errorf("after the recording, main has:\n%s", landed)
	}
}
