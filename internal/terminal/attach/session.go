package attach

import (
	"context"
	"fmt"
	"os"
	"time"

	"agentd/rpc"
)

const (
	// probeWait is how long the first paint waits to learn what the terminal can do.
	probeWait = 200 * time.Millisecond
	// paintInterval spaces the paints of a window that has another size than the agent.
	paintInterval = 25 * time.Millisecond
	// paintDelay lets the rest of a redraw arrive, and is all that the echo of a key waits.
	paintDelay = 3 * time.Millisecond
)

// session is one attachment. All of it runs on one goroutine.
type session struct {
	holder   *stream
	terminal *os.File
	keys     chan []byte
	updates  chan update

	keyboard keyboard
	display  display
	probe    probe
	// Each timer is nil unless it is running.
	probeTimer, keyTimer, paintTimer <-chan time.Time
	paintedAt                        time.Time

	over    bool
	outcome Outcome
}

func newSession(holder *stream, options Options, window size) *session {
	return &session{
		holder: holder, terminal: options.Out, keys: make(chan []byte), updates: make(chan update),
		keyboard: keyboard{detachKey: options.DetachKey},
		display:  display{out: options.Out, window: window},
	}
}

func (s *session) run(ctx context.Context, resized <-chan os.Signal) (err error) {
	s.warnOfSize()
	s.display.write([]byte(probeQueries()))
	s.probeTimer = time.After(probeWait)
	for !s.over && err == nil && s.display.err == nil {
		updates := s.updates
		if s.probeTimer != nil {
			// Nor may the agent's exit end the session yet, or the shell would get the answers.
			updates = nil
		}
		select {
		case <-ctx.Done():
			s.over = true
		case p, open := <-s.keys:
			s.takeKeys(p, open)
		case <-s.keyTimer:
			s.stopWaitingForKeys()
		case u := <-updates:
			err = s.apply(u)
		case <-resized:
			s.display.window, s.display.dirty = windowSize(s.terminal), true
			s.send(appendJSON(nil, kindResize, s.display.window))
		case <-s.probeTimer:
			s.probeTimer = nil
		case <-s.paintTimer:
			s.paintTimer, s.paintedAt = nil, time.Now()
			s.display.paint()
		}
		s.schedulePaint()
	}
	s.display.release()
	s.warnOfSize()
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (s *session) warnOfSize() {
	if window := s.display.window; window != window.clamped() {
		s.display.write(fmt.Appendf(nil, "agentd: this window is %dx%d cells; an agent's terminal is limited to %dx%d.\r\n",
			window.Cols, window.Rows, rpc.MaxCols, rpc.MaxRows))
	}
}

func (s *session) schedulePaint() {
	switch d := &s.display; {
	case !d.dirty || d.mirror == nil:
	case d.fits() || !d.painted:
		s.paintTimer = nil
		d.paint()
	case s.paintTimer == nil:
		s.paintTimer = time.After(max(paintInterval-time.Since(s.paintedAt), paintDelay))
	}
}

// send leaves failures to the reading side, which first gets what the holder had still to say.
func (s *session) send(frames []byte) {
	if err := s.holder.send(frames); os.IsTimeout(err) {
		s.holder.close()
	}
}

func (s *session) takeKeys(p []byte, open bool) {
	s.over = !open
	s.take(s.keyboard.read(p))
}

func (s *session) stopWaitingForKeys() {
	select {
	case p, open := <-s.keys: // They came in time, while a paint kept the session busy.
		s.takeKeys(p, open)
	default:
		s.take(s.keyboard.flush())
	}
}

func (s *session) take(inputs []input) {
	for _, in := range inputs {
		switch in.kind {
		case typed:
			if keys := s.display.keys(in.text); len(keys) > 0 {
				s.send(appendBytes(nil, kindKeys, keys))
			}
		case focus:
			s.send(appendBytes(nil, kindReport, in.text))
		case answer:
			s.takeAnswer(string(in.text))
		case detach:
			s.over = true
			return
		}
	}
	s.keyTimer = nil
	if wait, holding := s.keyboard.patience(); holding {
		s.keyTimer = time.After(wait)
	}
}

func (s *session) takeAnswer(answer string) {
	if isThemeNews(answer) {
		// The holder tells the agent once it has the new colours, which the agent will ask for.
		s.display.write([]byte(probeQueries()))
		return
	}
	if !s.probe.take(answer) {
		return
	}
	s.probeTimer = nil
	if s.probe.theme.Background != 0 {
		s.send(appendJSON(nil, kindTheme, s.probe.theme))
	}
	if hide := s.probe.lacksKittyKeys(); hide != s.display.hideKittyKeys {
		s.display.hideKittyKeys, s.display.dirty = hide, true
	}
}

func (s *session) apply(u update) error {
	switch d := &s.display; {
	case u.err != nil:
		return u.err
	case u.screen != nil:
		d.mirror, d.dirty = u.screen, true
		d.mirror.TakeScrolled()
	case u.kind == kindExited:
		s.over, s.outcome.Exited = true, true
		return u.decode(&s.outcome.ExitCode)
	case d.mirror == nil:
	case u.kind == kindOutput:
		d.output(u.payload)
	case u.kind == kindResize:
		next, err := u.screenSize()
		if err != nil {
			return err
		}
		d.mirror.Resize(next.Cols, next.Rows)
		d.dirty = true
	}
	return nil
}
