package screen

// kittyStack holds the kitty keyboard protocol's flags. Those at depth are in force.
type kittyStack struct {
	flags [8]uint8
	depth int
}

// change pushes (>), pops (<) or sets (=).
func (k *kittyStack) change(verb byte, n, how int) {
	const allFlags, add, remove = 31, 2, 3
	flags := uint8(n & allFlags)
	switch {
	case verb == '>':
		if k.depth == len(k.flags)-1 {
			copy(k.flags[1:], k.flags[2:])
			k.depth--
		}
		k.depth++
		k.flags[k.depth] = flags
	case verb == '<':
		k.depth -= max(n, 1)
		clear(k.flags[max(k.depth+1, 0):])
		k.depth = max(k.depth, 0)
	case how == add:
		k.flags[k.depth] |= flags
	case how == remove:
		k.flags[k.depth] &^= flags
	default:
		k.flags[k.depth] = flags
	}
}

func (k kittyStack) appendChange(out []byte, to kittyStack) []byte {
	if k == to {
		return out
	}
	if k.depth > 0 {
		out = appendCSI(out, "<", 'u', k.depth)
	}
	if k.flags[0] != 0 || to.flags[0] != 0 {
		out = appendCSI(out, "=", 'u', int(to.flags[0]))
	}
	for _, flags := range to.flags[1 : to.depth+1] {
		out = appendCSI(out, ">", 'u', int(flags))
	}
	return out
}
