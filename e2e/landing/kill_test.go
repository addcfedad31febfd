package landing_test

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"agentd/internal/testrig/repo"
)

// cutShort lands the agent api, and kills the daemon at the first git whose arguments and number match a
// shell pattern. That git first runs the script, in which "real" is the true git. It returns how the next landing went.
func cutShort(t *testing.T, pattern, script string) (said string, reached bool) {
	s := repo.New(t)
	tree := worked(s, "api", `echo one >one; git add one; git commit -qm one; echo changed >sub/readme; echo two >two`)
	s.Sh(s.Work, `echo theirs >theirs; echo kept >mine; git add .; git commit -qm theirs; echo edited >mine`)
	real, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	shim, args := s.Bin+"/git", []string{"land", "api", "--squash", "-m", "all", "--check", "git version"}
	writeProgram(s, shim, fmt.Sprintf("real() { %s \"$@\"; }\necho >>~/calls\ncase \"#$(wc -l <~/calls | tr -d ' ') $* \" in %s) rm %s; %s\n%s; exit 1;; esac\nreal \"$@\"",
		real, pattern, shim, script, gate(s, "git")))
	run := s.Background(args...)
	s.Eventually("the git to be reached", func() bool { return run.Ended() || s.Exists(s.Root+"/git.reached") })
	if run.Ended() {
		run.AwaitExit(0)
		return "", false
	}
	s.KillDaemon()
	run.AwaitExit(1)
	contains(t, run.Output(), "finishes it or rolls it back")
	openGate(s, "git")

	out := s.Try(args...)
	repo.Equal(t, "the exit code after "+out.Stderr, out.Code, 0)
	repo.Equal(t, "history", history(s, "main"), "first, theirs, all")
	repo.Equal(t, "files", s.Sh(s.Work, "git status --porcelain; git ls-files | xargs cat"), "M mine\nedited\none\nchanged\ntheirs\ntwo")
	repo.Equal(t, "left over", []any{s.Exists(tree), s.AgentNames(), strings.Count(s.Git(s.Work, "worktree", "list"), "\n")}, []any{false, []string{}, 0})
	return out.Stderr, true
}

func TestAfterAKillTheNextLandingFinishesOrRollsBack(t *testing.T) {
	const whole, rolledBack, finished = `real "$@"`, "is rolled back", "is now finished"
	for name, c := range map[string]struct{ command, script, says string }{
		"before the commit": {"commit", ":", rolledBack},
		"amid the squash":   {"update-ref", whole, rolledBack},
		"amid the rebase":   {"rebase", `GIT_SEQUENCE_EDITOR='echo break >' real rebase -i main`, rolledBack},
		"amid its checkout": {"rebase", `printf the >theirs; rm one`, rolledBack},
		"during the check":  {"version", ":", rolledBack},
		"amid the merge":    {"merge", `printf cha >sub/readme; echo one >one; real add one; : >two`, rolledBack},
		"after the merge":   {"merge", whole, finished},
		"amid the removal":  {"worktree remove", `for tree; do :; done; rm "$tree/one" "$tree/.git"; touch "$tree/was-ignored"`, finished},
		"after the removal": {"worktree remove", whole, finished},
	} {
		t.Run(name, func(t *testing.T) {
			leaveToSoakUnless(t, name == "amid the merge" || name == "amid the removal")
			said, _ := cutShort(t, fmt.Sprintf("*' %s '*", c.command), c.script)
			contains(t, said, "An earlier landing was cut short", c.says)
		})
	}
}

func TestAKillAfterEveryGitOfALanding(t *testing.T) {
	leaveToSoakUnless(t, false)
	const moreThanAll = 110
	for n := 1; n <= moreThanAll; n++ {
		t.Run(strconv.Itoa(n), func(t *testing.T) {
			if _, reached := cutShort(t, fmt.Sprintf("'#%d '*", n), `real "$@" >/dev/null`); reached && n == moreThanAll {
				t.Error("a landing runs git more often than this test knows")
			}
		})
	}
}

func TestAHookThatHangsEndsWithTheDaemon(t *testing.T) {
	leaveToSoakUnless(t, false)
	s := repo.New(t)
	worked(s, "api", "echo a >a")
	writeProgram(s, ".git/hooks/pre-commit", `rm "$0"; `+gate(s, "never"))
	run := s.Background("land", "api")
	awaitGate(s, "never")
	s.KillDaemon()
	run.AwaitExit(1)
	contains(t, land(s, "api").Recovered, "commit step", "rolled back")
}
