package attach

import (
	"context"
	"fmt"
	"io"
	"net"

	"agentd/internal/terminal/cast"
)

// Record writes the agent's screen and all that follows as an asciicast, until ctx ends or
// the agent exits. It closes conn. gaps counts the times that the recording fell so far
// behind that it went on from a new picture of the screen.
func Record(ctx context.Context, conn net.Conn, out io.Writer) (gaps int, err error) {
	s, err := open(ctx, conn, hello{Role: roleRecord})
	if err != nil {
		return 0, err
	}
	defer s.close()
	r := recorder{out: out}
	for {
		switch f, err := s.next(); {
		case err != nil && ctx.Err() == nil:
			return r.gaps, err
		case err != nil, f.kind == kindExited:
			return r.gaps, nil
		default:
			if err := r.add(f); err != nil {
				return r.gaps, fmt.Errorf("writing the recording: %w", err)
			}
		}
	}
}

type recorder struct {
	out io.Writer
	// cast is nil until the screen's size is known.
	cast *cast.Writer
	gaps int
}

func (r *recorder) add(f frame) error {
	switch {
	case f.kind == kindBegin || f.kind == kindResize:
		return r.resize(f)
	case r.cast == nil:
	case f.kind == kindOutput:
		return r.cast.Write(cast.Output, f.payload)
	case f.kind == kindInput:
		return r.cast.Write(cast.Input, f.payload)
	}
	return nil
}

func (r *recorder) resize(f frame) error {
	s, err := f.screenSize()
	if err != nil {
		return err
	}
	if r.cast == nil {
		r.cast, err = cast.NewWriter(r.out, s.Cols, s.Rows)
		return err
	}
	if err := r.cast.Resize(s.Cols, s.Rows); err != nil || f.kind == kindResize {
		return err
	}
	// A dump is for a new terminal, so end any sequence that the gap cut, and reset.
	r.gaps++
	return r.cast.Write(cast.Output, []byte("\x18\x1bc"))
}
