package holder

import "time"

const (
	// portionWithin is how long one read's output should keep the holder's lock.
	portionWithin = 10 * time.Millisecond
	leastPortion  = 64
)

// portion is how much output is read at once. A few bytes can scroll a whole screen, and on a large
// one a full buffer of such would keep requests waiting for seconds.
type portion struct {
	size, most int
	slow       bool
}

func (p *portion) adapt(read int, took time.Duration) {
	if p.slow = took > portionWithin; p.slow {
		p.size = max(leastPortion, read*int(portionWithin)/int(took))
	} else {
		p.size = min(p.most, 2*p.size)
	}
}
