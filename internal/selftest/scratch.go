package selftest

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"agentd/aca"
	"agentd/internal/selftest/offline"
	"agentd/internal/system/home"
	"agentd/internal/system/proc"
	"agentd/rpc"
)

// scratch is a temporary home, with an empty git repository to work in.
type scratch struct {
	offline.Place
	root  string
	paths home.Paths
	// env is the whole environment of the daemon and the CLI.
	env rpc.Env
}

func newScratch(p program) (*scratch, error) {
	made, err := os.MkdirTemp("", "agentd-selftest-")
	if err != nil {
		return nil, fmt.Errorf("making a scratch home: %w", err)
	}
	root, err := filepath.Abs(made)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(made))
	}
	var errs []error
	folder := func(name string) string {
		path := filepath.Join(root, name)
		errs = append(errs, os.MkdirAll(path, 0o700))
		return path
	}
	s := &scratch{root: root, paths: home.In(folder("agentd"))}
	// Nothing listens at that URL. A session puts its model's in its place.
	s.Place = offline.Place{Home: folder("home"), Work: folder("home/demo"), Bin: folder("bin"), ModelURL: "http://127.0.0.1:0"}
	folder("home/demo/.git/objects")
	folder("home/demo/.git/refs")
	errs = append(errs, os.WriteFile(filepath.Join(s.Work, ".git/HEAD"), []byte("ref: refs/heads/main\n"), 0o600))
	s.env = rpc.Env{
		"HOME": s.Home, home.Variable: s.paths.Home, "TMPDIR": folder("tmp"), "PATH": s.Bin + ":" + strings.Join(p.folders, ":"),
		"SHELL": "/bin/sh", "TERM": "xterm-256color", "LANG": "C.UTF-8",
	}
	if runtime.GOOS == "darwin" {
		s.env["LANG"] = "en_US.UTF-8"
	}
	errs = append(errs, s.lendVersionManagers(p.user))
	if err := errors.Join(errs...); err != nil {
		return nil, s.clear(err)
	}
	return s, nil
}

// lendVersionManagers lets a shim or wrapper find the programs that it looks for under HOME.
// These hold programs and version numbers, and no CLI's settings.
func (s *scratch) lendVersionManagers(user rpc.Env) error {
	for name := range strings.FieldsSeq("ASDF_DIR ASDF_DATA_DIR ASDF_NODEJS_VERSION FNM_DIR NODENV_ROOT NODENV_VERSION NVM_DIR NVM_BIN N_PREFIX VOLTA_HOME") {
		if value, ok := user[name]; ok {
			s.env[name] = value
		}
	}
	var errs []error
	for name := range strings.FieldsSeq(".asdf .fnm .node-version .nodenv .nvm .nvmrc .tool-versions .volta .local/share/fnm .local/share/mise/installs") {
		theirs, ours := filepath.Join(user["HOME"], name), filepath.Join(s.Home, name)
		if _, err := os.Stat(theirs); err == nil && filepath.IsAbs(theirs) {
			errs = append(errs, os.MkdirAll(filepath.Dir(ours), 0o700), os.Symlink(theirs, ours))
		}
	}
	return errors.Join(errs...)
}

func (s *scratch) install(cli *aca.CLI, untrusted bool) (aca.Offline, error) {
	stage := s.Stage(cli.Kind)
	stage.Untrusted = untrusted
	setup := cli.Offline(stage)
	maps.Copy(s.env, setup.Env)
	return setup, s.Install(setup)
}

// processes returns those that were started with this home, even if they have detached since.
func (s *scratch) processes() (pids []int) {
	for _, info := range proc.All() {
		if env, _ := proc.Environ(info.PID); !info.Zombie && info.PID > 1 && slices.Contains(env, "HOME="+s.Home) {
			pids = append(pids, info.PID)
		}
	}
	return pids
}

// clear kills what still runs and removes the files. It adds what goes wrong to err.
func (s *scratch) clear(err error) error {
	giveUp := time.Now().Add(10 * time.Second)
	for left := s.processes(); len(left) > 0; left = s.processes() {
		if time.Now().After(giveUp) {
			err = errors.Join(err, fmt.Errorf("the processes %v cannot be ended", left))
			break
		}
		for _, pid := range left {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		time.Sleep(20 * time.Millisecond)
	}
	return errors.Join(err, os.RemoveAll(s.root))
}
