package platform

import "path/filepath"

// RealDir returns a directory's path as programs that run in it report it: without links and,
// where names ignore case, spelled as on the disk.
func RealDir(dir string) (string, error) {
	real, err := filepath.EvalSymlinks(dir)
	if err != nil || !filepath.IsAbs(real) {
		return real, err
	}
	return spelling(real), nil
}
