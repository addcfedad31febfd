package project

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"setup = ['npm ci', 'make']\ncheck = 'make test'\nbase = 'main'\n", "\ufeffsetup = 'a'\r\n", "base = '--force'", "[check]\na = 1", "setup = ['']"} {
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(filepath.Join(dir, FileName), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		switch p, err := Read(dir); {
		case err != nil && !strings.Contains(err.Error(), FileName):
			t.Errorf("the error does not name the file: %v", err)
		case p.Trusted || p.Digest == "" && (len(p.Setup) > 0 || p.Check != ""):
			t.Errorf("commands would run unasked: %+v", p)
		case strings.HasPrefix(p.Base, "-"):
			t.Errorf("git would take the base %q for a flag", p.Base)
		}
	})
}
