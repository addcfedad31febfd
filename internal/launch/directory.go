package launch

import (
	"errors"
	"io/fs"
	"os"

	"agentd/internal/system/platform"
	"agentd/rpc"
)

// RealDir returns the real path of a directory, or an error that says why it cannot be used.
func RealDir(dir string) (string, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", rpc.Errorf(rpc.CodeNotFound, "noDirectory", "the directory %s does not exist", dir)
	case err != nil:
		return "", rpc.Errorf(rpc.CodeFailed, "badDirectory", "the directory cannot be used: %v", err)
	case !info.IsDir():
		return "", rpc.Errorf(rpc.CodeInvalidParams, "badDirectory", "%s is not a directory", dir)
	}
	return platform.RealDir(dir)
}

// Elsewhere returns the real path of dir, or "" if that is start or no directory.
func Elsewhere(dir, start string) string {
	if real, _ := RealDir(dir); real != start {
		return real
	}
	return ""
}
