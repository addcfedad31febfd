package holder

import (
	"time"

	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

const focusIn, focusOut = "\x1b[I", "\x1b[O"

// viewers is the holder as attached terminals see it.
type viewers struct{ *holder }

func (v viewers) WithScreen(use func(*screen.Terminal)) {
	v.mu.Lock()
	defer v.mu.Unlock()
	use(v.watch.term)
}

func (v viewers) Type(keys []byte) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.personTypes(keys)
	v.publish()
}

func (v viewers) Report(p []byte) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if cli := v.watch.cli; cli != nil && cli.NeedsFocus && string(p) == focusOut {
		return
	}
	v.pty.write(p)
	v.watch.typed(time.Now())
	if string(p) == focusIn {
		v.report.Looked = true
		v.publish()
	}
}

func (v viewers) Resize(cols, rows int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.spec.Cols, v.spec.Rows = min(max(cols, 1), rpc.MaxCols), min(max(rows, 1), rpc.MaxRows)
	v.publish()
}

// Viewers counts whoever attaches or detaches as having looked, even while no daemon runs.
func (v viewers) Viewers(count int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.report.Looked = true
	if v.watch.questions.room.viewers = count; count == 0 {
		v.spec.Cols, v.spec.Rows = max(v.spec.Cols, readableCols), max(v.spec.Rows, readableRows)
	}
	v.publish()
}
