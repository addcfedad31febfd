package daemon

import (
	"context"
	"sync"
	"time"

	"agentd/internal/git/gitplace"
	"agentd/rpc"
)

const (
	// placeFreshFor is how long a directory's place is remembered, since many agents share one.
	placeFreshFor = time.Second
	// placePatience is how long a list waits for a directory, which may be on a disk that hangs.
	placePatience = 200 * time.Millisecond
)

// places tells where directories stand in git.
type places struct {
	mu    sync.Mutex
	looks map[string]*look
	// sweptAt is when old looks were last dropped.
	sweptAt time.Time
}

// look is one reading of a directory's place, which is there once done has closed.
type look struct {
	began time.Time
	done  chan struct{}
	place gitplace.Place
}

// lookAt returns a look that is fresh or still going on.
func (p *places) lookAt(dir string) *look {
	p.mu.Lock()
	defer p.mu.Unlock()
	stale := func(l *look) bool { return isClosed(l.done) && time.Since(l.began) > placeFreshFor }
	if time.Since(p.sweptAt) > placeFreshFor {
		p.sweptAt = time.Now()
		for dir, l := range p.looks {
			if stale(l) {
				delete(p.looks, dir)
			}
		}
	}
	l := p.looks[dir]
	if l == nil || stale(l) {
		l = &look{began: time.Now(), done: make(chan struct{})}
		p.looks[dir] = l
		go func() {
			defer close(l.done)
			l.place = gitplace.Of(dir)
		}()
	}
	return l
}

// of waits for a directory's place, however long that takes.
func (p *places) of(dir string) gitplace.Place {
	l := p.lookAt(dir)
	<-l.done
	return l.place
}

// update gives an agent its present place, unless that is slow to read. It reports whether the place has changed.
func (p *places) update(a *rpc.Agent) (changed bool) {
	l := p.lookAt(a.Cwd)
	if patience := placePatience - time.Since(l.began); patience > 0 && !isClosed(l.done) {
		_ = waitFor(context.Background(), patience, l.done, nil)
	}
	if !isClosed(l.done) {
		return false
	}
	changed = a.Project != l.place.Project || a.Checkout != l.place.Checkout || a.Branch != l.place.Branch
	setPlace(a, l.place)
	return changed
}

func setPlace(a *rpc.Agent, place gitplace.Place) {
	a.Project, a.Checkout, a.Branch = place.Project, place.Checkout, place.Branch
}

func (p *places) forget(dir string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.looks, dir)
}
