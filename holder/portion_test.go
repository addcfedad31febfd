package holder

import (
	"testing"
	"time"
)

func TestOutputThatIsSlowToDrawIsReadInSmallPortions(t *testing.T) {
	p := portion{size: 4096, most: 4096}
	if p.adapt(4096, 16*portionWithin); p.size != 256 || !p.slow {
		t.Errorf("after a slow read: %+v", p)
	}
	if p.adapt(256, time.Hour); p.size != leastPortion {
		t.Errorf("after a very slow one: %+v", p)
	}
	for range 10 {
		p.adapt(p.size, time.Microsecond)
	}
	if p.size != 4096 || p.slow {
		t.Errorf("after quick ones: %+v", p)
	}
}
