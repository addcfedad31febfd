package gitplace

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzFilesOfARepository(f *testing.F) {
	tables, _ := filepath.Glob("testdata/*/*.ref")
	for _, path := range tables {
		table, _ := os.ReadFile(path)
		f.Add(table, "[core]\n\tbare\n\tworktree = \"../a \\\" b\" ; why\n[other]worktree = \\")
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, table []byte, config string) {
		path := filepath.Join(dir, "table.ref")
		if err := errors.Join(os.WriteFile(path, table, 0o600), os.WriteFile(filepath.Join(dir, "config"), []byte(config), 0o600)); err != nil {
			t.Fatal(err)
		}
		if head := headInTable(path); !strings.HasPrefix(head, symbolic) && strings.Trim(head, "0123456789abcdef") != "" {
			t.Errorf("HEAD is %q, which is neither a ref nor an id", head)
		}
		if got := readCore(dir); got != (core{}) && !strings.Contains(strings.ToLower(config), "[core") {
			t.Errorf("got %+v from no section core", got)
		}
	})
}
