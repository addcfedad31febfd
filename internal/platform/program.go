package platform

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// StableProgram returns a path from which the program can be run for weeks. Linux refuses a write
// to a program that runs. macOS allows it, and then kills whatever runs from that file, so there the
// path is that of a copy in folder. Only one process may use the folder at a time.
func StableProgram(program, folder string) (string, error) {
	if !MacOS {
		return program, nil
	}
	copied := filepath.Join(folder, filepath.Base(program))
	if err := refresh(copied, program); err != nil {
		return program, fmt.Errorf("copying %s to %s: %w", program, folder, err)
	}
	return copied, nil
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
