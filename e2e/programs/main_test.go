// Package programs tests shells, wrappers, unknown programs, observed sessions and doctor
// against the real binary.
package programs

import (
	"os"
	"path/filepath"
	"testing"

	"agentd/internal/testrig"
)

func TestMain(m *testing.M) { testrig.Main(m) }

func write(t *testing.T, path, text string) {
	t.Helper()
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

func contents(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}
