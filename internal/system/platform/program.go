package platform

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// StableProgram returns a path in folder from which the program can be run for weeks. Its own file
// may be deleted, as with an old version of an editor's extension. macOS also lets it be overwritten,
// and then kills whatever runs from it. Only one process may use the folder at a time.
func StableProgram(program, folder string) (string, error) {
	copied := filepath.Join(folder, filepath.Base(program))
	// Linux lets nothing overwrite a running program, so there a second name for the same file is enough.
	if !MacOS && link(copied, program) == nil {
		return copied, nil
	}
	if err := refresh(copied, program); err != nil {
		return program, fmt.Errorf("copying %s to %s: %w", program, folder, err)
	}
	return copied, nil
}

// link gives a file a second name, in one step, since hooks may be using that name.
func link(name, original string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	_ = os.Remove(name + ".link")
	// Renaming a file to another of its own names leaves both.
	defer func() { _ = os.Remove(name + ".link") }()
	if err := os.Link(original, name+".link"); err != nil {
		return err
	}
	return os.Rename(name+".link", name)
}

// refresh replaces an outdated copy by a new file, so that what runs from the old one runs on.
func refresh(copied, original string) error {
	from, err := os.Open(original)
	if err != nil {
		return err
	}
	defer func() { _ = from.Close() }()
	want, err := from.Stat()
	if err != nil {
		return err
	}
	if have, err := os.Stat(copied); err == nil && have.Size() == want.Size() && have.ModTime().Equal(want.ModTime()) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(copied), 0o700); err != nil {
		return err
	}
	to, err := os.OpenFile(copied+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o700)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(to.Name()) }()
	_, err = io.Copy(to, from)
	if err = cmp.Or(err, to.Sync(), to.Close(), os.Chtimes(to.Name(), want.ModTime(), want.ModTime())); err != nil {
		return err
	}
	return os.Rename(to.Name(), copied)
}
