// Package sock provides Unix sockets that only their owner can use, at paths of any length.
package sock

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"syscall"
)

// maxAddress is the longest path that a socket address holds on both Linux and macOS.
const maxAddress = 103

// Dial connects to the socket at path, if the same user listens there.
func Dial(path string) (net.Conn, error) {
	conn, err := at(path, func(address *net.UnixAddr) (*net.UnixConn, error) {
		return net.DialUnix("unix", nil, address)
	})
	if err != nil {
		return nil, fmt.Errorf("connecting to %s: %w", path, err)
	}
	who, err := peerOf(conn)
	if err == nil && who.uid != os.Geteuid() {
		err = fmt.Errorf("it belongs to user %d: %w", who.uid, fs.ErrPermission)
	}
	if err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("connecting to %s: %w", path, err)
	}
	return conn, nil
}

// PeerPID returns the process at the other end of conn, or 0 if that is not known.
func PeerPID(conn net.Conn) int {
	who, _ := peerOf(conn)
	return who.pid
}

type peer struct{ uid, pid int }

func peerOf(conn net.Conn) (who peer, err error) {
	socket, ok := conn.(syscall.Conn)
	if !ok {
		return peer{}, errors.ErrUnsupported
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return peer{}, err
	}
	controlErr := raw.Control(func(fd uintptr) { who, err = credentials(int(fd)) })
	return who, errors.Join(controlErr, err)
}

// at calls open with an address for path, by way of a short alias of its folder if need be.
func at[T any](path string, open func(*net.UnixAddr) (*T, error)) (*T, error) {
	if len(path) > maxAddress {
		folder, release, err := alias(filepath.Dir(path))
		if err != nil {
			return nil, err
		}
		defer release()
		path = filepath.Join(folder, filepath.Base(path))
	}
	socket, err := open(&net.UnixAddr{Net: "unix", Name: path})
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		err = failed.Err // the rest would name the alias
	}
	return socket, err
}

// linkTo names folder by a link in a private temporary folder, until release is called.
func linkTo(folder string) (short string, release func(), err error) {
	target, err := filepath.Abs(folder)
	if err != nil {
		return "", nil, err
	}
	private, err := os.MkdirTemp("/tmp", "agentd") // $TMPDIR is itself long
	if err != nil {
		return "", nil, err
	}
	short, release = filepath.Join(private, "d"), func() { _ = os.RemoveAll(private) }
	if err := os.Symlink(target, short); err != nil {
		release()
		return "", nil, err
	}
	return short, release, nil
}
