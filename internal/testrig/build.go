package testrig

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"

	"agentd/internal/system/platform"
	"agentd/internal/testrig/profile"
)

const binaryVariable = "AGENTD_TEST_BINARY"

var repository = sync.OnceValue(profile.Repository)

// likeMacOS gives agentd the tag likemacos, which it has anyway when the tests have it.
var likeMacOS = platform.MacOS

// binary is the agentd under test. Test packages share one file, which go build
// leaves alone while it is up to date.
var binary = sync.OnceValues(func() (string, error) {
	noteSources()
	if given := os.Getenv(binaryVariable); given != "" {
		return filepath.Abs(given)
	}
	tag := ""
	if likeMacOS && runtime.GOOS == "linux" {
		tag = "likemacos"
	}
	path := filepath.Join(repository(), "bin", "test", tag, "agentd")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	lock, err := os.Open(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", err
	}
	build := exec.Command("go", "build", "-buildvcs=false", "-tags", tag, "-o", path, "./cmd/agentd")
	build.Dir = repository()
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building agentd: %w\n%s", err, output)
	}
	return path, nil
})

// noteSources opens each source folder. go test keeps a result only while the folders that
// the test opened are unchanged, and would not otherwise know of the binary's sources.
func noteSources() {
	root := repository()
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || path == root {
			return err
		}
		if name := entry.Name(); name == "testdata" || name == "editors" || name == "bin" || strings.HasPrefix(name, ".") {
			return fs.SkipDir
		}
		return nil
	})
}

// place puts a program at a new path, as a hard link where it can.
func place(from, to string) error {
	from, err := filepath.EvalSymlinks(from)
	if err != nil || os.Link(from, to) == nil {
		return err
	}
	// cp, because a file that this process had open for writing may be busy in one of its forks.
	if output, err := exec.Command("cp", from, to).CombinedOutput(); err != nil {
		return errors.New(string(output))
	}
	return nil
}

// Tool returns the path of a program that scripts/tools installs. Without it the test is
// skipped aloud, or fails when CI is true.
func Tool(t T, name string) string {
	t.Helper()
	return installed(t, filepath.Join(repository(), ".tools", "bin", name), name+" is not installed; run `make tools`")
}

func installed(t T, path, message string) string {
	t.Helper()
	if _, err := os.Stat(path); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatalf("%s", message)
		}
		fmt.Fprintln(os.Stderr, "SKIPPED:", message)
		t.Skipf("%s", message)
	}
	return path
}
