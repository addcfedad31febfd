package acatest

import (
	"path/filepath"
	"slices"
	"testing"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/terminal/cast"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// CheckMutants replays each testdata/*.cast with each of the mutations. No mutant may read ready unless
// the original does. Both are read without the CLI's signals, which older releases do not give, and which
// would hide a parser's mistake. With its hints changed, a dialog must also still read as one.
func CheckMutants(t *testing.T, cli *aca.CLI) {
	t.Helper()
	for _, path := range recordings(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			recording := readRecording(t, path)
			original := holder.Replay(recording, mutated(cli, nil))
			for name, steps := range mutations {
				compareMutant(t, name, recording, original, holder.Replay(recording, mutated(cli, steps)))
			}
		})
	}
}

func mutated(cli *aca.CLI, steps []func(*screen.Snapshot)) *aca.CLI {
	cli = rows.WithShapes(cli)
	mutant := *cli
	mutant.Read = func(s *screen.Snapshot) aca.Reading {
		// The signals go from the holder's own snapshot. Its rows are reused, so they change in a copy.
		s.Status, s.Title, s.Progress = screen.Status{}, "", -1
		changed := *s
		changed.Rows = slices.Clone(s.Rows)
		for _, step := range steps {
			step(&changed)
		}
		return cli.Read(&changed)
	}
	return &mutant
}

func compareMutant(t *testing.T, name string, recording *cast.Recording, original, mutant []holder.Moment) {
	t.Helper()
	for _, moment := range slices.Concat(original, mutant) {
		if want, got := momentAt(original, moment.T), momentAt(mutant, moment.T); got.Ready && !want.Ready {
			t.Errorf("%s: ready at %.3fs, where the original is not: %s", name, moment.T, want.Why)
			break
		}
	}
	for _, event := range recording.Events {
		want, got := momentAt(original, event.At), momentAt(mutant, event.At)
		// A dialog that is known only by its shape counts once it has stood for a moment.
		if event.Code == "m" && event.At-want.T > holder.ShapeStandsFor.Seconds()+0.1 && want.Question != nil && len(want.Question.Options) > 1 && got.Activity != rpc.ActivityWaiting {
			t.Errorf("%s: %s at %.3fs, where the original asks: %s", name, got.Activity, event.At, got.Why)
			break
		}
	}
}

func momentAt(moments []holder.Moment, at float64) holder.Moment {
	next := slices.IndexFunc(moments, func(moment holder.Moment) bool { return moment.T > at })
	if next < 0 {
		next = len(moments)
	}
	return moments[max(0, next-1)]
}
