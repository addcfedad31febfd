package acatest

import (
	"slices"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/terminal/cast"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/internal/testrig/profile"
)

// swap is a text that a CLI draws on Linux, and what stands in its place on macOS.
type swap struct{ linux, macOS string }

// checkOnMacOS replays a recording with the CLI's look on macOS, which must change no state at any time.
func checkOnMacOS(t *testing.T, cli *aca.CLI, recording *cast.Recording, onLinux []holder.Moment) {
	t.Helper()
	var swaps []swap
	for _, pair := range profile.Of(cli.Kind).MacOS {
		swaps = append(swaps, swap{pair[0], pair[1]})
	}
	if swaps == nil {
		return
	}
	mac := *cli
	mac.Read = func(snapshot *screen.Snapshot) aca.Reading { return cli.Read(redrawn(snapshot, swaps)) }
	want, got := states(onLinux), states(holder.Replay(recording, rows.WithShapes(&mac)))
	for i := range min(len(want), len(got)) {
		if got[i] != want[i] {
			t.Fatalf("with the look of macOS:\nwant %+v\ngot  %+v", want[i], got[i])
		}
	}
	if len(got) != len(want) {
		t.Errorf("with the look of macOS the state changes %d times, not %d", len(got), len(want))
	}
}

// state is a moment without the texts, which the swaps may reword.
type state struct {
	at                               float64
	activity, heldBy, model, asksFor string
	ready, draft                     bool
	options                          int
}

func states(moments []holder.Moment) []state {
	var all []state
	for _, m := range moments {
		s := state{at: m.T, activity: string(m.Activity), heldBy: string(m.HeldBy), model: m.Model, ready: m.Ready, draft: m.Draft}
		if m.Question != nil {
			s.asksFor, s.options = string(m.Question.Kind), len(m.Question.Options)
		}
		all = append(all, s)
	}
	return all
}

func redrawn(snapshot *screen.Snapshot, swaps []swap) *screen.Snapshot {
	mac := *snapshot
	mac.Rows = slices.Clone(snapshot.Rows)
	for y := range mac.Rows {
		for _, s := range swaps {
			if strings.Contains(mac.Rows[y].Text, s.linux) {
				mac.Rows[y] = s.in(mac.Rows[y])
			}
		}
	}
	return &mac
}

// in keeps the styles and the row's width: the rest of the row moves up or along.
func (s swap) in(row screen.Row) screen.Row {
	from, cells := []rune(s.linux), make([]screen.Cell, 0, len(row.Cells))
	for rest := row.Cells; len(rest) > 0; {
		if len(rest) < len(from) || !slices.EqualFunc(rest[:len(from)], from, func(c screen.Cell, r rune) bool { return c.Rune == r }) {
			cells, rest = append(cells, rest[0]), rest[1:]
			continue
		}
		cell := rest[0]
		for _, cell.Rune = range s.macOS {
			cells = append(cells, cell)
		}
		rest = rest[len(from):]
	}
	for len(cells) < len(row.Cells) {
		cells = append(cells, screen.Cell{Rune: ' '})
	}
	return screen.Row{Text: strings.ReplaceAll(row.Text, s.linux, s.macOS), Cells: cells[:len(row.Cells)]}
}
