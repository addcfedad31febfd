package conversation

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentd/aca"
)

// root is a place where a CLI keeps files.
type root struct {
	cli   *aca.CLI
	path  string
	holds content
}

// content is what a root holds.
type content int

const (
	transcripts content = iota
	// liveNotes are the files in which running CLIs announce themselves.
	liveNotes
	// oneTranscript is a root that is itself a transcript, outside the usual folders.
	oneTranscript
)

// reaches reports whether a path is the root, or lies no deeper under it than its files can.
func (r root) reaches(path string, isFolder bool) bool {
	if path == r.path {
		return isFolder != (r.holds == oneTranscript)
	}
	if !under(path, r.path) || r.holds == oneTranscript {
		return false
	}
	folders := strings.Count(path[len(r.path):], "/")
	if !isFolder {
		folders--
	}
	return folders == 0 || r.holds == transcripts && folders <= r.cli.Transcripts.Depth
}

func (l *Library) addRoots(cli *aca.CLI, paths []string) {
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			continue
		}
		if folder := cli.Transcripts.LiveFolder; folder != nil && folder(path) != "" {
			l.addRoot(root{cli, resolve(folder(path)), liveNotes})
		}
		l.addRoot(root{cli, resolve(path), transcripts})
		if archive := cli.Transcripts.Archive; archive != nil {
			l.addRoot(root{cli, resolve(archive(path)), transcripts})
		}
	}
}

func (l *Library) addRoot(r root) {
	if !slices.Contains(l.roots, r) {
		l.roots = append(l.roots, r)
		l.scanRoot(r)
	}
}

// scanRoot lists a root. It watches the nearest folder above it too, as the root may come and go.
func (l *Library) scanRoot(r root) {
	for watched := ""; ; {
		above := filepath.Dir(r.path)
		for !exists(above) && above != "/" {
			above = filepath.Dir(above)
		}
		if above == watched {
			break // no folder appeared while the watch was added
		}
		watched = above
		if opensFiles && (exists(r.path) || !private(above)) {
			l.watcher.missed[r.path] = true // until it has a watch of its own
			break
		}
		l.watcher.add(above, true)
	}
	if info, err := os.Stat(r.path); err == nil {
		l.visit(r, r.path, info, false)
	}
}

// private reports whether a folder is a program's own. To open what is in a person's folders,
// as a watch on macOS does, makes the system ask for permission.
func private(folder string) bool {
	return strings.Contains(folder, "/.") || !strings.HasPrefix(folder, "/Users") && folder != "/"
}

// visit takes in a file or a folder. Changed is true if an event says so, whatever its time and size.
func (l *Library) visit(r root, path string, info fs.FileInfo, changed bool) {
	switch {
	case !r.reaches(path, info.IsDir()):
	case info.IsDir():
		l.walk(r, path, info)
	case !info.Mode().IsRegular():
	case r.holds == liveNotes:
		l.readNote(r.cli, path, info.ModTime())
	case r.cli.Transcripts.Query != nil:
		l.foundStore(r.cli, path, info, changed)
	default:
		if id, ok := r.cli.Transcripts.Identify(path); ok || r.holds == oneTranscript {
			l.foundFile(r.cli, path, id, info, changed)
		}
	}
}

// walk watches a folder before it lists it, so that nothing falls between the two.
func (l *Library) walk(r root, folder string, info fs.FileInfo) {
	l.watcher.add(folder, folder == r.path || l.recent(info.ModTime()))
	children, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.problems.report(folder, "cannot list a folder of transcripts: "+cause(err))
	}
	// Backwards, so that the latest dated folders get the watches.
	for _, child := range slices.Backward(children) {
		path := folder + "/" + child.Name()
		if !r.reaches(path, child.IsDir()) {
			continue
		}
		if info, err := os.Stat(path); err == nil {
			l.visit(r, path, info, false)
		}
	}
}

// pathChanged is called for each event.
func (l *Library) pathChanged(path string) {
	l.loop.merge(path, func() { l.examine(path, true) })
}

// examine goes by what is at a path now, since events may be merged or late.
func (l *Library) examine(path string, changed bool) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		l.vanished(path)
	}
	for _, r := range l.roots {
		if under(r.path, path) || path == r.path && err != nil {
			l.scanRoot(r)
		} else if err == nil {
			l.visit(r, path, info, changed)
		}
	}
}

// vanished forgets a file, or a folder with all that was in it.
func (l *Library) vanished(path string) {
	if l.watcher.knows(path) {
		for _, inside := range l.knownPaths() {
			if under(inside, path) {
				l.forget(inside)
			}
		}
	}
	l.forget(path)
}

func (l *Library) forget(path string) {
	l.watcher.forget(path)
	l.problems.solved(path)
	l.dropNote(path)
	l.dropStore(path)
	if e := l.files[path]; e != nil {
		l.drop(e)
	}
}

func (l *Library) knownPaths() []string {
	return slices.Concat(keys(l.watcher.costs), keys(l.watcher.missed), keys(l.files), keys(l.stores), keys(l.notes))
}

// overflowed is called when events have been lost.
func (l *Library) overflowed() {
	l.loop.merge("", func() {
		for _, path := range l.knownPaths() {
			if !exists(path) {
				l.forget(path)
			}
		}
		for _, r := range l.roots {
			l.scanRoot(r)
		}
	})
}

// catchUp lists the folders that have no watch.
func (l *Library) catchUp() {
	if len(l.watcher.missed) == 0 {
		return
	}
	for e := range l.warm {
		if l.watcher.missed[filepath.Dir(e.path)] && !exists(e.path) {
			l.forget(e.path)
		}
	}
	missed := keys(l.watcher.missed)
	missed = slices.DeleteFunc(missed, func(path string) bool { return l.watcher.missed[filepath.Dir(path)] })
	for _, path := range missed {
		if exists(path) {
			l.examine(path, false)
		} else if !slices.ContainsFunc(l.roots, func(r root) bool { return r.path == path }) {
			l.vanished(path)
		}
	}
}

func keys[K comparable, V any](m map[K]V) []K { return slices.Collect(maps.Keys(m)) }

func under(path, folder string) bool {
	return len(path) > len(folder) && path[len(folder)] == '/' && strings.HasPrefix(path, folder)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// resolve follows the links in as much of a path as exists, so that a file has one name.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	path = filepath.Clean(path)
	if above := filepath.Dir(path); above != path {
		return filepath.Join(resolve(above), filepath.Base(path))
	}
	return path
}

// cause leaves the path out of an error.
func cause(err error) string {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return err.Error()
}
