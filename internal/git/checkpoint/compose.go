package checkpoint

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"agentd/internal/git"
)

// Composer adds up spans, and leaves out what happened between them. It remembers its last sum,
// so that one more span costs no more than the first. The zero value is ready.
type Composer struct {
	mu    sync.Mutex
	spans []Span
	sum   sum
}

// sum is what some spans changed, by path. Old is the file as it would be without them.
type sum struct {
	known, skipped map[string]Change
	// mixed are the paths at which edits from between the spans could not be left out.
	mixed map[string]bool
}

func (s sum) clone() sum {
	clone := sum{map[string]Change{}, map[string]Change{}, map[string]bool{}}
	maps.Copy(clone.known, s.known)
	maps.Copy(clone.skipped, s.skipped)
	maps.Copy(clone.mixed, s.mixed)
	return clone
}

// Compose returns the difference that the spans made. There must be one at least.
func (c *Composer) Compose(ctx context.Context, g git.Git, spans ...Span) (Difference, error) {
	if whole, ok := joined(spans); ok {
		known, skipped, err := Changes(ctx, g, whole.From, whole.To)
		if err != nil || len(skipped) == 0 {
			return Difference{git: g, from: whole.From, to: whole.To}, err
		}
		return differenceOf(ctx, g, known, skipped)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	remembered := c.spans != nil
	difference, err := c.add(ctx, g, spans)
	if err != nil && remembered && ctx.Err() == nil {
		// No ref holds the files of the last sum, so a gc may have taken them.
		c.spans = nil
		return c.add(ctx, g, spans)
	}
	return difference, err
}

// joined makes one span of several with nothing between them.
func joined(spans []Span) (whole Span, ok bool) {
	whole = Span{From: spans[0].From, To: spans[0].From}
	for _, span := range spans {
		if span.From != whole.To || len(span.Without) > 0 {
			return whole, false
		}
		whole.To = span.To
	}
	return whole, true
}

func (c *Composer) add(ctx context.Context, g git.Git, spans []Span) (Difference, error) {
	done := len(c.spans)
	if done == 0 || done >= len(spans) || !slices.EqualFunc(c.spans, spans[:done], Span.Equal) {
		done, c.spans, c.sum = 0, nil, sum{}
	}
	lists, err := compare(ctx, g, spans[done:])
	if err != nil {
		return Difference{}, err
	}
	total := c.sum.clone()
	for i, list := range lists {
		if i == len(lists)-1 {
			// The last span may be of a turn that goes on, so it is not remembered.
			c.spans, c.sum = slices.Clone(spans[:len(spans)-1]), total.clone()
		}
		if err := total.add(ctx, g, list, spans[done+i].Without); err != nil {
			return Difference{}, err
		}
	}
	changed := func(changes map[string]Change) []Change {
		return slices.DeleteFunc(slices.Collect(maps.Values(changes)), func(c Change) bool { return c.Old == c.New })
	}
	difference, err := differenceOf(ctx, g, changed(total.known), changed(total.skipped))
	difference.Mixed = slices.Sorted(maps.Keys(total.mixed))
	return difference, err
}

func (s sum) add(ctx context.Context, g git.Git, list []Change, without []string) error {
	left := map[string]bool{}
	for _, path := range without {
		left[path] = true
	}
	known, skipped := setSkippedApart(slices.DeleteFunc(list, func(c Change) bool { return left[c.Path] }))
	for _, change := range skipped {
		if earlier, ok := s.skipped[change.Path]; ok {
			change.Old = earlier.Old
		} else if earlier, ok := s.known[change.Path]; ok {
			change.Old = earlier.Old
		}
		delete(s.known, change.Path)
		s.skipped[change.Path] = change
	}
	for _, change := range known {
		if earlier, ok := s.known[change.Path]; ok {
			old, clean, err := carry(ctx, g, earlier, change.Old)
			if err != nil {
				return err
			}
			if change.Old = old; !clean {
				s.mixed[change.Path] = true
			}
		}
		delete(s.skipped, change.Path)
		s.known[change.Path] = change
	}
	return nil
}

// differenceOf writes two trees that hold only the changed files, which is quick in a repository of any size.
func differenceOf(ctx context.Context, g git.Git, known, skipped []Change) (Difference, error) {
	difference := Difference{git: g, skipped: skipped}
	folder, err := os.MkdirTemp("", "agentd-diff")
	if err != nil {
		return difference, err
	}
	defer os.RemoveAll(folder)
	var group errgroup.Group
	write := func(tree *string, name string, side func(Change) Entry) {
		var entries strings.Builder
		for _, change := range known {
			if entry := side(change); entry.Exists() {
				entries.WriteString(entry.Mode + " " + entry.ID + "\t" + change.Path + "\x00")
			}
		}
		own := quiet(g).Setting("core.sparseCheckout=false").With("GIT_INDEX_FILE=" + filepath.Join(folder, name))
		group.Go(func() (err error) {
			if _, err = own.Reading(entries.String()).Run(ctx, "update-index", "-z", "--index-info"); err == nil {
				*tree, err = own.Run(ctx, "write-tree")
			}
			return err
		})
	}
	// In git's own order, each entry goes at the index's end.
	slices.SortFunc(known, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	write(&difference.from, "old", func(c Change) Entry { return c.Old })
	write(&difference.to, "new", func(c Change) Entry { return c.New })
	err = group.Wait()
	return difference, err
}
