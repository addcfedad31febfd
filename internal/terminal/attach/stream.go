package attach

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"syscall"
	"time"

	"agentd/internal/terminal/screen"
)

var errHolderGone = errors.New("lost the connection to the agent's terminal: its holder has ended")

// stream is a client's end of the connection to a holder.
type stream struct {
	conn   net.Conn
	frames *bufio.Reader
	unhook func() bool
}

// open swaps hellos. The stream takes the connection, and breaks when ctx ends.
func open(ctx context.Context, conn net.Conn, request hello) (*stream, error) {
	s := &stream{conn: conn, frames: bufio.NewReaderSize(conn, 64<<10)}
	s.unhook = context.AfterFunc(ctx, func() { _ = conn.Close() })
	if err := s.greet(request); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *stream) greet(request hello) error {
	_ = s.conn.SetReadDeadline(time.Now().Add(helloTimeout))
	holder, err := readHello(s.frames)
	if err != nil {
		return fmt.Errorf("the agent's holder did not answer: %w", err)
	}
	if holder.Version < version {
		return fmt.Errorf("the agent's holder speaks version %d of the terminal stream, which this agentd does not", holder.Version)
	}
	_ = s.conn.SetReadDeadline(time.Time{})
	request.Version = version
	return s.send(appendJSON(nil, kindHello, request))
}

func (s *stream) close() {
	s.unhook()
	_ = s.conn.Close()
}

func (s *stream) send(frames []byte) error {
	_ = s.conn.SetWriteDeadline(time.Now().Add(helloTimeout))
	_, err := s.conn.Write(frames)
	return err
}

func (s *stream) next() (frame, error) {
	f, err := readFrame(s.frames)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return f, errHolderGone
	case err == nil && f.kind == kindRefused:
		return f, fmt.Errorf("the agent's holder refused: %q", f.payload)
	}
	return f, err
}

// nextScreen reads the dump that a begin frame starts.
func (s *stream) nextScreen(begin frame) (*screen.Terminal, error) {
	first, err := begin.screenSize()
	if err != nil {
		return nil, err
	}
	term := screen.New(first.Cols, first.Rows)
	for {
		switch f, err := s.next(); {
		case err != nil:
			return nil, err
		case f.kind == kindOutput:
			term.Write(f.payload)
		case f.kind == kindPainted:
			return term, nil
		}
	}
}

// Peek returns a copy of the agent's terminal, with or without its history. It closes conn.
func Peek(ctx context.Context, conn net.Conn, withHistory bool) (*screen.Terminal, error) {
	s, err := open(ctx, conn, hello{Role: rolePeek, History: withHistory})
	if err != nil {
		return nil, err
	}
	defer s.close()
	for {
		switch f, err := s.next(); {
		case err != nil:
			return nil, err
		case f.kind == kindBegin:
			return s.nextScreen(f)
		}
	}
}
