package landing_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

func TestLandCommitsRebasesChecksAndRemoves(t *testing.T) {
	s := repo.New(t)
	s.Sh(s.Work, `git clone -q --bare . ~/origin; git remote add origin ~/origin; git fetch -q; git branch -qu origin/main
		git config rebase.updateRefs true; git config branch.main.mergeOptions '--squash'`)
	tree := worked(s, "api", `echo one >one; git add one; git commit -qm one; git branch bookmark; git rm -q sub/readme
		echo x >'a b'; echo x >./-f; echo x >':(top)x'; echo x >"$(printf 'line\nbreak')"; printf 'a\r\n\0' >日本; ln -s one link`)
	s.Sh(s.Work, `echo two >two; echo kept >mine; git add .; git commit -qm two; echo edited >mine; echo new >staged; git add staged`)
	before, bookmark := state(s, s.Work)+state(s, tree), s.Git(s.Work, "rev-parse", "bookmark")

	preview := land(s, "api", "--dry-run", "--check", "false")
	contains(t, strings.Join(preview.Steps, "\n"), "7 files", "Rebase api onto main.", "check: false", "by 2 commits", "Remove api")
	repo.Equal(t, "after a dry run", state(s, s.Work)+state(s, tree), before)

	out := s.Try("land", "api", "--message", "#1 $(the rest)", "--check", `test -e one -a -e two && printf 'fine \033[2J\n' | tee litter`)
	contains(t, out.Stderr, "Rebasing api onto main", "fine ␛[2J", "kept in refs/agentd/removed/")
	contains(t, out.Stdout, "landed 2 commits on main; removed")
	repo.Equal(t, "history", history(s, "main"), "first, two, one, #1 $(the rest)")
	repo.Equal(t, "files", s.Git(s.Work, "ls-tree", "-rz", "--name-only", "main"), "-f\x00:(top)x\x00a b\x00line\nbreak\x00link\x00mine\x00one\x00two\x00日本\x00")
	repo.Equal(t, "the person's edits", s.Git(s.Work, "status", "--porcelain"), "M mine\nA  staged")
	repo.Equal(t, "author", s.Git(s.Work, "log", "-1", "--format=%an %cn"), "Test Test")
	repo.Equal(t, "other refs", []string{history(s, "origin/main"), s.Git(s.Work, "rev-parse", "bookmark")}, []string{"first", bookmark})
	repo.Equal(t, "left over", []any{out.Code, s.Exists(tree), s.AgentNames(), s.Sh(s.AgentdHome, "ls state/landings")}, []any{0, false, []string{}, ""})
}

func TestSquashIntoABranchThatIsNotCheckedOutAndKeep(t *testing.T) {
	s := repo.New(t)
	s.Sh(s.Work, `git switch -qc release; git commit -q --allow-empty -m release`)
	tree := worked(s, "api", `for n in a b; do echo $n >$n; git add $n; git commit -qm $n -m "why $n"; done; echo c >c`)
	s.Sh(s.Work, `git switch -q main; git config --global user.useConfigOnly true; git config --global --unset user.email`)
	landing := land(s, "api", "--squash", "--keep")
	repo.Equal(t, "landing", []any{landing.Into, landing.Commit, landing.Removed}, []any{"release", s.Git(tree, "rev-parse", "HEAD"), false})
	repo.Equal(t, "message", s.Git(s.Work, "log", "-1", "--format=%B", "release"), "a\n\nwhy a\n\nb\n\nwhy b")
	repo.Equal(t, "history", []string{history(s, "release"), history(s, "main")}, []string{"first, release, a", "first"})
	s.Refuses(5, "nothing that release lacks", "land", "api")
	s.Sh(tree, `echo d >d`)
	land(s, "api", "--into", "main", "--squash", "-m", "all")
	repo.Equal(t, "main", history(s, "main")+": "+s.Sh(s.Work, "cat a b c d"), "first, all: a\nb\nc\nd")
}

func TestAConflictOrAFailureLeavesTheTargetUntouched(t *testing.T) {
	s := repo.New(t)
	tree := worked(s, "api", `echo a >a; git add a; git commit -qm a; echo mine >sub/readme; git commit -qam mine`)
	s.Sh(s.Work, `echo theirs >sub/readme; git commit -qam theirs`)
	target, own := state(s, s.Work), state(s, tree)
	repo.Equal(t, "foreseen", land(s, "api", "--dry-run").Conflicts, []string{"sub/readme"})
	s.Refuses(5, "conflict with main, which is untouched", "land", "api", "--squash")
	repo.Equal(t, "the worktree", state(s, tree), own)

	s.Sh(tree, `git reset -q --hard HEAD~`)
	err := rpc.AsError(s.Call(rpc.MethodAgentLand, rpc.LandParams{Agent: "api", Check: "seq 50000; touch litter; exit 3", Env: s.Env}, &rpc.Landing{}))
	contains(t, err.Reason+err.Message, "checkFailed", "exit status 3", "\n50000\n")
	_, log, _ := strings.Cut(err.Message, "output is in ")
	repo.Equal(t, "lines kept", strings.Count(s.Read(log), "\n"), 50000)

	writeProgram(s, ".git/hooks/pre-commit", "echo no secrets; exit 1")
	s.Sh(tree, "echo b >b")
	s.Refuses(1, "a hook refused the commit: no secrets", "land", "api")
	repo.Equal(t, "the target", state(s, s.Work), target)

	writeProgram(s, ".git/hooks/pre-commit", "echo formatted >b")
	land(s, "api")
	repo.Equal(t, "what landed", []any{s.Read("b"), s.Exists("litter")}, []any{"formatted\n", false})
}

func TestWhatCannotLandIsRefusedWithItsCause(t *testing.T) {
	s := repo.New(t)
	s.StartAgent("--name", "here")
	s.Refuses(5, "here has no worktree of its own", "land", "here")
	s.Refuses(4, "no agent", "land", "nobody")
	tree := worked(s, "api", `echo new >sub/readme; echo x >.env; git add -f .env; git commit -qam work`)
	s.Refuses(4, `no local branch "main~0"`, "land", "api", "--into", "main~0")
	s.Refuses(2, "its own", "land", "api", "--into", "api")
	for _, c := range []struct{ dir, spoil, words, mend string }{
		{s.Work, "echo mine >sub/readme", "  sub/readme", "git restore ."},
		{s.Work, "echo .env >.git/info/exclude; echo secret >.env", "  .env", "rm .env"},
		{s.Work, "git bisect start", "bisected", "git bisect reset"},
		{tree, "git switch -qd", "on no branch", "git switch -q api"},
		{tree, "git init -q clone", "clone/ in", "rm -rf clone"},
		{tree, "GIT_SEQUENCE_EDITOR='echo break >' git rebase -qi HEAD", "middle of a rebase", "git rebase --abort"},
	} {
		s.Sh(c.dir, c.spoil)
		before := state(s, s.Work) + state(s, tree)
		s.Refuses(5, c.words, "land", "api")
		repo.Equal(t, "after "+c.spoil, state(s, s.Work)+state(s, tree), before)
		s.Sh(c.dir, c.mend)
	}
	s.Agent("api").Send("hold " + s.Path("gate")).AwaitDelivered()
	s.Refuses(5, "api is at work", "land", "api")
	s.Release("gate")
	s.Agent("api").AwaitReady()
	later := s.Agent("api").SendWith(rpc.SendParams{Text: "later", At: "+2h"})
	s.Refuses(5, "api has a queued message", "land", "api")
	s.Run("cancel", later.ID)

	s.StartAgent("--name", "guest", "--cwd", tree)
	s.Agent("guest").AwaitReady()
	landing := land(s, "api")
	contains(t, landing.Warning, "also used by guest")
	repo.Equal(t, "landed, but not removed", []any{history(s, "main"), landing.Removed, s.Exists(tree)}, []any{"first, work", false, true})
}

func TestLandingsTakeTurnsAndFollowATargetThatMoves(t *testing.T) {
	s := repo.New(t)
	worked(s, "a", "echo a >a")
	worked(s, "b", "echo b >b")
	first := s.Background("land", "a", "-m", "a", "--check", gate(s, "check"))
	awaitGate(s, "check")
	second := s.Background("land", "b", "-m", "b", "--check", "test -e a")
	second.AwaitOutput("Waiting for another landing onto main")
	s.Refuses(5, "being landed", "land", "a")
	s.Refuses(5, "being landed", "rm", "a", "--worktree", "--force")
	s.Commit(s.Work, "meanwhile")
	openGate(s, "check")
	first.AwaitExit(0)
	second.AwaitExit(0)
	contains(t, first.Output(), "starts again")
	repo.Equal(t, "history", history(s, "main"), "first, meanwhile, a, b")
}

func TestATurnOrALeavingClientEndsTheLanding(t *testing.T) {
	leaveToSoakUnless(t, false)
	s := repo.New(t)
	worked(s, "api", "echo a >a")
	run := s.Background("land", "api", "--check", gate(s, "check"))
	awaitGate(s, "check")
	s.Agent("api").Send("more").AwaitReply()
	openGate(s, "check")
	run.AwaitExit(5)

	run = s.Background("land", "api", "--check", "echo $$ >~/pid; exec sleep 600")
	check := s.AwaitPID(s.Home + "/pid")
	run.Kill()
	s.Eventually("the landing to end", func() bool { return !testrig.Alive(check) && s.Try("land", "api", "--dry-run").Code == 0 })
	repo.Equal(t, "history", history(s, "main"), "first")
}

func TestARebaseTakesBackNoUpdateOfASubmodule(t *testing.T) {
	leaveToSoakUnless(t, false)
	s := repo.New(t)
	s.Sh(s.Work, `git config --global protocol.file.allow always; git clone -q . ~/lib; git submodule -q add ~/lib; git commit -qm lib`)
	worked(s, "api", "git submodule -q update --init; echo a >a")
	update := s.Sh(s.Work, `git -C lib commit -q --allow-empty -m new; git commit -qam update; git rev-parse HEAD:lib`)
	s.Refuses(1, "failed", "land", "api", "--check", "false")
	land(s, "api")
	repo.Equal(t, "the submodule", s.Git(s.Work, "rev-parse", "main:lib")+s.Read("a"), update+"a\n")
}

func TestLandAndPruneOnAnotherMachine(t *testing.T) {
	leaveToSoakUnless(t, false)
	far := repo.New(t)
	near := testrig.New(t)
	command, _ := json.Marshal(append([]string{"env", "-i", "-C", far.Work}, far.Env.Pairs()...))
	near.WriteFile(near.AgentdHome+"/config.toml", fmt.Sprintf("[hosts.lab]\ncommand = %s\n", command))
	t.Cleanup(func() {
		// A connection would start the far daemon again.
		_ = os.Remove(near.AgentdHome + "/config.toml")
		near.Run("list")
	})
	far.WriteFile(".agentd.toml", `check = "echo over''there"`)
	worked(far, "api", "echo a >a")
	contains(t, near.Try("land", "lab/api").Stderr, "check  echo over''there", "not trusted")
	near.Run("trust", "lab/api", "--yes")
	out := near.Try("land", "lab/api", "--keep")
	contains(t, out.Stderr+out.Stdout, "overthere", "lab/api  landed 1 commit")
	near.Run("stop", "lab/api")
	contains(t, near.Run("prune", "--host", "lab"), "lab/api  removed")
}

func TestBytesThatAreNotUTF8StayAsTheyAre(t *testing.T) {
	leaveToSoakUnless(t, false)
	s := repo.New(t)
	const name = `"$(printf 'caf\351\n\033x')"`
	if _, err := s.TrySh(s.Work, "echo first >"+name); err != nil {
		t.Skip("this file system takes no such name")
	}
	s.Commit(s.Work, "named")
	tree := worked(s, "api", "echo mine >"+name)
	s.Sh(s.Work, "echo theirs >"+name+"; git commit -qam theirs")
	repo.Equal(t, "foreseen", len(land(s, "api", "--dry-run").Conflicts), 1)
	s.Refuses(5, `"caf\xe9\n\x1bx"`, "land", "api")
	s.Sh(tree, "git reset -q --hard main; echo both >"+name)
	s.Refuses(1, "3 turns", "land", "api", "--fix", "--check", `printf '/a\351\0\r'; false`)
	land(s, "api")
	repo.Equal(t, "the file", s.Sh(s.Work, "cat "+name), "both")
}
