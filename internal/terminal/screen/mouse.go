package screen

import "slices"

// mouseModes are the tracking modes that are on, in the order they were set, and then zeros.
// Some terminals obey the last and others the widest, so a repaint repeats them all.
type mouseModes [4]int

func (m *mouseModes) set(mode int, on bool) {
	modes := slices.DeleteFunc(m[:], func(other int) bool { return other == mode || other == 0 })
	if on {
		m[len(modes)] = mode
	}
}

func (m mouseModes) appendChange(out []byte, to mouseModes) []byte {
	if m == to {
		return out
	}
	for i, mode := range slices.Concat(m[:], to[:]) {
		if mode != 0 {
			out = appendMode(out, "?", mode, i >= len(m))
		}
	}
	return out
}
