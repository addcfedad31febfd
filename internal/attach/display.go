package attach

import (
	"cmp"
	"io"

	"agentd/internal/screen"
)

// display keeps a person's terminal showing a mirror of the agent's. While the two have one
// size it passes the output straight on. Otherwise that would wrap and scroll in the wrong
// places, so it paints from the mirror.
type display struct {
	out    io.Writer
	window size
	// mirror is nil until the holder has sent the screen.
	mirror *screen.Terminal
	// shown is the settings that the person's terminal has.
	shown screen.Settings
	// painted says that the terminal has been drawn on, and dirty that it is behind the mirror.
	painted, dirty bool
	// tookMain says that the person's own text has been scrolled off the main screen. An agent
	// that keeps to the alternate screen leaves that text in place, as when it is run directly.
	tookMain      bool
	hideKittyKeys bool
	// err is the first failure to write.
	err error
}

const (
	pushTitle = "\x1b[22;0t"
	popTitle  = "\x1b[23;0t"
)

func (d *display) write(p []byte) {
	if d.err == nil && len(p) > 0 {
		_, d.err = d.out.Write(p)
	}
}

func (d *display) view() screen.View {
	cols, rows := d.mirror.Size()
	return screen.View{Cols: cmp.Or(d.window.Cols, cols), Rows: cmp.Or(d.window.Rows, rows), Shown: d.shown, Fresh: !d.tookMain}
}

func (d *display) fits() bool {
	cols, rows := d.mirror.Size()
	view := d.view()
	return view.Cols == cols && view.Rows == rows
}

func (d *display) output(p []byte) {
	wasAlternate := d.mirror.Modes().AltScreen
	forward := d.mirror.Write(p).Forward
	onOurScreen := d.tookMain || wasAlternate && d.mirror.Modes().AltScreen
	if d.dirty = d.dirty || !d.fits() || !onOurScreen; !d.dirty {
		d.write(forward)
		d.shown = d.mirror.Settings()
	}
}

func (d *display) paint() {
	if !d.painted {
		d.write([]byte(pushTitle))
	}
	d.mirror.HideKittyKeys(d.hideKittyKeys)
	d.write(d.mirror.Paint(d.view()))
	d.shown, d.painted, d.dirty = d.mirror.Settings(), true, false
	d.tookMain = d.tookMain || !d.mirror.MainIsEmpty()
}

// release leaves the agent's last screen, with the terminal as a shell expects it.
func (d *display) release() {
	if d.mirror == nil {
		return
	}
	if !d.painted {
		d.paint()
	}
	d.write(append(d.mirror.Release(d.view()), popTitle...))
}
