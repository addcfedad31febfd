package testrig

import (
	"os"
	"path/filepath"
)

// Matrix is the folder in which scripts/matrix installs each version, as KIND-VERSION.
func Matrix() string { return filepath.Join(repository(), ".tools", "matrix") }

// Version returns the path of one version of a CLI. Without it the test goes as for Tool.
func Version(t T, kind, version string) string {
	t.Helper()
	path := filepath.Join(Matrix(), kind+"-"+version, "node_modules", ".bin", kind)
	return installed(t, path, kind+" "+version+" is not installed; run `scripts/matrix "+kind+"@"+version+"`")
}

// UseVersion makes a later Setup or StartCLI run that version in place of the pinned one.
func (s *Sandbox) UseVersion(kind, version string) {
	s.t.Helper()
	s.must(os.Symlink(Version(s.t, kind, version), filepath.Join(s.Bin, kind)))
}
