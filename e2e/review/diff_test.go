package review_test

import (
	"path/filepath"
	"strings"
	"testing"

	"agentd/internal/terminal/attach/attachtest"
	"agentd/rpc"
)

func TestEachTurnHasItsOwnChanges(t *testing.T) {
	p := newProject(t)
	api := p.start("api")
	p.sh("echo mine > before")
	p.turn(api, "sed -i s/^5$/five/ numbers; mkdir src; echo new > src/new; echo secret > ignored")
	p.want("the count as the turn ends", api.Get().Changes, &rpc.Changes{Files: 2, Added: 2, Removed: 1})
	p.wantText(p.Run("list"), "done", "+2 -1 in 2 files")

	// The person's edits are next to the agent's, and move its lines.
	p.sh("sed -i '1i top' numbers; sed -i s/^6$/six/ numbers; echo mine > between")
	end := p.begin(api)
	p.sh("sed -i s/^15$/fifteen/ numbers; git mv .gitignore .ignored; echo ignored > .git/info/exclude")
	during := p.diff("api")
	p.want("running and through", []any{during.Running, during.Through}, []any{true, 1})
	end()
	p.sh("echo mine > after")

	both := []string{"renamed .ignored +0 -0", "modified numbers +2 -2", "added src/new +1 -0"}
	p.wantFiles(during, both...)
	p.wantFiles(p.diff("api"), both...)
	p.wantFiles(p.diff("api", "--turn", "1"), "modified numbers +1 -1", "added src/new +1 -0")
	p.wantFiles(p.diff("api", "--all", "--", "src"), "added src/new +1 -0")
	p.want("a path from a folder", p.sh("cd src; agentd diff api --stat -- new | tail -1"), "+1 -0 in 1 file")
	p.want("the branch's files", len(p.diff("api", "--branch").Files), 6)
	turns := p.turns("api")
	p.want("the turns", []any{*turns[0].Changes, *turns[1].Changes, turns[1].Approximate, turns[1].Shared},
		[]any{rpc.Changes{Files: 2, Added: 2, Removed: 1}, rpc.Changes{Files: 2, Added: 1, Removed: 1}, false, false})

	p.sh("git gc -q --prune=now; agentd diff api | git apply --reverse")
	p.want("what the patch leaves", p.sh("git diff HEAD --stat=40 -- numbers | tail -1; ls"),
		"1 file changed, 2 insertions(+), 1 deletion(-)\nafter\nbefore\nbetween\nignored\nnumbers")
	p.refuses(4, "has no turn 3", "diff", "api", "--turn", "3")
	p.refuses(2, "not in the work tree", "diff", "api", "--", "../elsewhere")
	p.refuses(4, "no branch or commit", "diff", "api", "--base", "--help")
}

func TestEditorsGetBothSides(t *testing.T) {
	p := newProject(t)
	api := p.start("api")
	p.turn(api, `sed -i s/^5$/five/ numbers; printf 'caf\351\n' > latin; ln -s /etc link`)
	var diff rpc.Diff
	p.MustCall(rpc.MethodAgentDiff, rpc.DiffParams{Agent: "api", Hunks: true}, &diff)
	read := func(params rpc.FileParams) string {
		var content rpc.Content
		params.Agent = "api"
		if err := p.Call(rpc.MethodAgentFile, params, &content); err != nil {
			return rpc.AsError(err).Error()
		}
		data, _ := content.Bytes()
		return string(data)
	}
	latin, numbers := diff.Files[0], diff.Files[2]
	p.want("the hunks", numbers.Hunks, []rpc.Hunk{{OldStart: 5, OldLines: 1, NewStart: 5, NewLines: 1, Text: "five"}})
	p.wantText(read(rpc.FileParams{Blob: numbers.OldBlob}), "4\n5\n6")
	p.wantText(read(rpc.FileParams{Blob: numbers.NewBlob}), "4\nfive\n6")
	p.want("bytes that are not UTF-8", read(rpc.FileParams{Blob: latin.NewBlob}), "caf\xe9\n")
	p.want("by an absolute path", read(rpc.FileParams{Path: p.Path("latin")}), "caf\xe9\n")
	p.want("a link", read(rpc.FileParams{Path: "link"}), "/etc")
	p.WriteFile("../outside", "private")
	p.sh("ln -s .. up")
	p.wantText(read(rpc.FileParams{Path: "up/outside"}), "there is no file")
	p.wantText(read(rpc.FileParams{Blob: "HEAD:numbers"}), "is not the oldBlob")
	p.want("a file at its limit", read(rpc.FileParams{Blob: latin.NewBlob, MaxBytes: 5}), "caf\xe9\n")
	p.wantText(read(rpc.FileParams{Blob: latin.NewBlob, MaxBytes: 4}), "it has over 4 bytes")
	p.wantText(read(rpc.FileParams{Path: "latin", MaxBytes: 4}), "it has over 4 bytes")
	p.wantText(read(rpc.FileParams{Path: "latin", MaxBytes: -1}), "cannot be negative")

	compare := func(oldBlob, newBlob string) string {
		var patch rpc.Content
		if err := p.Call(rpc.MethodAgentCompare, rpc.CompareParams{Agent: "api", OldBlob: oldBlob, NewBlob: newBlob}, &patch); err != nil {
			return rpc.AsError(err).Reason
		}
		return patch.Text
	}
	p.sh("git config diff.context 1; git config color.ui always; git config diff.external false")
	p.wantText(compare(numbers.OldBlob, numbers.NewBlob), "\n@@ -2,7 +2,7 @@\n 2\n 3\n 4\n-5\n+five\n 6\n 7\n 8\n")
	p.want("equal sides", compare(numbers.OldBlob, numbers.OldBlob), "")
	p.want("an option as a side", compare(numbers.OldBlob, "--stat"), "badBlob")
	p.want("a commit as a side", compare(p.sh("git rev-parse HEAD"), numbers.NewBlob), "noFile")
}

func TestATerminalGetsGitsPagerAndColours(t *testing.T) {
	p := newProject(t)
	p.turn(p.start("api"), `printf 'title \033]0;x\007\n' > new`)
	paged := filepath.Join(p.Root, "paged")
	p.sh("git config core.pager 'cat > " + paged + "'; git config color.diff.new blue")
	window := attachtest.NewWindow(t, attachtest.Options{Cols: 80, Rows: 24})
	window.Shell(p.Command("diff", "api"))
	window.AwaitEnd(0)
	p.wantText(p.sh("cat "+paged), "\x1b[34m+title ␛]0;x␇\x1b[m")
	if piped := p.Run("diff", "api"); !strings.Contains(piped, "\n+title \x1b]0;x\x07") {
		t.Fatalf("a pipe got %q", piped)
	}
}

func TestWithoutCheckpointsAllElseWorks(t *testing.T) {
	p := newProject(t)
	api := p.start("api")
	config := filepath.Join(p.AgentdHome, "config.toml")
	p.WriteFile(config, "checkpoints = false\n")
	p.turn(api, "echo new > new")
	p.refuses(5, "checkpoints = false", "diff", "api")
	p.want("refs", p.sh("git for-each-ref refs/agentd"), "")

	p.WriteFile(config, "")
	p.refuses(5, "turn 1 of api has no checkpoint", "diff", "api")
	p.sh("rm -rf .git")
	p.turn(api, "echo more >> new")
	p.refuses(5, "not in a git work tree", "diff", "api")
	p.wantText(p.turns("api")[1].NoCheckpoint, "not in a git work tree")

	p.sh("git init -q ~")
	p.turn(api, "echo more >> new")
	p.refuses(5, "is your home folder", "diff", "api")
}
