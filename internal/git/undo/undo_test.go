package undo

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"agentd/rpc"
)

func TestUndo(t *testing.T) {
	const numbers = "seq 1 20 > f; commit; "
	const crlf = `seq 1 20 | sed 's/$/\r/' > f; `
	// sub changes a line of a file, as sed -i does on one system only.
	const sub = `sub() { sed "$2" "$1" > .git/t; cat .git/t > "$1"; }; `
	cases := map[string]struct {
		before, turn, later string
		only                []string
		// want makes the expected files from those of before. With refusal, nothing may change.
		want, refusal, note string
	}{
		"a later edit to another part stays": {before: numbers, turn: "sub f s/^2$/agent/", later: "sub f s/^18$/person/", want: "sub f s/^18$/person/"},
		"a conflict in one file stops all": {before: numbers, turn: "sub f s/^2$/agent/; echo new > g", later: "sub f s/agent/person/",
			refusal: "f has been edited since, on or next"},
		"an edit to a new file":     {turn: "echo a > g", later: "echo b >> g", refusal: "g has been edited since"},
		"a new file made runnable":  {turn: "echo a > g", later: "chmod +x g", refusal: "g has been edited since"},
		"a deleted file made again": {before: numbers, turn: "rm f", later: "echo mine > f", refusal: "f has been made anew"},
		"an edited file deleted":    {before: numbers, turn: "echo 21 >> f", later: "rm f", refusal: "f has been deleted"},
		"an edited binary file":     {before: `printf 'a\0' > b`, turn: `printf b >> b`, later: `printf c >> b`, refusal: "is binary"},
		"already taken back":        {before: numbers, turn: "echo 21 >> f; echo a > g", later: "seq 1 20 > f; rm g"},
		"a commit stays":            {before: numbers, turn: "echo 21 >> f; echo a > g; commit"},
		"later edits go back with a rename": {before: numbers, turn: "mv f g; sub g s/^2$/agent/", later: "sub g s/^18$/person/",
			want: "sub f s/^18$/person/"},
		"a later rename is followed": {before: numbers, turn: "sub f s/^2$/agent/", later: "mv f g", want: "mv f g"},
		"paths":                      {turn: "mkdir d d2; echo a > d/a; echo b > d2/b", only: []string{"d"}, want: "mkdir d2; echo b > d2/b"},
		"one name of a rename":       {before: numbers, turn: "mv f g", only: []string{"g"}},
		"a path is no pattern":       {turn: "echo a > a", only: []string{"*"}, refusal: "changed nothing at"},
		"names like magic":           {turn: `echo a > ':(top)x'; echo b > '"q\'; echo c > '*'`},
		"a file became a folder":     {before: numbers, turn: "rm f; mkdir -p f/g f/empty; echo a > f/g/h"},
		"a folder became a link":     {before: "mkdir d e; echo a > d/a; echo b > e/a", turn: "rm -r d; ln -s e d"},
		"a later file in the folder": {before: numbers, turn: "rm f; mkdir f; echo a > f/a", later: "echo b > f/b", refusal: "f has f/b in its way"},
		"nothing goes through a link": {before: "mkdir d e; echo a > d/a; echo b > e/b", turn: "rm -r d", later: "ln -s e d",
			refusal: "d/a has d in its way"},
		"a pipe is never read": {before: numbers, turn: "rm f", later: "mkfifo f", refusal: "in its way"},
		"permissions stay":     {before: numbers + "chmod 600 f", turn: "echo 21 >> f; chmod 700 f"},
		"a later mode stays":   {before: numbers, turn: "echo 21 >> f", later: "chmod 750 f", want: "chmod 750 f"},
		"an edit that git is told to overlook": {before: numbers + "git update-index --assume-unchanged f", turn: "sub f s/^2$/agent/",
			later: "sub f s/^18$/person/", want: "sub f s/^18$/person/"},
		"a file that the turn stopped ignoring": {before: "echo .env > .gitignore; echo secret > .env", turn: "rm .gitignore; echo a > g", note: ".env"},
		"a file that the turn began to ignore": {before: "echo a > data", turn: "echo data > .gitignore; echo b >> data", want: "echo b >> data",
			note: "data"},
		"an ignored file that the turn staged": {before: "echo .env > .gitignore; echo secret > .env", turn: "git add -f .env", note: ".env"},
		"a file that is ignored since": {turn: "echo a > out", later: "echo out > .gitignore", want: "echo a > out; echo out > .gitignore",
			note: "out"},
		"a file that was too large": {before: "dd if=/dev/zero of=big bs=1 count=0 seek=11000000", turn: "echo a > big; echo b > g", want: "echo a > big",
			note: "no checkpoint holds them: big"},
		"a submodule": {before: "git init -q s; (cd s; echo a > a; commit); commit", turn: "(cd s; echo b > a; commit)", want: "echo b > s/a",
			note: "submodules: s"},
		"CRLF that git converts": {before: "git config core.autocrlf true; " + crlf + "cp f g; commit", turn: "sub f s/^19/agent/; rm g",
			later: "sub f s/^5/person/", want: "sub f s/^5/person/"},
		"CRLF that git would not write": {before: "git config core.autocrlf input; " + crlf + "commit", turn: "sub f s/^19/agent/"},
		"LF that git would not write":   {before: "git config core.autocrlf true; " + numbers, turn: "sub f s/^19/agent/"},
		"mixed line ends": {before: "echo '* text' > .gitattributes; " + crlf + "seq 21 25 >> f; commit", turn: "sub f s/^9/agent/",
			later: "sub f s/^23/person/", want: "sub f s/^23/person/"},
		"the turn changed line ends": {before: crlf, turn: "seq 1 20 > f"},
		"a filter": {
			before: "git config filter.x.clean 'tr 0-9 a-j'; git config filter.x.smudge 'tr a-j 0-9'; echo '[fg] filter=x' > .gitattributes; seq 5 > g; " + numbers,
			turn:   "sub f s/^2$/222/; rm g", later: "sub f s/^18$/888/", want: "sub f s/^18$/888/"},
		"a sparse checkout": {before: "mkdir in out; seq 9 > in/f; seq 9 > out/f; commit; git sparse-checkout set in", turn: "echo a >> in/f"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			r.sh(c.before)
			want := r.files()
			turn := r.turn(func() { r.sh(sub + c.turn) })
			turn.Only = c.only
			r.sh(sub + c.later)
			files, state := r.files(), r.gitState()
			plan, err := r.PlanUndo(t.Context(), turn)
			r.wantFiles("after the plan", files)
			if c.refusal != "" {
				if err == nil || rpc.AsError(err).Code != rpc.CodeRefused || !strings.Contains(err.Error(), c.refusal) {
					t.Fatalf("got %v, want a refusal with %q", err, c.refusal)
				}
				return
			}
			undone := r.apply(plan, err)
			if c.want != "" {
				expected := newRepo(t)
				expected.sh(sub + c.before + "\n" + c.want)
				want = expected.files()
			}
			r.wantFiles("after the undo", want)
			if notes := strings.Join(plan.Notes, " "); !strings.Contains(notes, c.note) || (notes == "") != (c.note == "") {
				t.Errorf("the notes are %q, want %q in them", notes, c.note)
			}
			r.apply(r.PlanRedo(t.Context(), undone))
			r.wantFiles("after the redo", files)
			if r.gitState() != state {
				t.Error("the index or a ref has changed")
			}
		})
	}
}

func TestRedoKeepsEditsMadeSinceTheUndo(t *testing.T) {
	r := newRepo(t)
	r.sh("seq 1 9 > f")
	undone := r.apply(r.PlanUndo(t.Context(), r.turn(func() { r.sh("seq 0 9 > f") })))
	r.sh("seq 1 10 > f")
	plan, err := r.PlanRedo(t.Context(), undone)
	r.apply(plan, err)
	if got := r.files()["f"].data; got != "0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n" {
		t.Errorf("the file has %q", got)
	}
	if want := (rpc.UndoFile{Path: "f", Status: "modified", Added: 1, Merged: true}); plan.Shown[0] != want {
		t.Errorf("it shows %+v", plan.Shown)
	}
}

func TestEmptiedFoldersGoUnlessAProgramWorksThere(t *testing.T) {
	r := newRepo(t)
	r.InUse = []string{filepath.Join(r.root(), "cwd")}
	r.apply(r.PlanUndo(t.Context(), r.turn(func() { r.sh("mkdir -p cwd/new other/deep; echo a > cwd/new/a; echo b > other/deep/b") })))
	r.sh("test -d cwd; test ! -e cwd/new; test ! -e other")
}

// everyKind returns a repository with the plan of an undo that removes, restores and replaces files, links and folders.
func everyKind(t *testing.T) (r *repo, turn Turn, undone, current files) {
	r = newRepo(t)
	r.sh("mkdir -p d/e; echo a > d/e/a; echo b > b; echo c > c; ln -s b link")
	undone = r.files()
	turn = r.turn(func() { r.sh("rm -r d c link; echo d > d; echo more >> b; mkdir c; echo new > c/new; ln -s d link") })
	return r, turn, undone, r.files()
}

func TestAKillAtAnyStepIsRolledBackOrFinished(t *testing.T) {
	t.Parallel()
	r, turn, undone, current := everyKind(t)
	for step := 0; ; step++ {
		plan, err := r.PlanUndo(t.Context(), turn)
		r.must(err)
		killed := r.killedAt(step, func() { r.apply(plan, nil) })
		var recovery Recovery
		// The recovery is killed too, a little later each time.
		for again := 0; r.killedAt(again, func() { recovery, err = r.Recover(t.Context(), r.journalled(plan)) }); again++ {
		}
		if err != nil || recovery != (Recovery{Finished: !killed}) {
			t.Fatalf("after a kill at step %d: %+v, %v", step, recovery, err)
		}
		if !killed {
			r.wantFiles("when finished", undone)
			return
		}
		r.wantFiles(fmt.Sprint("after a kill at step ", step), current)
	}
}

func TestAFailureAtAnyStepPutsAllBack(t *testing.T) {
	t.Parallel()
	r, turn, undone, current := everyKind(t)
	for step := 0; ; step++ {
		plan, err := r.PlanUndo(t.Context(), turn)
		r.must(err)
		left := step
		r.beforeWrite = func() error {
			if left--; left == -1 {
				return syscall.ENOSPC
			}
			return nil
		}
		settled, err := r.Apply(t.Context(), plan)
		if err == nil {
			r.wantFiles("with no failure", undone)
			return
		}
		if !settled || rpc.AsError(err).Reason != "notWritten" {
			t.Fatalf("a failure at step %d gave %v", step, err)
		}
		r.wantFiles(fmt.Sprint("after a failure at step ", step), current)
	}
}

func TestASaveDuringAnUndoIsNeverOverwritten(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.sh("echo a > a; echo b > b")
	turn := r.turn(func() { r.sh("echo 1 >> a; echo 2 >> b") })
	// Two files are staged, and then two are renamed.
	for step := range 4 {
		r.sh("echo b > b; echo 2 >> b")
		want := r.files()
		want["b"] = file{want["b"].mode, "a person's\n"}
		plan, err := r.PlanUndo(t.Context(), turn)
		r.must(err)
		r.beforeWrite = func() error {
			if step--; step == -1 {
				return os.WriteFile(filepath.Join(r.root(), "b"), []byte("a person's\n"), 0o644)
			}
			return nil
		}
		if settled, err := r.Apply(t.Context(), plan); !settled || err == nil || rpc.AsError(err).Reason != "changed" {
			t.Fatalf("got %v", err)
		}
		r.wantFiles("after the refusal", want)
	}
}

func TestRecoveryLeavesWhatWasEditedAfterTheKill(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.sh("for f in a b c; do echo $f > $f; done")
	plan, err := r.PlanUndo(t.Context(), r.turn(func() { r.sh("for f in a b c; do echo agent >> $f; done") }))
	want := r.files()
	r.killedAt(5, func() { r.apply(plan, err) })
	r.sh("echo person >> a")
	want["a"] = r.files()["a"]
	if recovery, err := r.Recover(t.Context(), plan.Files); err != nil || recovery != (Recovery{Edited: "a"}) {
		t.Errorf("got %+v, %v", recovery, err)
	}
	r.wantFiles("after the recovery", want)
}
