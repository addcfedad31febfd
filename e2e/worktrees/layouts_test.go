package worktrees_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentd/internal/testrig/repo"
)

// withLibraries is a sandbox with the git that is first on the test's PATH, and a repository ~/lib
// whose submodule inner is ~/inner.
func withLibraries(t *testing.T) repo.Repo {
	s := repo.New(t)
	git, err := exec.LookPath("git")
	if err == nil {
		err = os.Symlink(git, filepath.Join(s.Bin, "git"))
	}
	if err != nil {
		t.Fatal(err)
	}
	s.Sh(s.Home, `git config --global protocol.file.allow always; git config --global init.defaultBranch main
		git clone -q demo inner; git clone -q demo lib; cd lib; git submodule -q add ../inner; git commit -qm inner`)
	return s
}

// Each script runs in an empty folder, from which the paths count too.
var layouts = []struct {
	name, script, dir, project string
	// needs is a command that fails in a git that lacks the layout.
	needs string
}{
	{name: "bare", script: `git clone -q --bare ~/demo r.git`, dir: "r.git", project: "r.git"},
	{name: "worktree of a bare", script: `git clone -q --bare ~/demo r.git; git -C r.git worktree add -q ../w`, dir: "w/sub", project: "r.git"},
	{name: "dot bare", script: `git clone -q --bare ~/demo r/.bare; echo 'gitdir: ./.bare' >r/.git`, dir: "r", project: "r"},
	{name: "worktree of a dot bare", script: `git clone -q --bare ~/demo r/.bare; echo 'gitdir: ./.bare' >r/.git; git -C r worktree add -q w`, dir: "r/w", project: "r"},
	{name: "separate", script: `git clone -q --separate-git-dir store ~/demo r`, dir: "r/sub", project: "r"},
	{name: "worktree of a separate", script: `git clone -q --separate-git-dir store ~/demo r; git -C r worktree add -q ../w`, dir: "w", project: "r"},
	{name: "core.worktree", script: `git clone -q ~/demo meta; mkdir 'r #1'; mv meta/sub 'r #1'; git -C meta config core.worktree "$PWD/r #1"`, dir: "meta", project: "r #1"},
	{name: "submodule", script: `git clone -q --recursive ~/lib r`, dir: "r/inner/sub", project: "r/inner"},
	{name: "worktree of a submodule", script: `git clone -q --recursive ~/lib r; git -C r/inner worktree add -q "$PWD/w"`, dir: "w", project: "r/inner"},
	{name: "sparse submodule", script: `git clone -q --recursive ~/lib r; cd r/inner; git sparse-checkout set sub; git worktree add -q ../../w`, dir: "w", project: "r/inner"},
	{name: "inside .git", script: `git clone -q ~/demo r`, dir: "r/.git/refs", project: "r"},
	{name: "linked .git", script: `git clone -q ~/demo r; mv r/.git store; ln -s ../store r/.git`, dir: "r", project: "r"},
	{name: "through a link", script: `mkdir real; ln -s real link; git clone -q ~/demo link/r; git -C link/r worktree add -q "$PWD/link/w"`, dir: "link/w", project: "real/r"},
	{name: "sparse", script: `git clone -q --sparse ~/demo r`, dir: "r", project: "r"},
	{name: "shallow", script: `git clone -q --depth 1 "file://$HOME/lib" r`, dir: "r", project: "r"},
	{name: "unborn", script: `git clone -q ~/demo r; git -C r switch -q --orphan new`, dir: "r", project: "r"},
	{name: "sha256", script: `git init -q --object-format=sha256 r; cd r; git commit -q --allow-empty -m one; git switch -qd`, dir: "r", project: "r"},
	{
		name: "relative", script: `git clone -q ~/demo r; cd r; git config worktree.useRelativePaths true; git worktree add -q ../w`, dir: "w", project: "r",
		needs: `git worktree add -h | grep relative-paths`,
	},
	{name: "reftable", script: `git clone -q --ref-format=reftable ~/demo r; git -C r switch -qc fix/é`, dir: "r", project: "r", needs: `git init -h | grep ref-format`},
}

func TestEveryLayoutOfGit(t *testing.T) {
	all := withLibraries(t)
	for _, layout := range layouts {
		t.Run(layout.name, func(t *testing.T) {
			s := all.For(t)
			if _, err := s.TrySh(s.Work, layout.needs); err != nil {
				t.Skip("this git is too old for the layout")
			}
			root := filepath.Join(s.Root, layout.name)
			s.WriteFile(root+"/.keep", "")
			s.Sh(root, layout.script)
			dir, project := filepath.Join(root, layout.dir), filepath.Join(root, layout.project)
			placeIsGits := func(args ...string) (name, checkout string) {
				t.Helper()
				agent := s.StartAgent(append(args, "--cwd", dir)...)
				checkout = s.Sh(agent.Cwd, `git rev-parse --show-toplevel 2>/dev/null || true`)
				branch := s.Sh(agent.Cwd, `git symbolic-ref -q --short HEAD || git rev-parse --short=8 HEAD`)
				repo.Equal(t, "project, checkout and branch", []string{agent.Project, agent.Checkout, agent.Branch}, []string{project, checkout, branch})
				return agent.Name, checkout
			}
			name, _ := placeIsGits()
			s.Run("rm", name)

			name, tree := placeIsGits("--worktree", "topic", "--base", "main")
			if filepath.Dir(filepath.Dir(tree)) != filepath.Dir(strings.TrimSuffix(project, "/inner")) {
				t.Errorf("the worktree %s is not beside the project", tree)
			}
			s.Sh(tree, `echo draft >notes`)
			s.Refuses(5, "?? notes", "rm", name, "--worktree")
			s.Run("rm", name, "--worktree", "--force")
			repo.Equal(t, "the worktree is there", s.Exists(filepath.Dir(tree)), false)
			repo.Equal(t, "what was kept", s.Sh(dir, `git diff --name-status topic $(git for-each-ref --format='%(refname)' refs/agentd)`), "A\tnotes")

			if os.Getenv("AGENTD_TEST_SOAK") == "" {
				return
			}
			s.Sh(dir, `git update-ref refs/heads/main $(git commit-tree -m moved -p main 'main^{tree}')`)
			name, tree = placeIsGits("--worktree", "second", "--base", "main~")
			s.Agent(name).AwaitReady()
			s.Sh(tree, `echo done >landed`)
			s.Run("land", name, "--into", "main")
			repo.Equal(t, "what landed", []any{s.Git(dir, "show", "main:landed"), s.Exists(tree)}, []any{"done", false})
		})
	}
}
