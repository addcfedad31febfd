package git

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestOutputThatWasCutIsAnError(t *testing.T) {
	// The shell's child keeps the output open until this pipe closes.
	held, release, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = held.Close(), release.Close() }()
	g := Git{Program: "sh"}.Adjusting(func(cmd *exec.Cmd) {
		cmd.Args, cmd.ExtraFiles, cmd.WaitDelay = []string{"sh", "-c", "read line <&3 &"}, []*os.File{held}, time.Millisecond
	})
	if _, err := g.Stream(t.Context(), io.Discard, "status"); err == nil || !strings.Contains(err.Error(), "not read whole") {
		t.Errorf("got %v", err)
	}
}
