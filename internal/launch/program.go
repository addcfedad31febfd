package launch

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"agentd/rpc"
	"agentd/store"
)

// FindProgram is exec.LookPath for the agent's PATH and directory, not the daemon's.
func FindProgram(program string, env rpc.Env, cwd string) (string, error) {
	folders := filepath.SplitList(cmp.Or(env["PATH"], "/usr/local/bin:/usr/bin:/bin"))
	where := " on PATH"
	if rest, ok := strings.CutPrefix(program, "~/"); ok {
		program = filepath.Join(env["HOME"], rest)
	}
	if strings.Contains(program, "/") {
		folders, where = []string{""}, ""
	}
	err := rpc.Errorf(rpc.CodeNotFound, "noProgram", "the program %.200q was not found%s; install it, or give its path", program, where)
	for _, folder := range folders {
		path := filepath.Join(folder, program)
		if !filepath.IsAbs(path) {
			path = filepath.Join(cwd, path)
		}
		if info, missing := os.Stat(path); missing != nil {
			continue
		} else if info.Mode().IsRegular() && unix.Access(path, unix.X_OK) == nil {
			return path, nil
		}
		err = rpc.Errorf(rpc.CodeFailed, "notExecutable", "%s is not an executable file", path)
	}
	return "", err
}

// CheckProgram finds a launch's program, before anything is made for it.
func (l Launcher) CheckProgram(launch store.Launch, env rpc.Env) error {
	_, err := FindProgram(launch.Command[0], l.agentEnv(env, &store.Agent{Launch: launch}), launch.Cwd)
	return err
}
