package conversation

import (
	"slices"
	"time"

	"agentd/rpc"
)

const (
	// pageBytes is how much text fills a page.
	pageBytes = 512 << 10
	// turnsBack is the most turns on a page that is read backwards.
	turnsBack = 20
)

// pager makes one page.
type pager struct {
	walk
	params rpc.LogParams
	page   rpc.LogPage
	bytes  int
}

func (p *pager) read() (rpc.LogPage, error) {
	var err error
	switch params := p.params; {
	case params.After != "":
		err = p.after()
	case params.Before != "":
		err = p.before()
	case params.Turn != 0:
		err = p.oneTurn()
	case params.First:
		err = p.first()
	case params.Last != 0:
		err = p.lastTurns()
	case params.Unseen:
		err = p.unseen()
	case !params.At.IsZero():
		err = p.around(params.At)
	default:
		err = p.lastPage()
	}
	if p.params.Turn != 0 {
		p.page.Before = ""
	}
	return p.page, err
}

func oldest(turns []*turn) *turn { return turns[len(turns)-1] }

func (p *pager) first() error {
	p.whole = true
	turns, complete, err := p.back(func([]*turn) bool { return false })
	if err != nil {
		return err
	}
	return p.forward(turns, 0, complete)
}

func (p *pager) lastTurns() error {
	changes := 0
	turns, complete, err := p.back(func(turns []*turn) bool {
		if len(turns) == 1 {
			changes = 0 // The walk may have started again.
		}
		if oldest(turns).outline == nil {
			changes++
		}
		return len(turns)-changes >= p.params.Last
	})
	if err != nil {
		return err
	}
	return p.forward(turns, 0, complete)
}

func (p *pager) oneTurn() error {
	number := p.params.Turn
	p.whole = !p.Managed
	var turns []*turn
	var err error
	if !p.Managed || slices.ContainsFunc(p.Turns, func(t NumberedTurn) bool { return t.Number == number }) {
		turns, _, err = p.back(func(turns []*turn) bool { return oldest(turns).number == number })
	}
	if err != nil {
		return err
	}
	if len(turns) == 0 || turns[0].number != number {
		return rpc.Errorf(rpc.CodeNotFound, "noTurn",
			"the conversation of %s has no turn %d; agentd turns lists them, also those that were rewound or never written down", p.Name, number)
	}
	return p.forward(turns[:1], 0, true)
}

func (p *pager) unseen() error {
	seen := func(t *turn) bool { return t.outline != nil && p.Seen(t.number, t.startedAt, t.live) }
	turns, complete, err := p.back(func(turns []*turn) bool { return seen(oldest(turns)) })
	if err != nil {
		return err
	}
	if len(turns) == 0 || !seen(turns[0]) {
		return p.forward(turns, 0, complete)
	}
	entries, err := p.cache.entries(turns[0], p.params.Tools)
	if err != nil {
		return err
	}
	return p.forward(turns, len(entries), complete)
}

func (p *pager) around(at time.Time) error {
	turns, complete, err := p.back(func(turns []*turn) bool { return oldest(turns).outline != nil && !oldest(turns).startedAt.After(at) })
	if err != nil || len(turns) == 0 {
		p.page.After = cursor{}.String()
		return err
	}
	entries, err := p.cache.entries(turns[0], p.params.Tools)
	if err != nil {
		return err
	}
	// In a long turn the page starts at the entry, which it might otherwise not reach.
	start := nearest(entries, at)
	if start < p.sizes.pageEntries/2 && sizeOf(entries[:max(start, 0)]) < pageBytes/2 {
		start = 0
	}
	err = p.forward(turns, start, complete)
	if i := nearest(p.page.Entries, at); i >= 0 {
		p.page.Focus = p.page.Entries[i].ID
	}
	return err
}

// nearest returns the index of the entry that is nearest to a time, or -1 if there is none.
func nearest(entries []rpc.LogEntry, at time.Time) int {
	best := -1
	for i, e := range entries {
		if best < 0 || e.At.Sub(at).Abs() < entries[best].At.Sub(at).Abs() {
			best = i
		}
	}
	return best
}

func (p *pager) after() error {
	c, err := parseCursor(p.params.After)
	if err != nil {
		return err
	} else if c.Turn == (turnID{}) {
		return p.first()
	}
	p.whole = !p.Managed && p.params.Turn != 0
	turns, complete, err := p.from(c)
	if err != nil {
		return err
	} else if len(turns) == 0 || turns[0].id != c.Turn {
		return p.reset()
	}
	if p.params.Turn != 0 {
		turns = turns[:1]
	}
	entries, err := p.cache.entries(turns[0], p.params.Tools)
	switch {
	case err != nil:
		return err
	case len(entries) == c.Next-1 && turns[0].live && turns[0].state == rpc.TurnRunning:
		// The CLI tries again after a failure. What it does next takes the note's place.
		p.page.After = p.params.After
		return nil
	case len(entries) < c.Next:
		return p.reset()
	}
	for i := range c.Next {
		if sum, watched := c.Watched[i]; watched && sum != checksum(&entries[i]) {
			p.add(entries[i])
		}
	}
	return p.forward(turns, c.Next, complete)
}

// from returns the turns from a cursor's on.
func (p *pager) from(c cursor) (turns []*turn, complete bool, err error) {
	// Near the end the story itself may have changed, which no outline shows.
	if ahead := p.cache.ahead; len(ahead.turns) > p.sizes.pageEntries && ahead.turns[0].id == c.Turn {
		for _, session := range p.Sessions {
			if _, err := p.files(session); err != nil {
				return nil, false, err
			}
		}
		if p.cache.changes() == ahead.changes {
			return ahead.turns, false, nil
		}
	}
	return p.back(func(turns []*turn) bool { return c.passed(oldest(turns)) })
}

func (p *pager) reset() error {
	if p.page.Reset = true; p.params.Turn != 0 {
		return p.oneTurn()
	}
	return p.lastPage()
}

// forward fills the page from an entry of the first turn on. complete says that no turn comes before that one.
func (p *pager) forward(turns []*turn, start int, complete bool) error {
	if len(turns) > 0 && (start > 0 || !complete) {
		p.page.Before = cursor{Turn: turns[0].id, Next: start}.String()
	}
	var after cursor
	for i, t := range turns {
		entries, err := p.cache.entries(t, p.params.Tools)
		if err != nil {
			return err
		}
		for ; start < len(entries) && !p.full(); start++ {
			p.add(entries[start])
		}
		after = cursorAfter(t, entries[:start])
		if p.page.More = start < len(entries) || i+1 < len(turns); p.full() {
			p.cache.ahead.turns, p.cache.ahead.changes = turns[i:], p.cache.changes()
			break
		}
		start = 0
	}
	p.page.After = after.String()
	return p.ctx.Err()
}

func (p *pager) lastPage() error {
	turns, complete, err := p.back(func(turns []*turn) bool { return len(turns) == turnsBack || farEnough(turns) })
	if err != nil {
		return err
	}
	return p.backward(turns, -1, complete)
}

// farEnough keeps a page from reading further into a large file once it has a good deal to show.
func farEnough(turns []*turn) bool {
	var size int64
	for _, t := range turns {
		size += t.end - t.start
	}
	return size > 2*pageBytes
}

func (p *pager) before() error {
	c, err := parseCursor(p.params.Before)
	if err != nil {
		return err
	}
	// at is the index of the cursor's turn, counted from the last.
	at := -1
	turns, complete, err := p.back(func(turns []*turn) bool {
		if len(turns) == 1 {
			at = -1 // The walk may have started again.
		}
		if at < 0 && c.passed(oldest(turns)) {
			at = len(turns) - 1
		}
		return at >= 0 && (len(turns)-at > turnsBack || farEnough(turns[at+1:]))
	})
	if err != nil {
		return err
	}
	if at < 0 || at >= len(turns) || turns[len(turns)-1-at].id != c.Turn {
		return p.reset()
	}
	p.page.More = true
	return p.backward(turns[:len(turns)-at], c.Next, complete)
}

// backward fills the page from its end, which is before an entry of the last turn or, with -1, after all of them.
func (p *pager) backward(turns []*turn, end int, complete bool) error {
	p.page.After = cursor{}.String()
	for i, t := range slices.Backward(turns) {
		entries, err := p.cache.entries(t, p.params.Tools)
		if err != nil {
			return err
		}
		if end < 0 || end > len(entries) {
			end = len(entries)
		}
		if i == len(turns)-1 {
			p.page.After = cursorAfter(t, entries[:end]).String()
		}
		for ; end > 0 && !p.full(); end-- {
			p.add(entries[end-1])
		}
		if p.page.Before = ""; end > 0 || i > 0 || !complete {
			p.page.Before = cursor{Turn: t.id, Next: end}.String()
		}
		if end = -1; p.full() {
			break
		}
	}
	slices.Reverse(p.page.Entries)
	return p.ctx.Err()
}

func (p *pager) add(entry rpc.LogEntry) {
	p.page.Entries = append(p.page.Entries, entry)
	p.bytes += sizeOf(p.page.Entries[len(p.page.Entries)-1:])
}

func (p *pager) full() bool {
	return len(p.page.Entries) >= p.sizes.pageEntries || p.bytes >= pageBytes
}

func sizeOf(entries []rpc.LogEntry) (bytes int) {
	for _, e := range entries {
		bytes += len(e.Text) + len(e.Input) + len(e.Result)
	}
	return bytes
}
