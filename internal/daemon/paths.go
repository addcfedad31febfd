package daemon

import (
	"path/filepath"
	"strings"

	"agentd/rpc"
)

// worktreePath returns a path from the root of a work tree, given one that is that already or is absolute.
func worktreePath(root, path string) (string, error) {
	inside := filepath.Clean(path)
	if filepath.IsAbs(path) {
		inside = relativeTo(root, inside)
	}
	if !filepath.IsLocal(inside) || strings.Contains(inside, "\x00") {
		return "", rpc.Errorf(rpc.CodeInvalidParams, "badPath", "%.200q is not in the work tree %s", path, root)
	}
	return inside, nil
}

// relativeTo also finds the root where the path leads to it through links. It returns "" for a path outside.
func relativeTo(root, path string) string {
	var inside string
	for above := path; ; above = filepath.Dir(above) {
		if real, err := filepath.EvalSymlinks(above); above == root || err == nil && real == root {
			inside, _ = filepath.Rel(above, path)
		}
		if above == "/" {
			return inside
		}
	}
}
