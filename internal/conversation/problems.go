package conversation

import (
	"log/slog"
	"slices"
	"sync"

	"agentd/aca"
)

// maxListed bounds what Problems returns. The log has every problem.
const maxListed = 20

// problems logs each problem once. None of them quotes a transcript.
type problems struct {
	log *slog.Logger

	mu sync.Mutex
	// open says for each problem that has been logged whether it still stands.
	open map[problem]bool
}

// problem is something wrong with a path, or with no path in particular.
type problem struct{ path, what string }

// report logs a problem and lists it until it is solved.
func (p *problems) report(path, what string) { p.record(path, what, true) }

// warn only logs what a person can do nothing about.
func (p *problems) warn(path, what string) { p.record(path, what, false) }

func (p *problems) record(path, what string, stands bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.open == nil {
		p.open = map[problem]bool{}
	}
	if _, logged := p.open[problem{path, what}]; !logged {
		p.log.Warn(what, "path", path)
	}
	p.open[problem{path, what}] = stands
}

// solved takes a path's problems off the list.
func (p *problems) solved(path string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for known := range p.open {
		if known.path == path {
			p.open[known] = false
		}
	}
}

func (p *problems) list() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var lines []string
	for known, stands := range p.open {
		switch {
		case !stands:
		case known.path == "":
			lines = slices.Insert(lines, 0, known.what)
		default:
			lines = append(lines, known.path+": "+known.what)
		}
	}
	lines = lines[:min(len(lines), maxListed)]
	slices.Sort(lines)
	return lines
}

// contain is for the code that a CLI hands over in its results, such as an edit's Apply.
var contain = aca.Contain
