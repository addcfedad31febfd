// Package landing_test lands agents' work through the real binary, with real git.
package landing_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// leaveToSoakUnless skips a test that make test has no time for.
func leaveToSoakUnless(t *testing.T, always bool) {
	if !always && os.Getenv("AGENTD_TEST_SOAK") == "" {
		t.Skip("left to make soak")
	}
}

// worked starts a fake agent on the branch of its name, and runs a script in its worktree as its work.
func worked(s repo.Repo, name, script string) (tree string) {
	tree = s.StartAgent("--worktree", name).Cwd
	s.Agent(name).AwaitReady()
	s.Sh(tree, script)
	return tree
}

func land(s repo.Repo, args ...string) (landing rpc.Landing) {
	s.RunJSON(&landing, append([]string{"land"}, args...)...)
	return landing
}

// history returns the subjects of a branch's commits, oldest first.
func history(s repo.Repo, branch string) string {
	return strings.ReplaceAll(s.Git(s.Work, "log", "--reverse", "--format=%s", branch, "--"), "\n", ", ")
}

// state sums up all that a person could see of a checkout.
func state(s repo.Repo, dir string) string {
	return s.Sh(dir, `git rev-parse HEAD; git status --branch --porcelain --ignored -uall; git diff; git diff --cached; git stash list`)
}

// gate is a shell command that says that it has been reached, and then waits until the test opens it.
func gate(s repo.Repo, name string) string {
	return fmt.Sprintf("touch %s/%s.reached; until [ -e %[1]s/%[2]s.open ]; do sleep 0.02; done", s.Root, name)
}

func awaitGate(s repo.Repo, name string) {
	s.Eventually("the gate "+name, func() bool { return s.Exists(s.Root + "/" + name + ".reached") })
}

func openGate(s repo.Repo, name string) { s.WriteFile(s.Root+"/"+name+".open", "") }

func writeProgram(s repo.Repo, path, script string) {
	s.WriteFile(path, "#!/bin/sh\n"+script+"\n")
	s.Sh(s.Work, "chmod +x "+path)
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	if i := slices.IndexFunc(parts, func(part string) bool { return !strings.Contains(text, part) }); i >= 0 {
		t.Fatalf("%q is missing from:\n%s", parts[i], text)
	}
}
