package sock

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"sync"
	"syscall"
)

// Listener is a socket that drops the connections of other users.
type Listener struct {
	path  string
	owner int

	mu     sync.Mutex
	socket *net.UnixListener
	closed bool
}

// Listen listens at path, in place of any file there that nobody listens on. Close removes
// the file. Rivals for one path need a lock.
func Listen(path string) (*Listener, error) {
	socket, err := bind(path)
	if err != nil {
		return nil, err
	}
	return &Listener{path: path, owner: os.Geteuid(), socket: socket}, nil
}

func bind(path string) (*net.UnixListener, error) {
	if conn, err := Dial(path); err == nil {
		_ = conn.Close()
		return nil, fmt.Errorf("listening at %s: %w", path, syscall.EADDRINUSE)
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("removing a stale socket: %w", err)
	}
	socket, err := at(path, func(address *net.UnixAddr) (*net.UnixListener, error) {
		return net.ListenUnix("unix", address)
	})
	if err != nil {
		return nil, fmt.Errorf("listening at %s: %w", path, err)
	}
	socket.SetUnlinkOnClose(false)
	if err := os.Chmod(path, 0o600); err != nil {
		_, _ = os.Remove(path), socket.Close()
		return nil, err
	}
	return socket, nil
}

// Renew makes the socket's file again if it has been deleted. Open connections stay.
func (l *Listener) Renew() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, err := os.Lstat(l.path); l.closed || !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	socket, err := bind(l.path)
	if err != nil {
		return err
	}
	_ = l.socket.Close()
	l.socket = socket
	return nil
}

func (l *Listener) current() *net.UnixListener {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.socket
}

// Accept returns the next connection of this user.
func (l *Listener) Accept() (net.Conn, error) {
	for {
		socket := l.current()
		conn, err := socket.AcceptUnix()
		if err != nil && socket != l.current() {
			continue // It was renewed.
		}
		if err != nil {
			return nil, err
		}
		if who, err := peerOf(conn); err == nil && who.uid == l.owner {
			return conn, nil
		}
		_ = conn.Close()
	}
}

// Addr returns the socket's address.
func (l *Listener) Addr() net.Addr { return &net.UnixAddr{Net: "unix", Name: l.path} }

// Close unlinks first: once the socket is closed, the path may be a successor's.
func (l *Listener) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closed {
		l.closed = true
		_ = os.Remove(l.path)
	}
	return l.socket.Close()
}
