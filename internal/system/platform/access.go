package platform

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"
)

// CanList reports whether this process may read a directory. On macOS that depends on the app that started it.
func CanList(dir string) bool {
	folder, err := os.Open(dir + "/.") // which is never a FIFO, whose opening would wait
	if err != nil {
		return false
	}
	defer func() { _ = folder.Close() }()
	_, err = folder.Readdirnames(1)
	return err == nil || errors.Is(err, io.EOF)
}

// HasKeychain reports whether macOS's default keychain is unlocked for this process. For one that was
// started over ssh it is not. It reads the keychain's settings, and none of its items.
func HasKeychain(ctx context.Context) bool {
	// A locked keychain may put up a dialog and wait for it.
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	return MacOS && exec.CommandContext(ctx, "security", "show-keychain-info").Run() == nil
}
