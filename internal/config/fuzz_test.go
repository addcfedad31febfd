package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzLoad(f *testing.F) {
	f.Add("window_minutes = 5\nnotify_command = 'cat'\n[agents.fast]\ncommand = 'claude'\nargs = ['-c']\nenv = { A = '1' }\n[hosts.lab]\nssh = 'lab'\n")
	f.Add("[[agents]]\na.b.c = [{ d = 1979-05-27 }]\n")
	path := filepath.Join(f.TempDir(), "config.toml")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		config, err := Load(path)
		if err != nil && !strings.Contains(err.Error(), path) {
			t.Errorf("the error does not name the file: %v", err)
		}
		if err == nil && !(config.WindowMinutes > 0) {
			t.Errorf("a window of %v minutes was taken", config.WindowMinutes)
		}
	})
}
