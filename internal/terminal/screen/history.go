package screen

import (
	"bytes"
	"compress/flate"
	"io"
	"slices"
)

// The history is bounded by its bytes: about 10,000 lines of plain text.
const (
	historyBytes = 768 << 10
	chunkBytes   = 32 << 10
)

// history is the lines that scrolled off the main screen, kept as the text and sequences
// that draw them, which is a tenth of their size as cells. Each line starts and ends in the
// plain style, and one that wrapped has no line end, so it wraps anew at any width.
type history struct {
	// chunks hold whole lines, oldest first.
	chunks []chunk
	// newest has the lines after those, and size counts all lines before compression.
	newest []byte
	size   int
	// line is a buffer.
	line []byte
	// scrolled has a copy of each row since the last TakeScrolled, once that has been called.
	scrolled [][]byte
}

// chunk is size bytes of lines, which data holds as they are or packed.
type chunk struct {
	data   []byte
	size   int
	packed bool
}

func (t *Terminal) keep(line []glyph) {
	h := &t.history
	if isWrapped(line) {
		h.line = t.appendCells(reuse(h.line), unpadded(line))
	} else {
		h.line = append(t.appendCells(reuse(h.line), trimmed(line)), "\r\n"...)
	}
	h.add(h.line)
	if h.scrolled != nil {
		h.scrolled = append(h.scrolled, t.appendCells(nil, trimmed(line)))
	}
}

// TakeScrolled returns the rows that have gone to the history since its last call, each like a Row.
func (t *Terminal) TakeScrolled() [][]byte {
	rows := t.history.scrolled
	t.history.scrolled = [][]byte{}
	return rows
}

// Row returns what draws a row of the main screen.
func (t *Terminal) Row(y int) []byte {
	if lines := t.mainLines(); y < len(lines) {
		return t.appendCells(nil, trimmed(lines[y]))
	}
	return nil
}

func (h *history) add(line []byte) {
	if len(h.newest)+len(line) > chunkBytes {
		h.chunks = append(h.chunks, chunk{data: h.newest, size: len(h.newest)})
		// A flood of output reuses the oldest chunk, and so makes no garbage.
		var spare []byte
		for h.size+chunkBytes > historyBytes {
			spare = h.chunks[0].data[:0]
			h.size -= h.chunks[0].size
			h.chunks = slices.Delete(h.chunks, 0, 1)
		}
		h.newest = slices.Grow(spare, chunkBytes)
	}
	h.newest = append(h.newest, line...)
	h.size += len(line)
}

// PackHistory compresses the history, which would else be a fifth of a holder's memory. It is for a time when no output comes.
func (t *Terminal) PackHistory() {
	var packer *flate.Writer
	var packed bytes.Buffer
	for i, c := range t.history.chunks {
		if c.packed {
			continue
		}
		if packer == nil {
			// Neither a level that exists nor a write to a buffer can fail.
			packer, _ = flate.NewWriter(nil, flate.DefaultCompression)
		}
		packed.Reset()
		packer.Reset(&packed)
		_, _ = packer.Write(c.data)
		_ = packer.Close()
		t.history.chunks[i] = chunk{data: slices.Clone(packed.Bytes()), size: c.size, packed: true}
	}
}

// appendTo appends the history, ending with a line end if there is any.
func (h *history) appendTo(out []byte) []byte {
	out = slices.Grow(out, h.size)
	for _, c := range h.chunks {
		if !c.packed {
			out = append(out, c.data...)
			continue
		}
		// Only what PackHistory made is here, so it can be read.
		n, _ := io.ReadFull(flate.NewReader(bytes.NewReader(c.data)), out[len(out):len(out)+c.size])
		out = out[:len(out)+n]
	}
	out = append(out, h.newest...)
	if h.size > 0 && out[len(out)-1] != '\n' {
		out = append(out, "\r\n"...)
	}
	return out
}

func isWrapped(line []glyph) bool { return len(line) > 0 && line[len(line)-1].Mode&wrapped != 0 }

// unpadded returns the cells of a wrapped line that belong to its text.
func unpadded(line []glyph) []glyph {
	if last := len(line) - 1; line[last].Mode&padding != 0 {
		return line[:last]
	}
	return line
}

// trimmed returns a line without the blank cells at its end.
func trimmed(line []glyph) []glyph {
	n := len(line)
	for n > 0 && line[n-1] == blank {
		n--
	}
	return line[:n]
}

// appendCells appends what draws the cells, from the plain style and back to it.
func (t *Terminal) appendCells(out []byte, cells []glyph) []byte {
	var current glyph
	for _, cell := range cells {
		if cell.Mode != current.Mode || cell.FG != current.FG || cell.BG != current.BG {
			out = t.appendStyleChange(out, styleOf(current), styleOf(cell))
			current = cell
		}
		if cell.Char >= ' ' && cell.Char < del {
			out = append(out, byte(cell.Char))
		} else {
			out = t.appendChar(out, cell.Char)
		}
	}
	return t.appendStyleChange(out, styleOf(current), style{})
}

func (t *Terminal) appendStyleChange(out []byte, from, to style) []byte {
	if from.link != to.link {
		link := ";"
		if to.link != 0 {
			link = t.links.text(int(to.link))
		}
		out = appendOSC(out, "8;"+link)
	}
	if from.link = to.link; from != to {
		out = to.appendSGR(out)
	}
	return out
}
