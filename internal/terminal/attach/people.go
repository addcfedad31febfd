package attach

import (
	"slices"
	"sync"

	"agentd/internal/terminal/screen"
)

// person is an attached terminal.
type person struct {
	window size
	// theme is nil until the terminal has told its colours.
	theme *screen.Theme
}

// people gives the agent the size and the colours of the terminal that was last attached or typed in.
type people struct {
	host Host

	// mu is held while the host is called, so that it hears of changes in their order.
	mu sync.Mutex
	// all ends with the one in the lead.
	all []*person
}

func (ps *people) join(window size) *person {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	p := &person{window: window}
	ps.all = append(ps.all, p)
	ps.host.Viewers(len(ps.all))
	ps.followLeader()
	ps.reportFocus("\x1b[I")
	return p
}

func (ps *people) leave(p *person) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.remove(p)
	ps.host.Viewers(len(ps.all))
	if len(ps.all) > 0 {
		ps.followLeader()
	} else {
		ps.reportFocus("\x1b[O")
	}
}

func (ps *people) remove(p *person) {
	ps.all = slices.DeleteFunc(ps.all, func(other *person) bool { return other == p })
}

func (ps *people) handle(p *person, f frame) (err error) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	switch f.kind {
	case kindKeys:
		if ps.leader() != p {
			ps.remove(p)
			ps.all = append(ps.all, p)
			ps.followLeader()
		}
		ps.host.Type(f.payload)
	case kindReport:
		ps.host.Report(f.payload)
	case kindResize:
		err = f.decode(&p.window)
		ps.followLeader()
	case kindTheme:
		err = f.decode(&p.theme)
		ps.followLeader()
	}
	return err
}

func (ps *people) leader() *person { return ps.all[len(ps.all)-1] }

func (ps *people) followLeader() {
	leader := ps.leader()
	var report []byte
	ps.host.WithScreen(func(term *screen.Terminal) {
		if leader.theme != nil {
			report = term.SetTheme(*leader.theme)
		}
	})
	if want := leader.window.clamped(); want.known() {
		ps.host.Resize(want.Cols, want.Rows)
	}
	if report != nil {
		ps.host.Report(report)
	}
}

// reportFocus stands in for a terminal, which says nothing when someone attaches or detaches.
func (ps *people) reportFocus(report string) {
	var wanted bool
	ps.host.WithScreen(func(term *screen.Terminal) { wanted = term.ReportsFocus() })
	if wanted {
		ps.host.Report([]byte(report))
	}
}
