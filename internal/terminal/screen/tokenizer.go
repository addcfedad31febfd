package screen

import "unicode/utf8"

const (
	bell   = 0x07
	cancel = 0x18
	subst  = 0x1a
	escape = 0x1b
	del    = 0x7f

	// A longer sequence is dropped whole. Strings can be long because OSC 52 carries the clipboard.
	maxSequence = 256
	maxString   = 1 << 20
)

type tokenState uint8

const (
	inText tokenState = iota
	inRune
	inEscape
	inCSI
	inString
	// inStringEnd follows an escape inside a string.
	inStringEnd
)

// tokenizer holds the character or sequence that has begun and not yet ended.
type tokenizer struct {
	state   tokenState
	pending []byte
	tooLong bool
	params  params
}

func (k *tokenizer) begin(state tokenState, b byte) {
	k.state, k.pending, k.tooLong = state, append(reuse(k.pending), b), false
}

func (k *tokenizer) add(b byte, limit int) {
	if len(k.pending) < limit {
		k.pending = append(k.pending, b)
	} else {
		k.tooLong = true
	}
}

func (t *Terminal) tokenize(p []byte) {
	for len(p) > 0 {
		taken := 0
		switch t.tokens.state {
		case inText:
			taken = t.takeText(p)
		case inRune:
			taken = t.takeRestOfRune(p[0])
		case inEscape, inCSI:
			taken = t.takeSequence(p)
		case inString:
			taken = t.takeString(p)
		case inStringEnd:
			taken = t.takeStringEnd(p[0])
		}
		p = p[taken:]
	}
}

func printable(b byte) bool { return b >= ' ' && b < del }

func (t *Terminal) takeText(p []byte) int {
	switch b := p[0]; {
	case printable(b):
		n := 1
		for n < len(p) && printable(p[n]) {
			n++
		}
		t.printASCII(p[:n])
		t.forward(p[:n])
		return n
	case b < utf8.RuneSelf:
		t.control(b)
	case utf8.FullRune(p):
		r, n := utf8.DecodeRune(p)
		t.takeRune(r)
		return n
	default:
		t.tokens.begin(inRune, b)
	}
	return 1
}

func (t *Terminal) takeRestOfRune(b byte) int {
	k := &t.tokens
	if k.pending = append(k.pending, b); !utf8.FullRune(k.pending) {
		return 1
	}
	k.state = inText
	if r, n := utf8.DecodeRune(k.pending); n == len(k.pending) {
		t.takeRune(r)
		return 1
	}
	for range len(k.pending) - 1 {
		t.takeRune(utf8.RuneError)
	}
	return 0
}

func (t *Terminal) takeRune(r rune) {
	const lastC1Control = 0x9f
	if r > lastC1Control {
		t.print(r)
		t.effects.Forward = utf8.AppendRune(t.effects.Forward, r)
	}
}

func (t *Terminal) takeSequence(p []byte) int {
	k := &t.tokens
	for i, b := range p {
		if !printable(b) {
			if b >= utf8.RuneSelf {
				k.state = inText
				return i
			}
			t.control(b)
			return i + 1
		}
		k.add(b, maxSequence)
		second := len(k.pending) == 2
		switch {
		case second && b == '[':
			k.state = inCSI
		case second && (b == ']' || b == 'P' || b == '_' || b == '^' || b == 'X' || b == 'k'):
			k.state = inString
			return i + 1
		case k.state == inCSI && b >= '@':
			t.finish((*Terminal).csi)
			return i + 1
		case k.state == inEscape && b >= '0':
			t.finish((*Terminal).escape)
			return i + 1
		}
	}
	return len(p)
}

func (t *Terminal) takeString(p []byte) int {
	k := &t.tokens
	for i, b := range p {
		switch {
		case b == escape:
			k.state = inStringEnd
		case b == cancel || b == subst:
			k.state = inText
		case b == bell && k.pending[1] == ']':
			k.add(b, maxString)
			t.finish((*Terminal).controlString)
		default:
			if b >= ' ' {
				k.add(b, maxString)
			}
			continue
		}
		return i + 1
	}
	return len(p)
}

func (t *Terminal) takeStringEnd(b byte) int {
	k := &t.tokens
	switch {
	case b == '\\':
		k.pending = append(k.pending, escape, b)
		t.finish((*Terminal).controlString)
	case b == escape && k.pending[1] == 'P':
		// A sequence wrapped for tmux has its escapes doubled, and is not meant for us.
		k.state = inString
	default:
		k.begin(inEscape, escape)
		return 0
	}
	return 1
}

// finish runs the pending sequence, whose handler says whether attached terminals get it too.
func (t *Terminal) finish(handle func(*Terminal, []byte) (forward bool)) {
	k := &t.tokens
	k.state = inText
	if !k.tooLong && handle(t, k.pending) {
		t.forward(k.pending)
	}
}

func (t *Terminal) forward(p []byte) { t.effects.Forward = append(t.effects.Forward, p...) }

// params are a control sequence's numbers. An absent one is 0.
type params struct {
	values []int
	// joined marks, by index, the values that followed a colon.
	joined uint64
}

const (
	maxParams = 64
	maxParam  = 65535
)

func (p *params) parse(text []byte) (ok bool) {
	p.values, p.joined = append(p.values[:0], 0), 0
	for _, b := range text {
		last := &p.values[len(p.values)-1]
		switch {
		case b >= '0' && b <= '9':
			*last = min(*last*10+int(b-'0'), maxParam)
		case b != ';' && b != ':', len(p.values) == maxParams:
			return false
		default:
			if b == ':' {
				p.joined |= 1 << len(p.values)
			}
			p.values = append(p.values, 0)
		}
	}
	return true
}

func (p *params) at(i int) int {
	if i < len(p.values) {
		return p.values[i]
	}
	return 0
}
