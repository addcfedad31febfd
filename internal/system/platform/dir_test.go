package platform

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRealDirIsWhatAProgramThereReports(t *testing.T) {
	root := t.TempDir()
	if err := os.Mkdir(root+"/Code", 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("Code", root+"/link"); err != nil {
		t.Fatal(err)
	}
	real, _ := filepath.EvalSymlinks(root)
	for _, name := range []string{"Code", "link", "code"} {
		got, err := RealDir(root + "/" + name)
		if _, missing := os.Stat(root + "/" + name); missing != nil {
			if err == nil {
				t.Errorf("%s does not exist where case counts, but gave %s", name, got)
			}
		} else if got != real+"/Code" {
			t.Errorf("%s gave %q, %v", name, got, err)
		}
	}
}
