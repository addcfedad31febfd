package worktrees_test

import (
	"path/filepath"
	"strings"
	"testing"

	"agentd/internal/testrig/repo"
)

// Each script leaves the word precious where only the worktree has it. The project has the
// submodule lib, which has the submodule inner, and it ignores the folder vendor.
var losses = []struct{ name, script, refusal string }{
	{"a submodule's commit", `up; (cd lib; save); git commit -qam pointer; merge`, "repository lib in"},
	{"a nested submodule's branch", `up; cd lib/inner; git switch -qc side; save; git switch -qd @{-1}`, "repository lib/inner in"},
	{"a submodule's older stash", `up; cd lib; echo precious >sub/readme; git stash -q; echo other >sub/readme; git stash -q`, "unpushed commits or stashes"},
	{"a submodule's tag", `up; cd lib; save; git tag mine; git switch -qd HEAD~`, "unpushed"},
	{"a submodule's hidden file", `up; cd lib; git config status.showUntrackedFiles no; echo precious >new`, "uncommitted"},
	{"a submodule that was taken out", `up; (cd lib; save); git rm -qf lib; git commit -qm gone; merge`, "repository lib in"},
	{"a file in an empty submodule", `echo precious >lib/new`, "lib/new"},
	{"an ignored clone", `git clone -q ~/demo vendor/x; cd vendor/x; save`, "repository vendor/x in"},
	{"an ignored repository with no commit", `git init -q vendor/x; echo precious >vendor/x/new`, "?? new"},
	{"a repository with no commit", `git init -q x; echo precious >x/new`, "?? x/"},
	{"a repository that was added whole", `git init -q x; (cd x; save); git add x 2>/dev/null; git commit -qm x; merge`, "repository x in"},
	{"a detached commit", `git switch -qd; save`, "unmerged"},
	{"a private ref", `save; git update-ref refs/worktree/mine HEAD; git reset -q --hard HEAD~`, "unmerged"},
	{"a skip-worktree file", `git update-index --skip-worktree sub/readme; echo precious >sub/readme`, "sub/readme"},
	{"an assume-unchanged file", `git update-index --assume-unchanged sub/readme; echo precious >sub/readme`, "sub/readme"},
	{"what is only staged", `echo precious >new; git add new; echo other >new`, "AM new"},
	{"a rebase's stash", `echo precious >sub/readme; GIT_SEQUENCE_EDITOR='echo break >' git rebase -qi --autostash HEAD 2>/dev/null`, "middle of a rebase"},
	{"a merge with conflicts", `git switch -qc other; save; git switch -q -; echo other >new; git add new; git commit -qm other; git merge -q other || git branch -D other`, "middle of a merge"},
	{"a commit left in the log", `git switch -qd; save; git switch -q -`, ""},
	{"a pointer that only a log remembers", `up; (cd lib; save); git commit -qam pointer; git revert --no-edit HEAD; up; merge`, ""},
}

const lossHelpers = `up() { git submodule -q update --init --recursive; }
	save() { echo precious >new; git add new; git commit -qm work; }
	merge() { git -C "$(git rev-parse --git-common-dir)/.." merge -q topic; }
`

// startInProject starts an agent in the worktree topic of a new project that has submodules.
func startInProject(s repo.Repo, name string) (agent, project, tree string) {
	project = filepath.Join(s.Home, strings.ReplaceAll(name, "'", ""))
	s.Git(s.Home, "clone", "--quiet", s.Work, project)
	s.Sh(project, `git submodule -q add ~/lib; echo vendor >.gitignore; git add .gitignore; git commit -qm lib`)
	started := s.StartAgent("--cwd", project, "--worktree", "topic")
	return started.Name, project, started.Cwd
}

func TestRemovalDestroysNoWork(t *testing.T) {
	all := withLibraries(t)
	for _, loss := range losses {
		t.Run(loss.name, func(t *testing.T) {
			s := all.For(t)
			agent, project, tree := startInProject(s, loss.name)
			s.Sh(tree, lossHelpers+loss.script)
			remove := []string{"rm", agent, "--worktree"}
			if loss.refusal != "" {
				s.Refuses(5, loss.refusal, remove...)
				remove = append(remove, "--force")
			}
			said := s.Run(remove...)
			repo.Equal(t, "the worktree is there", s.Exists(tree), false)
			history := s.Sh(project, `git log --all -m -p; for copy in .git/agentd/removed/*/*.git; do
				if [ -d "$copy" ]; then git -C "$copy" log --all --reflog -m -p; fi; done`)
			if !strings.Contains(history, "+precious") || !strings.Contains(said, "agentd/removed/topic-") {
				t.Errorf("the work was not kept; rm said %q", said)
			}
		})
	}
}

func TestRemovalOfSavedWorkKeepsNothing(t *testing.T) {
	all := withLibraries(t)
	for name, script := range map[string]string{
		"untouched submodules":   `up; git clone -q ~/demo vendor/x; mkdir vendor/cache; touch vendor/cache/.git`,
		"a pushed submodule":     `up; (cd lib; save; git push -q origin HEAD:refs/heads/pushed); git commit -qam pointer; merge`,
		"a fetched submodule":    `up; (cd lib; save; git push -q "$(git -C .. rev-parse --git-common-dir)/modules/lib" HEAD:refs/heads/x); git commit -qam pointer; merge`,
		"an amended commit":      `save; git commit -q --amend -m better; merge`,
		"unchanged hidden files": `git update-index --skip-worktree .gitignore sub/readme; rm sub/readme`,
		"an empty new branch":    `git switch -q --orphan empty; rm -rf lib`,
	} {
		t.Run(name, func(t *testing.T) {
			s := all.For(t)
			agent, project, tree := startInProject(s, name)
			s.Sh(tree, lossHelpers+script)
			s.Run("rm", agent, "--worktree")
			repo.Equal(t, "left over", []any{s.Exists(tree), s.Exists(project + "/.git/agentd"), s.Git(project, "for-each-ref", "refs/agentd")}, []any{false, false, ""})
		})
	}
}

func TestRemovalSparesTheRepositoryOfAnotherWorktree(t *testing.T) {
	s := withLibraries(t)
	agent, _, tree := startInProject(s, "shop")
	s.Sh(tree, lossHelpers+`up; git -C lib worktree add -q ~/elsewhere`)
	s.Refuses(5, "a worktree of its own", "rm", agent, "--worktree", "--force")
}

func TestADeletedFolderKeepsItsSubmodulesAndIndex(t *testing.T) {
	s := withLibraries(t)
	agent, project, tree := startInProject(s, "shop")
	commit := s.Sh(tree, lossHelpers+`up; echo staged >new; git add new; cd lib; save; git rev-parse HEAD`)
	s.Run("rm", agent)
	s.Sh(s.Home, "rm -rf shop.worktrees")
	s.StartAgent("--cwd", project, "--worktree", "topic")
	repo.Equal(t, "what is back", s.Sh(tree, lossHelpers+`up; cat new; git -C lib show `+commit+`:new`), "staged\nprecious")
}
