package checkpoint

import (
	"context"
	"slices"
	"sync"

	"agentd/rpc"
)

// Lister lists the files of differences, and remembers the latest two lists. Those of a turn and of what is to review
// are made as the turn ends, so git need not compare a large file again when the review opens. The zero value is ready.
type Lister struct {
	mu     sync.Mutex
	latest [2]list
}

type list struct {
	of    Difference
	files []rpc.FileChange
}

// Files is Difference.Files. The caller may change the result.
func (l *Lister) Files(ctx context.Context, d Difference) ([]rpc.FileChange, error) {
	l.mu.Lock()
	latest := l.latest
	l.mu.Unlock()
	for _, known := range latest {
		if known.files != nil && known.of.equal(d) {
			return slices.Clone(known.files), nil
		}
	}
	files, err := d.Files(ctx)
	if err == nil && len(files) <= rpc.MaxDiffFiles {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.latest = [2]list{{d, slices.Clone(files)}, l.latest[0]}
	}
	return files, err
}

func (d Difference) equal(other Difference) bool {
	return d.from == other.from && d.to == other.to && slices.Equal(d.paths, other.paths) && slices.Equal(d.skipped, other.skipped)
}
