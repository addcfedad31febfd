package worktrees_test

import (
	"strings"
	"testing"

	"agentd/internal/terminal/attach/attachtest"
	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

func TestAProjectsCommandsRunOnlyOnceTrusted(t *testing.T) {
	s := repo.New(t)
	s.Sh(s.Work, "git branch develop")
	text := "\ufeffSetup = ['touch ~/ran', \"true \\u001b[2J\"]\r\ncheck = 'test -e sub/readme && touch ~/checked'\r\nbase = 'develop'\r\n"
	s.WriteFile(".agentd.toml", text)
	s.Commit(s.Work, "settings")
	s.Refuses(5, "setup  true ␛[2J", "start", "--worktree", "a", "fake")
	s.Refuses(5, "--yes", "trust")
	s.WriteFile("plan.toml", "[[task]]\nname = 'p'\nagent = 'fake'\nprompt = 'hi'\nworktree = 'p'")
	s.Refuses(5, "not trusted", "plan", "run", "plan.toml")
	repo.Equal(t, "a stale digest", rpc.AsError(s.Call(rpc.MethodProjectTrust, rpc.TrustParams{Cwd: s.Work, Digest: "old"}, &rpc.Project{})).Reason, "staleDigest")
	repo.Equal(t, "made", []bool{s.Exists(s.Home + "/ran"), s.Exists(s.Worktree(""))}, []bool{false, false})

	for _, answer := range []string{"", "y"} {
		window, start := attachtest.NewWindow(t, attachtest.Options{Cols: 120, Rows: 20}), s.Command("start", "--worktree", "a", "--cwd", "sub", "fake")
		start.Stdin, start.Stdout, start.Stderr = window.TTY, window.TTY, window.TTY
		repo.Equal(t, "starting", start.Start(), nil)
		window.AwaitText("[y/N]")
		window.Type(answer + "\r")
		repo.Equal(t, "started and set up", []bool{start.Wait() == nil, s.Exists(s.Home + "/ran")}, []bool{answer == "y", answer == "y"})
	}
	s.RestartDaemon()
	s.Agent("a").AwaitReady()
	repo.Equal(t, "base", s.Git(s.Worktree("a"), "log", "--format=%s"), "first")

	// What an agent writes into its own copy is not the project's word.
	s.WriteFile(s.Worktree("a/.agentd.toml"), "check = 'touch ~/evil'")
	s.WriteFile(".agentd.toml", strings.Replace(text, "checked", "changed", 1))
	s.Refuses(5, "touch ~/changed", "land", "a")
	s.Run("trust", "a", "--yes")
	var landing rpc.Landing
	s.RunJSON(&landing, "land", "a")
	repo.Equal(t, "landed", []any{landing.Into, s.Exists(s.Home + "/changed"), s.Exists(s.Home + "/evil")}, []any{"develop", true, false})

	s.Run("trust", "--revoke")
	s.Refuses(5, "not trusted", "start", "--worktree", "b", "fake")
	s.StartAgent("--worktree", "b", "--setup", "true")
	s.WriteFile(".agentd.toml", "\nchek = 'x'")
	s.Refuses(2, `.agentd.toml:2: unknown key "chek"`, "start", "--worktree", "c", "fake")
}

func TestIncludedFilesAreCopiedOnlyIfIgnored(t *testing.T) {
	s := repo.New(t)
	s.Sh(s.Work, `printf '*.env\nlocal/\nbuild\n' >.gitignore; git add .; git commit -qm ignore; echo late >>.gitignore; mkdir -p local/deep
		printf '\357\273\277*.env\r\nlocal/\r\n!no.env\r\nnotes\r\nlate\r\n' >.worktreeinclude
		for f in .env :a.env 'sub/a b.env' no.env local/deep/run build notes late; do echo secret >"$f"; done; chmod 700 local/deep/run; ln -s .env link.env`)
	tree := s.StartAgent("--worktree", "fix/é+x", "--setup", "test -x local/deep/run -a -L link.env").Cwd
	repo.Equal(t, "copied", s.Git(tree, "ls-files", "--others"), ".env\n:a.env\nlink.env\nlocal/deep/run\nsub/a b.env")
	s.WriteFile(tree+"/.env", "its own")
	s.StartAgent("--worktree", "fix/é+x")
	repo.Equal(t, "after a second start", s.Read(tree+"/.env"), "its own")
	repo.Equal(t, "names", s.AgentNames(), []string{"fix-é-x", "fix-é-x-2"})
}
