package checkpoint

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentd/internal/git"
	"agentd/rpc"
)

// repo is a repository with one commit, whose owner has no name for git but in the scripts of the test.
type repo struct {
	*testing.T
	git      git.Git
	recorder *Recorder
}

func newRepo(t *testing.T, initFlags string) repo {
	t.Parallel()
	home := t.TempDir()
	g := git.Git{Program: "git", Dir: t.TempDir(), Env: rpc.Env{"HOME": home, "PATH": os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM": "1"}}
	r := repo{t, g, NewRecorder(g, filepath.Join(home, "index"))}
	r.sh("git init -q --template= -b main " + initFlags + "; seq 20 > a; mkdir d; echo b > d/b; echo '*.log' > .gitignore; git add .; git commit -qm first")
	return r
}

func (r repo) sh(script string) string {
	r.Helper()
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Dir = r.git.Dir
	cmd.Env = append(r.git.Env.Pairs(), "GIT_AUTHOR_NAME=T", "GIT_COMMITTER_NAME=T", "EMAIL=t@example.com", "GIT_OPTIONAL_LOCKS=0")
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// take also checks that the snapshot changed nothing in the git directory but objects.
func (r repo) take() string {
	r.Helper()
	before := r.gitFiles()
	taken, err := r.recorder.Take(r.Context())
	if err != nil {
		r.Fatal(err)
	}
	if after := r.gitFiles(); after != before {
		r.Fatalf("the git directory was\n%s\nand is\n%s", before, after)
	}
	return taken.Tree
}

// gitFiles returns the names and contents of the files in the git directory, but for objects.
func (r repo) gitFiles() string {
	var all strings.Builder
	_ = filepath.WalkDir(filepath.Join(r.git.Dir, ".git"), func(path string, entry fs.DirEntry, _ error) error {
		if entry.Name() == "objects" {
			return fs.SkipDir
		}
		data, _ := os.ReadFile(path)
		fmt.Fprintf(&all, "%s %q\n", path, data)
		return nil
	})
	return all.String()
}

func (r repo) turn(script string) Span {
	r.Helper()
	from := r.take()
	r.sh(script)
	return Span{From: from, To: r.take()}
}

func (r repo) wantFiles(d Difference, want string) {
	r.Helper()
	var got []string
	for _, file := range must(d.Files(r.Context())) {
		counts := fmt.Sprintf("+%d-%d", file.Added, file.Removed)
		if file.Skipped {
			counts = "skipped"
		} else if file.Binary {
			counts = "binary"
		}
		got = append(got, fmt.Sprintf("%.1s %s %s", file.Status, file.Path, counts))
	}
	if strings.Join(got, ", ") != want {
		r.Fatalf("got  %q\nwant %q", strings.Join(got, ", "), want)
	}
}

func (r repo) compose(spans ...Span) Difference {
	return must(new(Composer).Compose(r.Context(), r.git, spans...))
}

func TestWhatATurnChanged(t *testing.T) {
	const conflict = "git switch -qc other; echo other > d/b; git commit -qam other; git switch -q main; echo main > d/b; git commit -qam main; "
	for name, c := range map[string]struct{ init, before, turn, want string }{
		"the same size in the same second": {"", "echo c > d/b", "echo d > d/b", "m d/b +1-1"},
		"staged and committed":             {"", "", "echo x >> a; git commit -qam x; echo y > y; git add y", "m a +1-0, a y +1-0"},
		"ignored":                          {"", "echo 1 > kept.log; git add -f kept.log", "echo 2 > kept.log; echo 2 > new.log", "m kept.log +1-1"},
		"a tracked file that comes back":   {"", "rm a", "echo back > a", "a a +1-0"},
		"a file for a folder":              {"", "", "rm -r d a; echo file > d; mkdir a; echo in > a/in", "d a +0-20, a a/in +1-0, a d +1-0, d d/b +0-1"},
		"a link for a folder":              {"", "", "mv d e; ln -s e d", "a d +1-0, r e/b +0-0"},
		"a mode, a pipe and a binary":      {"", "", `chmod +x a; rm d/b; mkfifo d/b pipe; printf '\0' > zero`, "m a +0-0, d d/b +0-1, a zero binary"},
		"odd names":                        {"", "", `for n in ' s' -n ':(x)*' "$(printf 'l\nf')"; do echo 1 > "./$n"; done`, "a  s +1-0, a -n +1-0, a :(x)* +1-0, a l\nf +1-0"},
		"an unborn branch":                 {"", "rm -rf .git; git init -q", "echo x >> a", "m a +1-0"},
		"a merge in progress":              {"", conflict + "git merge other || :", "echo both > d/b", "m d/b +1-5"},
		"a rebase in progress":             {"", conflict + "git rebase other || :", "echo both > d/b", "m d/b +1-5"},
		"a sparse checkout":                {"", "git sparse-checkout set --sparse-index none", "echo x >> a", "m a +1-0"},
		"files that git overlooks":         {"", "git update-index --assume-unchanged a; git update-index --skip-worktree d/b", "echo x >> a; echo x >> d/b", "m a +1-0, m d/b +1-0"},
		"a split index":                    {"", "git config core.splitIndex true; git update-index --split-index", "echo x >> a", "m a +1-0"},
		"a locked index":                   {"", "touch .git/index.lock", "echo x >> a", "m a +1-0"},
		"line ends":                        {"", "git config core.autocrlf true; git config core.safecrlf true; rm a; git checkout -q a", `printf 'x\r\n' >> a; echo lf > lf`, "m a +1-0, a lf +1-0"},
		"a clean filter":                   {"", "git config filter.one.clean 'head -1'; echo '*.big filter=one' > .gitattributes", "seq 9 > x.big", "a x.big +1-0"},
		"hooks":                            {"", `h=.git/hooks/post-index-change; mkdir -p .git/hooks; printf '#!/bin/sh\ntouch .git/ran\n' > $h; chmod +x $h`, "echo x >> a", "m a +1-0"},
		"a submodule":                      {"", "git init -q s; git -C s commit -q --allow-empty -m 1; git add s", "git -C s commit -q --allow-empty -m 2; touch s/dirt", "m s +1-1"},
		"a nested repository":              {"", "mkdir n; echo 1 > n/one", "git init -q n; echo x >> a", "m a +1-0, a n/ skipped"},
		"a large file":                     {"", "echo 1 > grows; truncate -s 11M stays", "truncate -s 11M grows new", "m grows skipped, a new skipped"},
		"a large folder":                   {"", "", "mkdir -p x/y; echo 1 > x/one; truncate -s 10M $(seq -f x/y/%g 21)", "a x/one +1-0, a x/y/ skipped"},
		"long ids":                         {"--object-format=sha256", "", "rm a; truncate -s 11M new", "d a +0-20, a new skipped"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t, c.init)
			r.take()
			r.sh(c.before)
			span := r.turn(c.turn)
			r.wantFiles(r.compose(span), c.want)
			r.recorder = NewRecorder(r.git, filepath.Join(t.TempDir(), "index"))
			if afresh := r.take(); afresh != span.To {
				t.Fatalf("a new recorder finds other files:\n%s", r.sh("git diff-tree -r "+span.To+" "+afresh))
			}
		})
	}
}

func TestAFullFolderTakesNoOtherFileWithIt(t *testing.T) {
	others := []string{"checkpoint_test.go"}
	for n := range MaxFolderFiles + 1 {
		others = append(others, fmt.Sprint("modules/", n))
	}
	recorded, markers := selectFiles(".", others)
	if len(recorded) != 1 || len(markers) != 1 || markers["modules/"+folderMarker] == "" {
		t.Fatalf("%d files are recorded, and the markers are %v", len(recorded), markers)
	}
}

func TestRefsKeepTreesFromGC(t *testing.T) {
	r := newRepo(t, "")
	r.sh("git config commit.gpgSign true; echo 1 > unkept")
	r.take()
	r.sh("git gc -q --prune=now")
	span := r.turn("echo x > x; truncate -s 11M large")
	for _, turn := range []int{1, 10} {
		if err := Keep(t.Context(), r.git, TurnRef("a-1", turn), "a turn", span.From, span.To); err != nil {
			t.Fatal(err)
		}
	}
	if err := Drop(t.Context(), r.git, TurnRef("a-1", 1)); err != nil {
		t.Fatal(err)
	}
	r.sh("git gc -q --prune=now; git fsck --strict")
	r.wantFiles(r.compose(span), "a large skipped, a x +1-0")

	if err := Drop(t.Context(), r.git, Refs("a-1")); err != nil {
		t.Fatal(err)
	}
	r.sh("git gc -q --prune=now")
	if _, err := new(Composer).Compose(t.Context(), r.git, span); err == nil {
		t.Fatal("trees that are gone were compared")
	}
}

func TestEditsBetweenTurnsAreLeftOut(t *testing.T) {
	for name, c := range map[string]struct {
		first, between, second, want string
		mixed                        bool
	}{
		"on the next line":   {"echo x >> a", "echo mine >> a", "echo y >> a", "+x +y", false},
		"above and below":    {"sed -i 5,6d a", "sed -i '1d; $d' a", "sed -i s/^9$/nine/ a", "-5 -6 -9 +nine", false},
		"put back":           {"sed -i 5d a", "seq 2 20 > a", "echo y >> a", "+y", false},
		"on the same line":   {"sed -i s/^5$/five/ a", "sed -i 's/five/FIVE/; 1d' a", "echo y >> a", "-5 +FIVE +y", true},
		"with no line end":   {"printf x >> a", "sed -i 1d a", "sed -i 2d a", "-3 +x", false},
		"taken back in turn": {"echo x > x", "echo mine >> a", "rm x", "", false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t, "")
			r.sh("git config diff.noprefix true; git config diff.external false; git config diff.interHunkContext 9")
			first := r.turn(c.first)
			r.sh(c.between)
			difference := r.compose(first, r.turn(c.second))
			lines := slices.DeleteFunc(strings.Split(must(difference.Patch(t.Context())), "\n"), func(line string) bool {
				return len(line) < 2 || !strings.Contains("+-", line[:1]) || line[1] == line[0]
			})
			if got := strings.Join(lines, " "); got != c.want || len(difference.Mixed) > 0 != c.mixed {
				t.Fatalf("got %q, mixed in %q; want %q", got, difference.Mixed, c.want)
			}
		})
	}
}

func TestAComposerGoesOnFromItsLastSum(t *testing.T) {
	r := newRepo(t, "")
	var composer Composer
	var spans []Span
	for n := 1; n <= 3; n++ {
		r.sh("echo mine >> a")
		spans = append(spans, r.turn("echo x >> a; echo x >> d/b"))
		r.wantFiles(must(composer.Compose(t.Context(), r.git, spans...)), fmt.Sprintf("m a +%d-0, m d/b +%[1]d-0", n))
	}
	spans[0].Without = []string{"a"}
	r.wantFiles(must(composer.Compose(t.Context(), r.git, spans...)), "m a +2-0, m d/b +3-0")
}

func TestAPatchMakesTheSameFiles(t *testing.T) {
	r := newRepo(t, "")
	span := r.turn(`mv d e; chmod +x a; printf 'x\r\ny' >> a; printf '\0\1' > zero; ln -s a link; touch empty; printf 'caf\351\n' > "$(printf 'é "\t')"`)
	difference := r.compose(span)
	files := must(difference.Files(t.Context()))
	if hunks, err := difference.Hunks(t.Context()); err != nil || hunks[files[len(files)-1].Path][0].Text != "caf" {
		t.Fatalf("the hunks: %v, %v", hunks, err)
	}
	r.sh("git stash -qu")
	must(r.git.Reading(must(difference.Patch(t.Context()))).Run(t.Context(), "apply"))
	if r.take() != span.To {
		t.Fatal("the patch made other files")
	}
}

func TestListerRemembersTheLatestTwoLists(t *testing.T) {
	r := newRepo(t, "")
	first, second := r.compose(r.turn("echo x >> a; echo y > y")), r.compose(r.turn("echo z > z"))
	var lister Lister
	count := func(d Difference) (int, error) {
		files, err := lister.Files(t.Context(), d)
		for i := range files {
			if files[i].Hunks != nil {
				t.Error("a list has what an earlier caller added to it")
			}
			files[i].Hunks = []rpc.Hunk{{}}
		}
		return len(files), err
	}
	if got := []int{must(count(first)), must(count(first.Only([]string{"y"}))), must(count(second))}; !slices.Equal(got, []int{2, 1, 1}) {
		t.Fatalf("the lists have %v files", got)
	}
	r.sh("rm -rf .git")
	for _, d := range []Difference{second, first.Only([]string{"y"}), second} {
		if _, err := count(d); err != nil {
			t.Errorf("git was asked again: %v", err)
		}
	}
	if _, err := count(first); err == nil {
		t.Error("a third list was remembered")
	}
}
