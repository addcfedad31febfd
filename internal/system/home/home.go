// Package home says where agentd keeps its files.
package home

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// Variable names the one directory that holds all files, in place of the XDG folders.
const Variable = "AGENTD_HOME"

// Paths are absolute. State and Run are folders, and the rest are files.
type Paths struct {
	// Home is the value of AGENTD_HOME, or empty.
	Home   string
	Config string
	State  string
	// Run holds the sockets. It is not in XDG_RUNTIME_DIR, which a logout removes.
	Run    string
	Store  string
	Log    string
	Socket string
	Lock   string
	// SearchIndex is made by the first search, and can be deleted at any time.
	SearchIndex string
	// Programs is the folder for a copy of agentd, which only macOS needs.
	Programs string
}

// Find returns the paths that the environment names. It makes none of them.
func Find() (Paths, error) {
	if dir := os.Getenv(Variable); dir != "" {
		dir, err := filepath.Abs(dir)
		if err != nil {
			return Paths{}, fmt.Errorf("resolving %s: %w", Variable, err)
		}
		return In(dir), nil
	}
	config, err := xdg("XDG_CONFIG_HOME", ".config")
	if err != nil {
		return Paths{}, err
	}
	state, err := xdg("XDG_STATE_HOME", ".local/state")
	if err != nil {
		return Paths{}, err
	}
	return layout(config, state), nil
}

// In returns the paths for an AGENTD_HOME of dir, which is absolute.
func In(dir string) Paths {
	paths := layout(dir, filepath.Join(dir, "state"))
	paths.Home = dir
	return paths
}

func layout(config, state string) Paths {
	run := filepath.Join(state, "run")
	return Paths{
		Config: filepath.Join(config, "config.toml"),
		State:  state,
		Run:    run,
		Store:  filepath.Join(state, "agentd.db"),
		Log:    filepath.Join(state, "agentd.log"),
		Socket: filepath.Join(run, "daemon.sock"),
		Lock:   filepath.Join(run, "daemon.lock"),

		SearchIndex: filepath.Join(state, "search.db"),
		Programs:    filepath.Join(state, "bin"),
	}
}

// xdg returns agentd's folder in a base directory. The specification has relative ones ignored.
func xdg(variable, fallback string) (string, error) {
	if base := os.Getenv(variable); filepath.IsAbs(base) {
		return filepath.Join(base, "agentd"), nil
	}
	if user := os.Getenv("HOME"); filepath.IsAbs(user) {
		return filepath.Join(user, fallback, "agentd"), nil
	}
	return "", errors.New("HOME is not set to an absolute path; set it, or " + Variable)
}

// Variables returns those that lead another process to these paths.
func (p Paths) Variables() map[string]string {
	if p.Home != "" {
		return map[string]string{Variable: p.Home}
	}
	return map[string]string{"XDG_CONFIG_HOME": filepath.Dir(filepath.Dir(p.Config)), "XDG_STATE_HOME": filepath.Dir(p.State)}
}

// Make creates the folders, and sees to it that only this user can enter them.
func (p Paths) Make() error {
	for _, dir := range []string{p.State, p.Run} {
		if err := makePrivate(dir); err != nil {
			return fmt.Errorf("making agentd's folders: %w", err)
		}
	}
	return nil
}

func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) != os.Geteuid() {
		return fmt.Errorf("%s belongs to another user; set %s to a folder of your own", dir, Variable)
	}
	if info.Mode().Perm() == 0o700 {
		return nil
	}
	return os.Chmod(dir, 0o700)
}
