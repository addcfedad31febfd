package attach

import (
	"cmp"
	"io"
	"regexp"
	"sync"

	"agentd/internal/terminal/screen"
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
	viewport      viewport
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
		d.mirror.TakeScrolled()
		return
	}
	for _, match := range unpainted().FindAllSubmatch(forward, -1) {
		d.write(match[1])
	}
}

// unpainted matches, as its group, what no cell holds: a notification, a write to the clipboard
// or the bell. Other strings match as a whole, since they may end in a bell.
var unpainted = sync.OnceValue(func() *regexp.Regexp {
	const rest = `[^\a\x1b]*(?:\a|\x1b\\)`
	return regexp.MustCompile(`(\x1b\](?:9|52|99|777);` + rest + `|\a)|\x1b\]` + rest)
})

// keys returns what the agent gets of a person's keys.
func (d *display) keys(typed []byte) []byte {
	if d.mirror == nil || d.fits() {
		return typed
	}
	down, right := d.viewport.down, d.viewport.right
	typed = d.viewport.take(typed, d.view())
	d.dirty = d.dirty || down != d.viewport.down || right != d.viewport.right
	return typed
}

// framed returns the view with the part of the agent's screen that it is to show.
func (d *display) framed() screen.View {
	view, v := d.view(), &d.viewport
	if view.Fresh {
		// The history is about to be painted whole.
		d.mirror.TakeScrolled()
	}
	v.place(d.mirror, view)
	view.Raised, view.Left, view.Mark = d.mirror.RowsAbove(view)-v.top, v.left, v.mark(d.mirror, view)
	if !d.mirror.Modes().AltScreen {
		view.Scrollback = v.scrollback(d.mirror, view)
	}
	return view
}

func (d *display) paint() {
	if !d.painted {
		d.write([]byte(pushTitle))
	}
	d.mirror.HideKittyKeys(d.hideKittyKeys)
	d.write(d.mirror.Paint(d.framed()))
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
	view := d.view()
	view.Scrollback = d.framed().Scrollback
	d.write(append(d.mirror.Release(view), popTitle...))
}
