package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	nameBytes, pathBytes = 300, 1000
	// leastItemBytes is the least room that is worth giving to an item which needs more.
	leastItemBytes = 240
	leftOutBytes   = len("(1000000000 more are left out here.)\n")
)

// section is a heading and its items. Where room is short, each section's share goes by its weight.
type section struct {
	title string
	// tag is put round each item. Without one, the items are the lines of a list.
	tag    string
	items  []string
	weight int
}

func (s section) heading() string { return "\n## " + s.title + "\n" }

func (s section) wrap(item string) string {
	if s.tag == "" {
		return "- " + item + "\n"
	}
	return "<" + s.tag + ">\n" + item + "\n</" + s.tag + ">\n"
}

// fit returns the sections that have items, in so many bytes.
func fit(sections []section, room int) string {
	sections = slices.DeleteFunc(sections, func(s section) bool { return len(s.items) == 0 })
	needs := make([]int, len(sections))
	for i, s := range sections {
		room -= len(s.heading()) + leftOutBytes
		for _, item := range s.items {
			needs[i] += len(s.wrap("")) + len(item)
		}
	}
	var text strings.Builder
	for i, part := range share(needs, func(i int) int { return sections[i].weight }, room) {
		text.WriteString(sections[i].heading() + sections[i].fit(part))
	}
	return text.String()
}

// fit cuts the longest items, and leaves out the first if that is not enough.
func (s section) fit(room int) string {
	frame, from := len(s.wrap("")), len(s.items)
	for left := room; from > 0; from-- {
		if left -= frame + min(len(s.items[from-1]), leastItemBytes); left < 0 {
			break
		}
	}
	var text strings.Builder
	if from > 0 {
		fmt.Fprintf(&text, "(%d more are left out here.)\n", from)
	}
	kept := s.items[from:]
	needs := make([]int, len(kept))
	for i, item := range kept {
		needs[i] = len(item)
	}
	for i, part := range share(needs, func(int) int { return 1 }, room-frame*len(kept)) {
		text.WriteString(s.wrap(shorten(kept[i], part)))
	}
	return text.String()
}

// share divides room by weight. What one does not need goes to the others.
func share(needs []int, weight func(int) int, room int) []int {
	order, parts, weights := make([]int, len(needs)), make([]int, len(needs)), 0
	for i := range needs {
		order[i] = i
		weights += weight(i)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(needs[a]*weight(b), needs[b]*weight(a)) })
	for _, i := range order {
		parts[i] = min(needs[i], room*weight(i)/weights)
		room, weights = room-parts[i], weights-weight(i)
	}
	return parts
}

// shorten cuts the middle out of a text, since a long one tends to say what it wants at its start or its end.
func shorten(text string, most int) string {
	const gap = " […] "
	if len(text) <= most {
		return text
	}
	left := max(0, most-len(gap))
	return strings.ToValidUTF8(text[:left-left/3], "") + gap + strings.ToValidUTF8(text[len(text)-left/3:], "")
}
