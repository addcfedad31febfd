package undo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"agentd/internal/git"
	"agentd/internal/git/checkpoint"
	"agentd/rpc"
)

// tester is what testing.T and rapid.T share.
type tester interface {
	Helper()
	Cleanup(func())
	Fatalf(format string, args ...any)
	Context() context.Context
}

// repo is a real repository, with a recorder as the daemon has.
type repo struct {
	WorkTree
	t        tester
	recorder *checkpoint.Recorder
}

func newRepo(t tester) *repo {
	r := &repo{t: t}
	program, err := exec.LookPath("git")
	r.must(err)
	top, err := os.MkdirTemp("", "undo")
	r.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(top) })
	r.Git = git.Git{Program: program, Dir: filepath.Join(top, "work"), Env: rpc.Env{"HOME": top, "PATH": os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM": "1"}}
	r.Scratch, r.recorder = filepath.Join(top, "scratch"), checkpoint.NewRecorder(r.Git, filepath.Join(top, "index"))
	r.must(os.Mkdir(r.root(), 0o755))
	r.run("init", "--quiet", "--template=")
	return r
}

func (r *repo) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("%v", err)
	}
}

// run is git as a person runs it.
func (r *repo) run(args ...string) string {
	r.t.Helper()
	out, err := r.Git.Setting("user.name=p", "user.email=p@localhost", "gc.auto=0", "maintenance.auto=false").Run(r.t.Context(), args...)
	r.must(err)
	return out
}

// sh runs a script in the work tree, where "commit" commits everything.
func (r *repo) sh(script string) {
	r.t.Helper()
	cmd := exec.Command("sh", "-ec", "umask 022; commit() { git add -A; git -c user.name=p -c user.email=p@localhost commit -qm c; }\n"+script)
	cmd.Dir, cmd.Env = r.root(), r.Git.Env.Pairs()
	if out, err := cmd.CombinedOutput(); err != nil {
		r.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (r *repo) snapshot(ctx context.Context) (string, error) {
	snapshot, err := r.recorder.Take(ctx)
	return snapshot.Tree, err
}

// turn records what work does, as a turn's checkpoints would.
func (r *repo) turn(work func()) Turn {
	r.t.Helper()
	start, err := r.snapshot(r.t.Context())
	r.must(err)
	work()
	end, err := r.snapshot(r.t.Context())
	r.must(err)
	return Turn{Start: start, End: end, Now: r.snapshot}
}

// apply carries a plan out, and returns its files as they come back from a journal.
func (r *repo) apply(plan *Plan, err error) []File {
	r.t.Helper()
	r.must(err)
	_, err = r.Apply(r.t.Context(), plan)
	r.must(err)
	return r.journalled(plan)
}

func (r *repo) journalled(plan *Plan) (files []File) {
	encoded, err := json.Marshal(plan.Files)
	r.must(err)
	r.must(json.Unmarshal(encoded, &files))
	return files
}

// killedAt stops do for good at its nth change to the disk, with no chance to clean up. It reports whether it got that far.
func (r *repo) killedAt(n int, do func()) (killed bool) {
	kill := errors.New("killed")
	r.beforeWrite = func() error {
		if n--; n < 0 {
			panic(kill)
		}
		return nil
	}
	defer func() {
		r.beforeWrite = nil
		cause := recover()
		if err, _ := cause.(error); cause != nil && !errors.Is(err, kill) {
			panic(cause)
		}
		killed = cause != nil
	}()
	do()
	return false
}

// file is a file or link as it is on disk.
type file struct {
	mode fs.FileMode
	data string
}

type files map[string]file

func (r *repo) files() files {
	r.t.Helper()
	all := files{}
	r.must(filepath.WalkDir(r.root(), func(full string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			if err == nil && entry.Name() == ".git" {
				return fs.SkipDir
			}
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		f := file{mode: info.Mode()}
		if f.mode.IsRegular() {
			data, _ := os.ReadFile(full)
			f.data = string(data)
		} else {
			f.data, _ = os.Readlink(full)
		}
		all[strings.TrimPrefix(full, r.root()+"/")] = f
		return nil
	}))
	return all
}

func (r *repo) wantFiles(when string, want files) {
	r.t.Helper()
	wantSame(r.t, when, r.files(), want)
}

func wantSame(t tester, when string, got, want files) {
	t.Helper()
	var wrong []string
	all := maps.Clone(got)
	maps.Copy(all, want)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if g, w := got[path], want[path]; g != w {
			wrong = append(wrong, fmt.Sprintf("%q is %v %.400q, want %v %.400q", path, g.mode, g.data, w.mode, w.data))
		}
	}
	if len(wrong) > 0 {
		t.Fatalf("%s:\n%s", when, strings.Join(wrong, "\n"))
	}
}

// gitState is the index's bytes, HEAD, the branches, the stash and their logs.
func (r *repo) gitState() string {
	var state strings.Builder
	for _, pattern := range []string{"index", "HEAD", "refs/heads/*", "refs/stash", "logs/HEAD", "logs/refs/stash", "packed-refs"} {
		paths, _ := filepath.Glob(filepath.Join(r.root(), ".git", pattern))
		for _, path := range paths {
			data, err := os.ReadFile(path)
			r.must(err)
			state.WriteString(path + "\n" + string(data))
		}
	}
	return state.String()
}
