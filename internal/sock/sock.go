// Package sock provides Unix sockets that only their owner can use, at paths of any length.
package sock

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"syscall"
)

// maxAddress is the longest path that a socket address holds on both Linux and macOS.
const maxAddress = 103

// Listen listens at path, in place of any file there that nobody listens on. Accept drops
// the connections of other users, and Close removes the file. Rivals for one path need a lock.
func Listen(path string) (net.Listener, error) {
	if conn, err := Dial(path); err == nil {
		_ = conn.Close()
		return nil, fmt.Errorf("listening at %s: %w", path, syscall.EADDRINUSE)
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("removing a stale socket: %w", err)
	}
	inner, err := at(path, func(address *net.UnixAddr) (*net.UnixListener, error) {
		return net.ListenUnix("unix", address)
	})
	if err != nil {
		return nil, fmt.Errorf("listening at %s: %w", path, err)
	}
	inner.SetUnlinkOnClose(false)
	l := &listener{UnixListener: inner, owner: os.Geteuid(), unlink: sync.OnceFunc(func() { _ = os.Remove(path) })}
	if err := os.Chmod(path, 0o600); err != nil {
		_ = l.Close()
		return nil, err
	}
	return l, nil
}

type listener struct {
	*net.UnixListener
	owner  int
	unlink func()
}

func (l *listener) Accept() (net.Conn, error) {
	for {
		conn, err := l.AcceptUnix()
		if err != nil {
			return nil, err
		}
		if who, err := peerOf(conn); err == nil && who.uid == l.owner {
			return conn, nil
		}
		_ = conn.Close()
	}
}

// Close unlinks first: once the socket is closed, the path may be a successor's.
func (l *listener) Close() error {
	l.unlink()
	return l.UnixListener.Close()
}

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
