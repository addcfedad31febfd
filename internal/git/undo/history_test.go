package undo

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"agentd/internal/git/checkpoint"
	"agentd/rpc"
)

func TestMain(m *testing.M) {
	syscall.Umask(0o022)
	// Each history runs git some hundreds of times. The command line may ask for more, as make soak does.
	_ = flag.Set("rapid.checks", "4")
	m.Run()
}

// names are where a history puts files. Some are the folders of others.
func names() []string {
	all := []string{"a", "b.txt", "d", "d/e", "d/e/f", "d/g", "with space", "-dash", "new\nline", "日本語/ü", ":colon*"}
	if runtime.GOOS == "linux" {
		all = append(all, "latin-\xe9")
	}
	return all
}

// history is a repository in which an agent and a person take turns. Each line, link and binary
// file that they write has a word of its own, such as "person12.", by which it is found again.
type history struct {
	*repo
	t        *rapid.T
	converts bool
	words    int
	turns    []pastTurn
	// moves counts the renames and undos so far, after which a file may be elsewhere.
	moves int
	tally map[string]int
}

type pastTurn struct {
	Turn
	before, after files
	moves         int
}

// No work is destroyed, whatever has happened in the work tree.
func TestRandomHistories(t *testing.T) {
	t.Parallel()
	tally := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		h := &history{repo: newRepo(t), t: t, tally: tally}
		autocrlf := rapid.SampledFrom([]string{"false", "true", "false", "input"}).Draw(t, "autocrlf")
		h.converts = autocrlf != "false"
		h.sh("git config core.autocrlf " + autocrlf + "; echo '*.ignored' > .gitignore; echo a > a.ignored; commit")
		for range 4 {
			h.create("person", h.name())
		}
		for range rapid.IntRange(2, 4).Draw(t, "rounds") {
			h.takeTurn()
			for range rapid.IntRange(0, 3).Draw(t, "a person's edits") {
				h.edit("person")
			}
			h.undo(h.turns[len(h.turns)-1-rapid.IntRange(0, len(h.turns)-1).Draw(t, "turns back")])
		}
	})
	t.Log(tally)
}

func (h *history) word(who string) string {
	h.words++
	return fmt.Sprintf("%s%d.", who, h.words)
}

func (h *history) name() string { return rapid.SampledFrom(names()).Draw(h.t, "name") }

// clear makes room for a file, and returns its full path.
func (h *history) clear(path string) string {
	if s, _ := lookAt(h.root(), path); s.blocker != "" {
		h.must(os.Remove(filepath.Join(h.root(), s.blocker)))
	}
	full := filepath.Join(h.root(), path)
	h.must(os.RemoveAll(full))
	h.must(os.MkdirAll(filepath.Dir(full), 0o755))
	return full
}

func (h *history) create(who, path string) {
	full, kind := h.clear(path), rapid.SampledFrom([]string{"\n", "\r\n", "\n", "binary", "link"}).Draw(h.t, "kind")
	data := "\x00\xff" + h.word(who)
	switch kind {
	case "link":
		h.must(os.Symlink(h.word(who), full))
		return
	case "\n", "\r\n":
		data = ""
		for range 12 {
			data += h.word(who) + kind
		}
	}
	h.must(os.WriteFile(full, []byte(data), 0o644))
}

func (h *history) edit(who string) {
	all := h.files()
	paths := slices.DeleteFunc(names(), func(name string) bool { return all[name] == file{} })
	what := rapid.SampledFrom([]string{"line", "line", "line", "create", "rename", "delete", "chmod", "stage", "commit", "stash", "ignored"}).Draw(h.t, who)
	if what == "create" || len(paths) == 0 {
		h.create(who, h.name())
		return
	}
	path := rapid.SampledFrom(paths).Draw(h.t, "file")
	f, full := all[path], filepath.Join(h.root(), path)
	switch {
	case what == "line" && f.mode.IsRegular():
		lines, end := slices.Collect(strings.Lines(f.data)), "\n"
		if strings.Contains(f.data, "\r\n") {
			end = "\r\n"
		}
		at := rapid.IntRange(0, len(lines)-1).Draw(h.t, "line")
		lines = slices.Replace(lines, at, at+rapid.IntRange(0, 1).Draw(h.t, "replaced"), h.word(who)+end)
		h.must(os.WriteFile(full, []byte(strings.Join(lines, "")), 0))
	case what == "rename":
		aside := filepath.Join(h.root(), ".git", "aside")
		h.must(os.Rename(full, aside))
		h.must(os.Rename(aside, h.clear(h.name())))
		h.moves++
	case what == "delete":
		h.must(os.Remove(full))
	case what == "chmod" && f.mode.IsRegular():
		h.must(os.Chmod(full, f.mode^0o111))
	case what == "stage":
		h.run("--literal-pathspecs", "add", "--", path)
	case what == "commit":
		h.sh("commit || true")
	case what == "stash":
		h.sh(`id=$(git -c user.name=p -c user.email=p@localhost stash create) && [ -n "$id" ] && git stash store -q "$id" || true`)
	case what == "ignored":
		h.must(os.WriteFile(filepath.Join(h.root(), "a.ignored"), []byte(h.word("ignored")), 0o644))
		h.must(os.WriteFile(filepath.Join(h.root(), h.word(who)+"ignored"), []byte("x"), 0o644))
	}
}

// unseen checks that do changes nothing that git shows.
func (h *history) unseen(do func()) {
	status := func() string {
		return h.run("status", "--porcelain=v2", "--branch", "--untracked-files=all", "--ignored") + h.gitState()
	}
	before, files := status(), h.files()
	do()
	if status() != before {
		h.t.Fatalf("git status, the index, HEAD or the stash has changed")
	}
	h.wantFiles("after what should change no file", files)
}

func (h *history) takeTurn() {
	turn := pastTurn{Turn: Turn{Now: h.snapshot}, before: h.files()}
	var err error
	h.unseen(func() { turn.Start, err = h.snapshot(h.t.Context()) })
	h.must(err)
	for range rapid.IntRange(1, 5).Draw(h.t, "the agent's edits") {
		h.edit("agent")
	}
	h.unseen(func() {
		turn.End, err = h.snapshot(h.t.Context())
		h.must(err)
		h.must(checkpoint.Keep(h.t.Context(), h.Git, checkpoint.TurnRef("a", len(h.turns)), "turn", turn.Start, turn.End))
	})
	turn.after, turn.moves = h.files(), h.moves
	h.turns = append(h.turns, turn)
}

func (h *history) undo(turn pastTurn) {
	ctx, before, state, ignored := h.t.Context(), h.files(), h.gitState(), h.ignoredFiles()
	var plan *Plan
	var err error
	h.unseen(func() { plan, err = h.PlanUndo(ctx, turn.Turn) })
	untouched := maps.Equal(before, turn.after)
	if err != nil {
		if h.tally["refused"]++; untouched || rpc.AsError(err).Reason != "conflict" {
			h.t.Fatalf("the undo failed: %v", err)
		}
		return
	}
	h.must(checkpoint.Keep(ctx, h.Git, checkpoint.Refs("a")+"undo/1", "undo", plan.Before, plan.After))
	if h.killedAt(rapid.IntRange(0, 40).Draw(h.t, "killed at"), func() { h.apply(plan, nil) }) {
		h.tally["killed"]++
		recovery, err := h.Recover(ctx, h.journalled(plan))
		if err != nil || recovery != (Recovery{}) {
			h.t.Fatalf("the recovery gave %+v, %v", recovery, err)
		}
		h.wantFiles("after a recovery", before)
		h.apply(h.PlanUndo(ctx, turn.Turn))
	}
	after := h.files()
	h.checkUndone(turn, before, after)
	if h.tally["undone"]++; slices.ContainsFunc(plan.Shown, func(f rpc.UndoFile) bool { return f.Merged }) {
		h.tally["merged"]++
	}
	if untouched {
		wantSame(h.t, "undoing a turn that nothing followed", h.comparable(after), h.comparable(turn.before))
	}
	// What was taken out is under the ref, and no pruning can lose it.
	h.run("prune", "--expire=now")
	redone := h.apply(h.PlanRedo(ctx, h.journalled(plan)))
	h.wantFiles("after undo and redo", before)
	if rapid.Bool().Draw(h.t, "stays undone") {
		h.apply(h.PlanRedo(ctx, redone))
		h.wantFiles("after taking the redo back", after)
		h.moves++
	}
	if h.gitState() != state || !maps.Equal(h.ignoredFiles(), ignored) {
		h.t.Fatalf("the index, HEAD, the stash or an ignored file was touched")
	}
}

// checkUndone judges an undo by the words in the files.
func (h *history) checkUndone(turn pastTurn, before, after files) {
	atStart, atEnd, kept := wordsIn(turn.before), wordsIn(turn.after), wordsIn(after)
	for word := range wordsIn(before) {
		ofTurn := atEnd[word] && !atStart[word] && strings.HasPrefix(word, "agent")
		// A word that came after the turn's end, or that the turn never touched, is somebody else's.
		if !ofTurn && !kept[word] {
			h.t.Fatalf("the undo lost %s", word)
		}
		if ofTurn && kept[word] && h.moves == turn.moves {
			h.t.Fatalf("the undo left %s", word)
		}
	}
	for path, f := range before {
		ended, undone := turn.after[path], after[path]
		if h.moves != turn.moves || !f.mode.IsRegular() {
			continue
		}
		if ended == turn.before[path] && undone != f {
			h.t.Fatalf("the undo changed %q, which the turn had not", path)
		}
		if ended.data != "" && ended.mode.IsRegular() && ended.mode != f.mode && undone.data != "" && undone.mode != f.mode && turn.before[path].data != "" {
			h.t.Fatalf("the undo lost the later mode of %q", path)
		}
	}
}

func wordsIn(all files) map[string]bool {
	words, pattern := map[string]bool{}, regexp.MustCompile(`(agent|person)\d+\.`)
	for _, f := range all {
		for _, word := range pattern.FindAllString(f.data, -1) {
			words[word] = true
		}
	}
	return words
}

// comparable leaves out what no checkpoint knows: ignored files, and line ends that git converts.
func (h *history) comparable(all files) files {
	known := files{}
	for path, f := range all {
		if h.converts {
			f.data = strings.ReplaceAll(f.data, "\r\n", "\n")
		}
		if !strings.HasSuffix(path, ".ignored") {
			known[path] = f
		}
	}
	return known
}

// ignoredFiles returns the size, time and inode of each, which a write or a replacement would change.
func (h *history) ignoredFiles() map[string]string {
	stamps := map[string]string{}
	paths, _ := fs.Glob(os.DirFS(h.root()), "*.ignored")
	for _, path := range paths {
		info, err := os.Lstat(filepath.Join(h.root(), path))
		h.must(err)
		stat, _ := info.Sys().(*syscall.Stat_t)
		stamps[path] = fmt.Sprint(info.Size(), info.ModTime(), stat.Ino)
	}
	return stamps
}
