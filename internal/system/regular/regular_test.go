package regular

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestOnlyASmallRegularFileIsRead(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	if err := errors.Join(os.WriteFile(in("full"), make([]byte, 1024), 0o600), os.WriteFile(in("over"), make([]byte, 1025), 0o600),
		syscall.Mkfifo(in("pipe"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if data, err := Read(in("full"), 1024); len(data) != 1024 || err != nil {
		t.Errorf("got %d bytes, %v", len(data), err)
	}
	for name, want := range map[string]string{"over": "limit of 1 KiB", "pipe": "not a regular file", ".": "not a regular file", "none": "no such file"} {
		if data, err := Read(in(name), 1024); data != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %d bytes, %v", name, len(data), err)
		}
	}
}
