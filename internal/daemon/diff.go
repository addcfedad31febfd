package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"agentd/internal/git"
	"agentd/internal/git/checkpoint"
	"agentd/internal/git/gitplace"
	"agentd/rpc"
	"agentd/store"
)

// comparison is what a diff is to be made of.
type comparison struct {
	// Diff has all but the files.
	rpc.Diff
	git      git.Git
	spans    []checkpoint.Span
	composer *checkpoint.Composer
}

func (d *daemon) diff(c *call, params rpc.DiffParams) (rpc.Diff, error) {
	switch {
	case params.Turn != 0 && (params.All || params.Branch), params.All && params.Branch:
		return rpc.Diff{}, rpc.Errorf(rpc.CodeInvalidParams, "badScope", "give only one of turn, all and branch")
	case params.Base != "" && !params.Branch:
		return rpc.Diff{}, rpc.Errorf(rpc.CodeInvalidParams, "badScope", "base goes only with branch")
	}
	r, turns, err := d.checkpointed(c, params.Agent)
	if err != nil {
		return rpc.Diff{}, err
	}
	var what comparison
	if params.Branch {
		what, err = r.compareBranch(c, params.Base)
	} else {
		what, err = r.compareTurns(c, turns, params)
	}
	if err != nil {
		return rpc.Diff{}, err
	}
	diff, err := what.carryOut(c, &r.counting.lister, params)
	if errors.Is(err, checkpoint.ErrTooLarge) {
		err = rpc.Errorf(rpc.CodeRefused, "tooLarge", "the diff cannot be given: %v; name fewer paths, or use --stat", err)
	}
	return diff, err
}

// compareTurns picks one turn, all of them, or those to review. One that runs ends at the files as they are now.
func (r *runner) compareTurns(ctx context.Context, kept []store.CheckpointRecord, params rpc.DiffParams) (what comparison, err error) {
	state := r.snapshot.Load().Record.State
	first, last := state.Review.Through+1, state.Latest.Number
	what.composer, what.Root = &r.counting.toReview, gitplace.Of(r.shown().Cwd).Checkout
	if params.Turn != 0 {
		if _, err := checkpointOf(r, kept, params.Turn); err != nil {
			return what, err
		}
		first, last = params.Turn, params.Turn
	} else if params.All {
		first, what.composer = 1, new(checkpoint.Composer)
	}
	if oldest := r.firstKeptTurn(); first < oldest {
		first = oldest
		what.note("It begins at turn %d, since only the latest %d turns keep their checkpoints.", oldest, keptTurns)
	}
	turns := r.inheritedBy(&what, params)
	var missing error
	for number := first; number <= last; number++ {
		turn, err := checkpointOf(r, kept, number)
		if err != nil {
			missing = err
			what.note("Turn %d has no checkpoint: %s.", number, r.whyMissing(findCheckpoint(kept, number)))
			continue
		}
		if turn.End == "" {
			now, err := r.d.snapshotFiles(ctx, turn.Root)
			if err != nil {
				return what, err
			}
			turn.End, what.Running = now.Tree, true
		}
		turns = append(turns, turn)
	}
	if what.Through = last; what.Running {
		what.Through--
	}
	if len(turns) == 0 {
		// An empty diff would say that nothing was changed.
		return what, missing
	}
	latest := turns[len(turns)-1]
	if slices.ContainsFunc(turns, func(t store.CheckpointRecord) bool { return t.Repository != latest.Repository }) {
		what.note("It leaves out the turns that ran in another repository.")
	}
	if params.Turn != 0 {
		// One turn is shown as it was, whatever has been undone since.
		turns[0].Undone = store.Undone{}
	}
	turns = standingSince(turns, 0)
	what.Root, what.spans = latest.Root, spansOf(turns)
	what.noteDoubts(turns)
	what.git, err = r.d.gitOf(latest.Checkpoint)
	return what, err
}

func (c *comparison) note(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

func (c *comparison) noteDoubts(turns []store.CheckpointRecord) {
	var approximate, shared []string
	for _, turn := range turns {
		if turn.Approximate {
			approximate = append(approximate, fmt.Sprint(turn.Turn))
		}
		if turn.Shared {
			shared = append(shared, fmt.Sprint(turn.Turn))
		}
	}
	if c.Approximate = approximate != nil; c.Approximate {
		c.note("It is approximate: the files were recorded late for turn %s.", someOf(approximate))
	}
	if c.Shared = shared != nil; c.Shared {
		c.note("It may hold another agent's changes: one worked in the same work tree during turn %s.", someOf(shared))
	}
}

// someOf lists the first few of many.
func someOf(names []string) string {
	const shown = 8
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// carryOut has git make the diff: the files, and their hunks or a patch if those are asked for.
func (c comparison) carryOut(ctx context.Context, lister *checkpoint.Lister, params rpc.DiffParams) (diff rpc.Diff, err error) {
	paths := make([]string, len(params.Paths))
	for i, path := range params.Paths {
		if paths[i], err = worktreePath(c.Root, path); err != nil {
			return diff, err
		}
	}
	if c.Files = []rpc.FileChange{}; params.Patch {
		c.Patch = &rpc.Content{}
	}
	if len(c.spans) == 0 {
		return c.Diff, nil
	}
	difference, err := c.composer.Compose(ctx, c.git, c.spans...)
	if err != nil {
		return diff, err
	}
	difference = difference.Only(paths)
	if c.Files, err = listFiles(ctx, lister, difference, params.Hunks); err != nil {
		return diff, err
	}
	c.noteFiles(difference.Mixed)
	c.Changes, c.Truncated = checkpoint.Total(c.Files), len(c.Files) > rpc.MaxDiffFiles
	c.Files = c.Files[:min(len(c.Files), rpc.MaxDiffFiles)]
	if params.Patch {
		var patch string
		patch, err = difference.Patch(ctx)
		*c.Patch = rpc.ContentOf(patch)
	}
	return c.Diff, err
}

// listFiles has git count the lines and find the hunks at the same time, since for each it compares every file in full.
func listFiles(ctx context.Context, lister *checkpoint.Lister, difference checkpoint.Difference, withHunks bool) ([]rpc.FileChange, error) {
	var (
		hunks    map[string][]rpc.Hunk
		hunksErr error
		finding  sync.WaitGroup
	)
	if withHunks {
		finding.Go(func() { hunks, hunksErr = difference.Hunks(ctx) })
	}
	files, err := lister.Files(ctx, difference)
	finding.Wait()
	for i := range files {
		files[i].Hunks = hunks[files[i].Path]
	}
	return files, cmp.Or(err, hunksErr)
}

func (c *comparison) noteFiles(mixed []string) {
	var skipped []string
	for _, file := range c.Files {
		if file.Skipped {
			skipped = append(skipped, file.Path)
		}
	}
	if skipped != nil {
		c.note("Not recorded: %s. Checkpoints leave out an untracked file that is unreadable or over 10 MiB, "+
			"the untracked files of a folder with over 10,000 or 200 MiB of them, and nested repositories.", someOf(skipped))
	}
	if len(mixed) > 0 {
		c.note("It also shows edits made between turns to the agent's own lines in %s.", someOf(mixed))
	}
}
