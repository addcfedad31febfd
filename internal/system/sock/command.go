package sock

import (
	"net"
	"os"
	"os/exec"
	"syscall"
)

// Start starts a command and returns a connection to its stdin and stdout.
func Start(command *exec.Cmd) (net.Conn, error) {
	// Not every system can make the pair close-on-exec in one step.
	syscall.ForkLock.RLock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(pair[0])
		syscall.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "ours"), os.NewFile(uintptr(pair[1]), "theirs")
	defer func() { _, _ = ours.Close(), theirs.Close() }()
	conn, err := net.FileConn(ours)
	if err != nil {
		return nil, err
	}
	command.Stdin, command.Stdout = theirs, theirs
	if err := command.Start(); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}
