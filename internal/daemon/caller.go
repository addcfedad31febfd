package daemon

import (
	"os"
	"path/filepath"
	"strings"

	"agentd/internal/launch"
	"agentd/internal/system/proc"
	"agentd/rpc"
)

// clientEnv returns the environment that a request gives, or else that of the client's process.
func (c *call) clientEnv(given rpc.Env) (rpc.Env, error) {
	if given != nil {
		return given, nil
	}
	pairs, err := proc.Environ(c.peer)
	if err != nil {
		return nil, rpc.Errorf(rpc.CodeInvalidParams, "noEnv", "the client's environment cannot be read (%v); pass it as env", err)
	}
	return rpc.EnvFrom(pairs), nil
}

// clientDir returns the real path of a directory, which may be relative to the client's.
func (c *call) clientDir(dir string) (string, error) {
	// No shell has expanded it when the client is on another machine.
	if rest, inHome := strings.CutPrefix(dir+"/", "~/"); inHome {
		userHome, _ := os.UserHomeDir()
		dir = filepath.Join(userHome, rest)
	}
	if !filepath.IsAbs(dir) {
		base, err := proc.Cwd(c.peer)
		if err != nil {
			return "", rpc.Errorf(rpc.CodeInvalidParams, "noDirectory", "the client's directory cannot be read (%v); pass an absolute cwd", err)
		}
		dir = filepath.Join(base, dir)
	}
	return launch.RealDir(dir)
}
