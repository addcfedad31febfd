package screen

// tableSize is what the bits that a glyph has for a link can count.
const tableSize = 1 << 12

// table numbers the strings that are too big for a cell: clusters and links. 0 means none.
type table struct {
	texts []string
	ids   map[string]int
	free  []int
	bytes int
	// misses counts new strings since the last sweep, so that a full table is not swept for each.
	misses int
}

const maxTableBytes = 256 << 10

func (t *table) text(id int) string { return t.texts[id] }

// add returns text's number, or 0 if the table is full of strings that mark says are in use.
func (t *table) add(text string, mark func(used []bool)) int {
	if id, ok := t.ids[text]; ok {
		return id
	}
	if t.ids == nil {
		t.ids, t.texts = map[string]int{}, []string{""}
	}
	if t.misses++; t.full() && t.misses > tableSize/64 {
		t.sweep(mark)
	}
	if t.full() {
		return 0
	}
	id := len(t.texts)
	if last := len(t.free) - 1; last >= 0 {
		id, t.free = t.free[last], t.free[:last]
	} else {
		t.texts = append(t.texts, "")
	}
	t.texts[id], t.ids[text] = text, id
	t.bytes += len(text)
	return id
}

func (t *table) full() bool { return len(t.ids) == tableSize-1 || t.bytes > maxTableBytes }

func (t *table) sweep(mark func(used []bool)) {
	used := make([]bool, tableSize)
	mark(used)
	for id, text := range t.texts {
		if text != "" && !used[id] {
			delete(t.ids, text)
			t.texts[id], t.free = "", append(t.free, id)
			t.bytes -= len(text)
		}
	}
	t.misses = 0
}
