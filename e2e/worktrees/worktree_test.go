package worktrees_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentd/internal/system/proc"
	"agentd/internal/testrig"
	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

func TestWorktreeIsMadeSetUpAndReused(t *testing.T) {
	s := repo.New(t)
	first := s.Git(s.Work, "rev-parse", "HEAD")
	s.Commit(s.Work, "second")
	s.Env["GIT_DIR"] = "/nowhere" // as inside a hook
	out := s.Try("--json", "start", "--name", "one", "--worktree", "fix/login", "--base", "HEAD~1",
		"--setup", `printf 'a,b \033[2J\n'; echo "$AGENTD_PROJECT" > made`, "--setup", "git branch --show-current >&2", "fake")
	var agent rpc.Agent
	if err := json.Unmarshal([]byte(out.Stdout), &agent); err != nil {
		t.Fatalf("%v in %+v", err, out)
	}
	dir := s.Worktree("fix-login")
	actual, _ := proc.Cwd(agent.PID)
	repo.Equal(t, "place", []string{agent.Cwd, actual, agent.Branch, agent.Project}, []string{dir, dir, "fix/login", s.Work})
	repo.Equal(t, "base", s.Git(dir, "rev-parse", "HEAD"), first)
	repo.Equal(t, "what the set-up made", s.Read(dir+"/made"), s.Work+"\n")
	if !strings.Contains(out.Stderr, "\na,b ␛[2J\n") || !strings.HasSuffix(out.Stderr, "\nfix/login\n") {
		t.Errorf("the set-up's output is %q", out.Stderr)
	}
	if env, _ := proc.Environ(agent.PID); rpc.EnvFrom(env)["GIT_DIR"] != "" {
		t.Error("the agent has GIT_DIR, which points away from its worktree")
	}
	if list := s.Run("list"); !strings.Contains(list, "fix/login") {
		t.Errorf("the list lacks the branch:\n%s", list)
	}

	repo.Equal(t, "reused from a subfolder", s.StartAgent("--worktree", "fix/login", "--cwd", "sub").Cwd, dir+"/sub")
	repo.Equal(t, "a branch with the same folder name", s.StartAgent("--worktree", "fix-login").Cwd, dir+"-2")
	repo.Equal(t, "a branch that looks like code", s.StartAgent("--worktree", "$(touch${IFS}x);`id`").Branch, "$(touch${IFS}x);`id`")
	repo.Equal(t, "changes in the main checkout", s.Git(s.Work, "status", "--porcelain"), "")
}

func TestWorktreeOfAnExistingBranch(t *testing.T) {
	s := repo.New(t)
	first := s.Git(s.Work, "rev-parse", "HEAD")
	s.Git(s.Work, "branch", "local")
	s.Git(s.Work, "remote", "add", "origin", s.Root+"/unused")
	s.Git(s.Work, "update-ref", "refs/remotes/origin/theirs", first)
	s.Commit(s.Work, "second")
	s.Git(s.Work, "tag", "local")
	for _, branch := range []string{"local", "theirs"} {
		repo.Equal(t, branch, s.Git(s.StartAgent("--name", branch, "--worktree", branch).Cwd, "rev-parse", "HEAD"), first)
	}
	s.Git(s.Work, "worktree", "lock", "--reason", "initializing", s.Worktree("theirs"))
	s.Refuses(5, "not finished making", "start", "--worktree", "theirs", "fake")
	s.Run("rm", "local")
	if err := os.RemoveAll(s.Worktree("local")); err != nil {
		t.Fatal(err)
	}
	repo.Equal(t, "after its folder was deleted", s.StartAgent("--worktree", "local").Cwd, s.Worktree("local"))
}

func TestRefusedStartMakesNothing(t *testing.T) {
	s := repo.New(t)
	s.StartAgent("--name", "taken")
	s.Refuses(5, "already taken", "start", "--name", "taken", "--worktree", "b", "fake")
	s.Refuses(4, "not found", "start", "--worktree", "b", "no-such-program")
	for _, branch := range []string{"--detach", "-f", "a b", "a..b", "../up", "@{-1}", "HEAD", ""} {
		s.Refuses(2, "invalid branch", "start", "--worktree="+branch, "fake")
	}
	for _, ref := range []string{"refs/remotes/origin/theirs", "refs/remotes/fork/theirs", "refs/tags/v1"} {
		s.Git(s.Work, "update-ref", ref, "HEAD")
	}
	for branch, why := range map[string]string{"theirs": "several remotes", "origin/theirs": "as theirs", "v1": "a tag", "refs/heads/b": "a ref"} {
		s.Refuses(2, why, "start", "--worktree", branch, "fake")
	}
	s.Git(s.Root, "init", "--initial-branch=main", "empty")
	s.Refuses(4, "no commit yet", "start", "--cwd", s.Root+"/empty", "--worktree", "b", "fake")
	s.Refuses(2, "invalid base", "start", "--worktree", "b", "--base=--lock", "fake")
	s.Refuses(4, "no commit", "start", "--worktree", "b", "--base", "$(touch x)", "fake")
	s.Refuses(5, "main checkout", "start", "--worktree", "main", "fake")
	s.Refuses(5, "not in a git repository", "start", "--cwd", s.Bin, "--worktree", "b", "fake")
	s.Refuses(2, "need --worktree", "start", "--setup", "true", "fake")
	repo.Equal(t, "branches", s.Git(s.Work, "branch"), "* main")
	repo.Equal(t, "files", []bool{s.Exists(s.Worktree("")), s.Exists("x")}, []bool{false, false})
	repo.Equal(t, "agents", s.AgentNames(), []string{"taken"})
}

func TestFailedSetupStartsNoAgent(t *testing.T) {
	s := repo.New(t)
	params := rpc.StartParams{Kind: "fake", Name: "one", Cwd: s.Work, Env: s.Env,
		Worktree: &rpc.Worktree{Branch: "b", Setup: []string{"seq 100000; echo no disk >&2; exit 7", "touch later"}}}
	err := rpc.AsError(s.Call(rpc.MethodAgentStart, params, &rpc.Agent{}))
	if err.Reason != "setupFailed" || !strings.Contains(err.Message, "exit status 7") || !strings.HasSuffix(err.Message, "100000\nno disk") {
		t.Errorf("the error is %+v", err)
	}
	repo.Equal(t, "a later command ran", s.Exists(s.Worktree("b/later")), false)
	s.Refuses(1, "not a checkout of the branch b", "start", "--worktree", "b", "--setup", "git switch -qc other", "fake")
	repo.Equal(t, "agents", s.AgentNames(), nil)
}

func TestSetupEndsWithItsClientOrDaemon(t *testing.T) {
	s := repo.New(t)
	for _, branch := range []string{"client", "daemon"} {
		start := s.Background("start", "--name", branch, "--worktree", branch, "--setup", `echo be''gun; sleep 600 & echo $! > pid; wait`, "fake")
		start.AwaitOutput("begun")
		pid := s.AwaitPID(s.Worktree(branch + "/pid"))
		repo.Equal(t, "agents meanwhile", s.AgentNames(), nil)
		if branch == "client" {
			start.Kill()
		} else {
			s.KillDaemon()
		}
		s.Eventually("the set-up to end", func() bool { return !testrig.Alive(pid) })
	}
	repo.Equal(t, "agents", s.AgentNames(), nil)
}

func TestRemovalKeepsWork(t *testing.T) {
	s := repo.New(t)
	agent := s.StartAgent("--name", "one", "--worktree", "b")
	dir := agent.Cwd
	refused := func(words string, flags ...string) {
		t.Helper()
		s.Refuses(5, words, append([]string{"rm", "one", "--worktree"}, flags...)...)
		repo.Equal(t, "the agent and its files are there", testrig.Alive(agent.PID) && s.Exists(dir+"/sub/readme"), true)
	}
	s.Git(s.Work, "config", "status.showUntrackedFiles", "no")
	s.WriteFile(dir+"/new", "text")
	refused("?? new")
	s.Commit(dir, "some work")
	s.Git(s.Work, "update-ref", "refs/remotes/origin/b", "b")

	// A plain git status would now write the index, under its lock.
	index := filepath.Join(s.Work, ".git/worktrees/b/index")
	if err := os.Chtimes(dir+"/sub/readme", time.Time{}, time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
	before := s.Read(index)
	refused("unmerged")
	repo.Equal(t, "the index is untouched", before != "" && s.Read(index) == before, true)

	s.Git(s.Work, "merge", "--quiet", "b")
	s.WriteFile(dir+"/new", "changed")
	refused("M new")
	s.Git(dir, "restore", "new")
	s.StartAgent("--name", "two", "--cwd", dir+"/sub")
	refused("used by two", "--force")
	s.Run("rm", "two")
	s.Git(s.Work, "worktree", "lock", dir)
	refused("locked", "--force")
	s.Git(s.Work, "worktree", "unlock", dir)

	s.Run("rm", "one", "--worktree")
	repo.Equal(t, "left over", []bool{testrig.Alive(agent.PID), s.Exists(s.Worktree(""))}, []bool{false, false})
}

func TestForcedRemovalSparesTheBranchAndTheMainCheckout(t *testing.T) {
	s := repo.New(t)
	dir := s.StartAgent("--name", "one", "--worktree", "b").Cwd
	s.Commit(dir, "unmerged")
	s.Git(dir, "switch", "--quiet", "--detach")
	s.Commit(dir, "on no branch")
	s.Refuses(5, "on no branch", "rm", "one", "--worktree")
	s.WriteFile(dir+"/new", "text")
	s.Run("rm", "one", "--worktree", "--force")
	repo.Equal(t, "the worktree is there", s.Exists(dir), false)
	repo.Equal(t, "the branch", s.Git(s.Work, "log", "-1", "--format=%s", "b"), "unmerged")

	s.StartAgent("--name", "main", "--cwd", "sub")
	s.Refuses(5, "main checkout", "rm", "main", "--worktree", "--force")
	repo.Equal(t, "agents", s.AgentNames(), []string{"main"})
}
