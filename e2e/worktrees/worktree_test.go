package worktrees_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"agentd/internal/system/proc"
	"agentd/internal/testrig"
	"agentd/rpc"
)

func (s team) start(args ...string) (agent rpc.Agent) {
	s.t.Helper()
	s.RunJSON(&agent, append(append([]string{"start"}, args...), "fake")...)
	return agent
}

func (s team) agentNames() (names []string) {
	s.t.Helper()
	var agents []rpc.Agent
	s.RunJSON(&agents, "list")
	for _, agent := range agents {
		if agent.Managed {
			names = append(names, agent.Name)
		}
	}
	return names
}

// awaitPID returns the pid that a shell command has written to a file.
func (s team) awaitPID(path string) (pid int) {
	s.t.Helper()
	s.Eventually("a pid in "+path, func() bool {
		pid, _ = strconv.Atoi(strings.TrimSpace(s.read(path)))
		return pid > 0
	})
	return pid
}

func TestWorktreeIsMadeSetUpAndReused(t *testing.T) {
	s := newTeam(t)
	first := s.git(s.Work, "rev-parse", "HEAD")
	s.commit(s.Work, "second")
	s.Env["GIT_DIR"] = "/nowhere" // as inside a hook
	out := s.Try("--json", "start", "--name", "one", "--worktree", "fix/login", "--base", "HEAD~1",
		"--setup", `printf 'a,b \033[2J\n'; echo "$AGENTD_PROJECT" > made`, "--setup", "git branch --show-current >&2", "fake")
	var agent rpc.Agent
	if err := json.Unmarshal([]byte(out.Stdout), &agent); err != nil {
		t.Fatalf("%v in %+v", err, out)
	}
	dir := s.worktree("fix-login")
	actual, _ := proc.Cwd(agent.PID)
	equal(t, "place", []string{agent.Cwd, actual, agent.Branch, agent.Project}, []string{dir, dir, "fix/login", s.Work})
	equal(t, "base", s.git(dir, "rev-parse", "HEAD"), first)
	equal(t, "what the set-up made", s.read(dir+"/made"), s.Work+"\n")
	if !strings.Contains(out.Stderr, "\na,b ␛[2J\n") || !strings.HasSuffix(out.Stderr, "\nfix/login\n") {
		t.Errorf("the set-up's output is %q", out.Stderr)
	}
	if env, _ := proc.Environ(agent.PID); rpc.EnvFrom(env)["GIT_DIR"] != "" {
		t.Error("the agent has GIT_DIR, which points away from its worktree")
	}
	if list := s.Run("list"); !strings.Contains(list, "fix/login") {
		t.Errorf("the list lacks the branch:\n%s", list)
	}

	equal(t, "reused from a subfolder", s.start("--worktree", "fix/login", "--cwd", "sub").Cwd, dir+"/sub")
	equal(t, "a branch with the same folder name", s.start("--worktree", "fix-login").Cwd, dir+"-2")
	equal(t, "a branch that looks like code", s.start("--worktree", "$(touch${IFS}x);`id`").Branch, "$(touch${IFS}x);`id`")
	equal(t, "changes in the main checkout", s.git(s.Work, "status", "--porcelain"), "")
}

func TestWorktreeOfAnExistingBranch(t *testing.T) {
	s := newTeam(t)
	first := s.git(s.Work, "rev-parse", "HEAD")
	s.git(s.Work, "branch", "local")
	s.git(s.Work, "remote", "add", "origin", s.Root+"/unused")
	s.git(s.Work, "update-ref", "refs/remotes/origin/theirs", first)
	s.commit(s.Work, "second")
	s.git(s.Work, "tag", "local")
	for _, branch := range []string{"local", "theirs"} {
		equal(t, branch, s.git(s.start("--name", branch, "--worktree", branch).Cwd, "rev-parse", "HEAD"), first)
	}
	s.git(s.Work, "worktree", "lock", "--reason", "initializing", s.worktree("theirs"))
	s.refuses(5, "not finished making", "start", "--worktree", "theirs", "fake")
	s.Run("rm", "local")
	if err := os.RemoveAll(s.worktree("local")); err != nil {
		t.Fatal(err)
	}
	equal(t, "after its folder was deleted", s.start("--worktree", "local").Cwd, s.worktree("local"))
}

func TestRefusedStartMakesNothing(t *testing.T) {
	s := newTeam(t)
	s.start("--name", "taken")
	s.refuses(5, "already taken", "start", "--name", "taken", "--worktree", "b", "fake")
	s.refuses(4, "not found", "start", "--worktree", "b", "no-such-program")
	for _, branch := range []string{"--detach", "-f", "a b", "a..b", "../up", "@{-1}", "HEAD", ""} {
		s.refuses(2, "invalid branch", "start", "--worktree="+branch, "fake")
	}
	for _, ref := range []string{"refs/remotes/origin/theirs", "refs/remotes/fork/theirs", "refs/tags/v1"} {
		s.git(s.Work, "update-ref", ref, "HEAD")
	}
	for branch, why := range map[string]string{"theirs": "several remotes", "origin/theirs": "as theirs", "v1": "a tag", "refs/heads/b": "a ref"} {
		s.refuses(2, why, "start", "--worktree", branch, "fake")
	}
	s.git(s.Root, "init", "--initial-branch=main", "empty")
	s.refuses(4, "no commit yet", "start", "--cwd", s.Root+"/empty", "--worktree", "b", "fake")
	s.refuses(2, "invalid base", "start", "--worktree", "b", "--base=--lock", "fake")
	s.refuses(4, "no commit", "start", "--worktree", "b", "--base", "$(touch x)", "fake")
	s.refuses(5, "main checkout", "start", "--worktree", "main", "fake")
	s.refuses(5, "not in a git repository", "start", "--cwd", s.Bin, "--worktree", "b", "fake")
	s.refuses(2, "need --worktree", "start", "--setup", "true", "fake")
	equal(t, "branches", s.git(s.Work, "branch"), "* main")
	equal(t, "files", []bool{s.Exists(s.worktree("")), s.Exists("x")}, []bool{false, false})
	equal(t, "agents", s.agentNames(), []string{"taken"})
}

func TestFailedSetupStartsNoAgent(t *testing.T) {
	s := newTeam(t)
	params := rpc.StartParams{Kind: "fake", Name: "one", Cwd: s.Work, Env: s.Env,
		Worktree: &rpc.Worktree{Branch: "b", Setup: []string{"seq 100000; echo no disk >&2; exit 7", "touch later"}}}
	err := rpc.AsError(s.Call(rpc.MethodAgentStart, params, &rpc.Agent{}))
	if err.Reason != "setupFailed" || !strings.Contains(err.Message, "exit status 7") || !strings.HasSuffix(err.Message, "100000\nno disk") {
		t.Errorf("the error is %+v", err)
	}
	equal(t, "a later command ran", s.Exists(s.worktree("b/later")), false)
	s.refuses(1, "not a checkout of the branch b", "start", "--worktree", "b", "--setup", "git switch -qc other", "fake")
	equal(t, "agents", s.agentNames(), nil)
}

func TestSetupEndsWithItsClientOrDaemon(t *testing.T) {
	s := newTeam(t)
	for _, branch := range []string{"client", "daemon"} {
		start := s.background("start", "--name", branch, "--worktree", branch, "--setup", `echo be''gun; sleep 600 & echo $! > pid; wait`, "fake")
		start.awaitOutput("begun")
		pid := s.awaitPID(s.worktree(branch + "/pid"))
		equal(t, "agents meanwhile", s.agentNames(), nil)
		if branch == "client" {
			start.kill()
		} else {
			s.KillDaemon()
		}
		s.Eventually("the set-up to end", func() bool { return !testrig.Alive(pid) })
	}
	equal(t, "agents", s.agentNames(), nil)
}

func TestRemovalKeepsWork(t *testing.T) {
	s := newTeam(t)
	agent := s.start("--name", "one", "--worktree", "b")
	dir := agent.Cwd
	refused := func(words string, flags ...string) {
		t.Helper()
		s.refuses(5, words, append([]string{"rm", "one", "--worktree"}, flags...)...)
		equal(t, "the agent and its files are there", testrig.Alive(agent.PID) && s.Exists(dir+"/sub/readme"), true)
	}
	s.git(s.Work, "config", "status.showUntrackedFiles", "no")
	s.WriteFile(dir+"/new", "text")
	refused("?? new")
	s.commit(dir, "some work")
	s.git(s.Work, "update-ref", "refs/remotes/origin/b", "b")

	// A plain git status would now write the index, under its lock.
	index := filepath.Join(s.Work, ".git/worktrees/b/index")
	if err := os.Chtimes(dir+"/sub/readme", time.Time{}, time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
	before := s.read(index)
	refused("unmerged")
	equal(t, "the index is untouched", before != "" && s.read(index) == before, true)

	s.git(s.Work, "merge", "--quiet", "b")
	s.WriteFile(dir+"/new", "changed")
	refused("M new")
	s.git(dir, "restore", "new")
	s.start("--name", "two", "--cwd", dir+"/sub")
	refused("used by two", "--force")
	s.Run("rm", "two")
	s.git(s.Work, "worktree", "lock", dir)
	refused("locked", "--force")
	s.git(s.Work, "worktree", "unlock", dir)

	s.Run("rm", "one", "--worktree")
	equal(t, "left over", []bool{testrig.Alive(agent.PID), s.Exists(s.worktree(""))}, []bool{false, false})
}

func TestForcedRemovalSparesTheBranchAndTheMainCheckout(t *testing.T) {
	s := newTeam(t)
	dir := s.start("--name", "one", "--worktree", "b").Cwd
	s.commit(dir, "unmerged")
	s.git(dir, "switch", "--quiet", "--detach")
	s.commit(dir, "on no branch")
	s.refuses(5, "on no branch", "rm", "one", "--worktree")
	s.WriteFile(dir+"/new", "text")
	s.Run("rm", "one", "--worktree", "--force")
	equal(t, "the worktree is there", s.Exists(dir), false)
	equal(t, "the branch", s.git(s.Work, "log", "-1", "--format=%s", "b"), "unmerged")

	s.start("--name", "main", "--cwd", "sub")
	s.refuses(5, "main checkout", "rm", "main", "--worktree", "--force")
	equal(t, "agents", s.agentNames(), []string{"main"})
}
