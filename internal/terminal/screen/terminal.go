// Package screen emulates the terminal that an agent runs in.
//
// vt10x keeps the two screens and the cursor, and does the erasing, inserting, deleting and
// tabbing. It cannot be given a program's output as it comes: it loses split UTF-8 and faint
// text, gives every rune one column, takes kitty's sequences for others and panics on odd
// parameters. So this package cuts the output into sequences, checks each one, and itself
// places the characters and the cursor and scrolls lines into the history.
package screen

// Terminal is an emulated terminal. It is not safe for concurrent use.
type Terminal struct {
	grid    grid
	history history
	tokens  tokenizer

	pen      style
	charsets charsets
	// saved has the saved cursors of the main and the alternate screen.
	saved [2]savedCursor
	// lastPrinted is the rune that REP repeats.
	lastPrinted     rune
	clusters, links table

	settings Settings
	inFrame  bool
	theme    Theme

	title         string
	status        Status
	progress      int
	ignoreStatus  bool
	hideKittyKeys bool
	narrow        bool

	effects  Effects
	snapshot snapshotBuffers
}

// Effects is what a Write asks of its caller. The slices are valid until the next Write.
type Effects struct {
	// Replies are the answers to queries, for the PTY.
	Replies []byte
	// Forward is the output for attached terminals. It has whole characters and sequences
	// only, and leaves out queries and whatever else a repaint or a detach could not account for.
	Forward []byte
	// FrameEnded says that a synchronized frame ended, none is open, and nothing was drawn after it.
	FrameEnded bool
}

// New returns a blank terminal.
func New(cols, rows int) *Terminal {
	return &Terminal{grid: newGrid(max(cols, 1), max(rows, 1)), progress: -1}
}

// Write takes a program's output, which may be cut anywhere. It never panics.
func (t *Terminal) Write(p []byte) (effects Effects) {
	t.effects = Effects{Replies: reuse(t.effects.Replies), Forward: reuse(t.effects.Forward)}
	defer func() {
		// No input is known to get here. Losing the picture is better than losing the agent.
		if recover() != nil {
			t.tokens = tokenizer{}
			t.grid = newGrid(t.grid.cols, t.grid.rows)
			t.grid.showAlternate(t.settings.alternate)
			effects = t.effects
		}
	}()
	t.tokenize(p)
	return t.effects
}

// reuse empties a buffer, and lets go of one that a rare large input has grown.
func reuse(buffer []byte) []byte {
	if cap(buffer) > 128<<10 {
		return nil
	}
	return buffer[:0]
}

// Size returns the terminal's size in cells.
func (t *Terminal) Size() (cols, rows int) { return t.grid.cols, t.grid.rows }

// InFrame reports whether a synchronized update is open.
func (t *Terminal) InFrame() bool { return t.inFrame }

// Modes returns the modes that matter to a parser or to typing.
func (t *Terminal) Modes() Modes {
	return Modes{
		AltScreen:      t.settings.alternate,
		BracketedPaste: t.settings.has(modeBracketedPaste),
		AppCursorKeys:  t.settings.has(modeAppCursorKeys),
		InFrame:        t.inFrame,
	}
}

// ForgetSignals clears the title, the status and the progress, because another program
// has taken over. The status's counts go on.
func (t *Terminal) ForgetSignals() {
	t.title, t.progress, t.settings.progress = "", -1, ""
	t.status = Status{Starts: t.status.Starts, Blocks: t.status.Blocks}
}

// IgnoreStatus makes the terminal neither answer nor track OSC 7501.
func (t *Terminal) IgnoreStatus() { t.ignoreStatus = true }

// NarrowGraphemes gives spacing marks no column of their own, for a program that counts so. Its
// rows would otherwise run over into the next.
func (t *Terminal) NarrowGraphemes(narrow bool) { t.narrow = narrow }

// HideKittyKeys keeps the kitty keyboard protocol out of what is forwarded and painted.
// Its sequences move the cursor of some terminals that lack it.
func (t *Terminal) HideKittyKeys(hide bool) { t.hideKittyKeys = hide }

// reset is RIS. The history stays, as in xterm.
func (t *Terminal) reset() {
	t.grid = newGrid(t.grid.cols, t.grid.rows)
	t.pen, t.charsets, t.saved = style{}, charsets{}, [2]savedCursor{}
	t.settings, t.inFrame = Settings{}, false
}

// softReset is DECSTR.
func (t *Terminal) softReset() {
	t.pen, t.charsets = style{}, charsets{}
	t.saved[t.settings.screen()] = savedCursor{}
	t.settings.appKeypad, t.settings.insert = false, false
	t.settings.set(modeAppCursorKeys, false)
	t.settings.set(modeCursorVisible, true)
	t.settings.set(modeAutowrap, true)
	t.grid.setOrigin(false)
	cursor := *t.grid.cursor
	t.grid.setMargins(0, t.grid.rows-1)
	*t.grid.cursor = cursor
}
