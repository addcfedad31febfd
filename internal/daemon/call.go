package daemon

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"agentd/internal/launch"
	"agentd/internal/system/proc"
	"agentd/rpc"
)

// call is one request, which ends when its client cancels it or leaves.
type call struct {
	context.Context
	*rpc.Request
	// peer is the pid of the client.
	peer int
	// lanes are its connection's, and leaveLane lets the next request about the same agent go on.
	lanes     *lanes
	leaveLane func()
	// origin is its connection's. The asker is nil unless it comes from an agent that is under the guards.
	origin *origin
	asker  *asker
}

// ownCall is a request with no client behind it.
func ownCall(ctx context.Context) *call { return &call{Context: ctx, Request: &rpc.Request{}} }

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
