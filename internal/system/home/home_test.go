package home

import (
	"os"
	"path/filepath"
	"testing"
)

func TestFind(t *testing.T) {
	here := t.TempDir()
	t.Chdir(here)
	for _, c := range []struct{ home, xdg, config, socket string }{
		{"", "", "/u/.config/agentd/config.toml", "/u/.local/state/agentd/run/daemon.sock"},
		{"", "relative", "/u/.config/agentd/config.toml", "/u/.local/state/agentd/run/daemon.sock"},
		{"", "/x", "/x/agentd/config.toml", "/x/agentd/run/daemon.sock"},
		{"a", "/x", here + "/a/config.toml", here + "/a/state/run/daemon.sock"},
	} {
		for name, value := range map[string]string{
			"HOME": "/u", Variable: c.home, "XDG_CONFIG_HOME": c.xdg, "XDG_STATE_HOME": c.xdg, "XDG_RUNTIME_DIR": "/run/user/1",
		} {
			t.Setenv(name, value)
		}
		if paths, err := Find(); err != nil || paths.Config != c.config || paths.Socket != c.socket {
			t.Errorf("%+v gave %+v, %v", c, paths, err)
		}
		paths, _ := Find()
		for _, name := range []string{"HOME", Variable, "XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
			t.Setenv(name, paths.Variables()[name])
		}
		if again, err := Find(); err != nil || again != paths {
			t.Errorf("the variables of %+v alone gave %+v, %v", paths, again, err)
		}
	}
	for _, name := range []string{"HOME", Variable, "XDG_STATE_HOME"} {
		t.Setenv(name, "")
	}
	if paths, err := Find(); err == nil {
		t.Errorf("no HOME gave %+v", paths)
	}
}

func TestMakeKeepsOthersOut(t *testing.T) {
	paths := In(filepath.Join(t.TempDir(), "new"))
	if err := os.MkdirAll(paths.State, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := paths.Make(); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{paths.State, paths.Run} {
		if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 {
			t.Errorf("%s is %v, %v", dir, info, err)
		}
	}
}
