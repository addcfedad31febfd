package top

import (
	"cmp"
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client/display"
	"agentd/internal/client/intent"
	"agentd/rpc"
)

type model struct {
	Options
	ctx           context.Context
	width, height int
	now           time.Time
	// wakeAt is when a timer will next redraw the ages, or zero.
	wakeAt time.Time

	feed   *feed
	loaded bool
	agents []rpc.Agent
	mail   int
	// rows are the agents that pass the window and the filter, in the order shown.
	rows []rpc.Agent
	// selected is an id, so that a key never meets another agent because the order changed.
	selected string
	detail   detail
	scroll   int

	// awaited is the id of an agent to select as soon as it is listed.
	awaited string
	reviews map[string][]rpc.Comment

	// dialogs are open above the list, and the last has the keys.
	dialogs []dialog
	starter *starter
	// jobs counts the starts and landings under way, which quitting would cancel.
	jobs   int
	notice display.Cell
	guard  intent.Guard
	// disarmedBy says why the guard is not armed.
	disarmedBy string
	pending    *pending
	// underCursor is the ids of the selected agent and of its question.
	underCursor [2]string
	// drafts has the messages that were begun and not sent, by agent.
	drafts   map[string]string
	lastSend chan struct{}
	fatal    error
}

type wake time.Time

func (m *model) Init() tea.Cmd { return m.subscribe() }

func (m *model) subscribe() tea.Cmd {
	if m.feed != nil {
		m.feed.stop()
	}
	m.feed = follow(m.ctx, m.Paths, m.Window)
	return m.feed.next
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) { return m, m.update(msg, time.Now()) }

func (m *model) update(msg tea.Msg, now time.Time) tea.Cmd {
	m.now = now
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyPressMsg:
		cmd = m.press(msg)
	case tea.PasteMsg:
		if input := m.input(); input != nil {
			input.insert(msg.Content)
		}
		if m.input() == nil || m.pending != nil {
			m.disarm("A paste has no place here.")
		}
	case *pending:
		cmd = m.paused(msg)
	case news:
		cmd = m.take(msg)
	case outcome:
		cmd = msg()
	case wake:
		if m.wakeAt.Equal(time.Time(msg)) {
			m.wakeAt = time.Time{}
		}
	}
	m.arrange()
	_, byKey := msg.(tea.KeyPressMsg)
	m.watchSelection(byKey)
	// A pager learns its size here, which its keys and its refresh need.
	if m.pager() != nil {
		m.layOut()
	}
	return tea.Batch(cmd, m.refreshDialogs(), m.fetchDetail(), m.setTimer(), m.wakeWhenReady())
}

func (m *model) take(n news) tea.Cmd {
	switch {
	case n.from != m.feed:
		return nil
	case n.err != nil:
		m.fatal = n.err
		return tea.Quit
	}
	m.agents, m.mail, m.reviews, m.loaded = n.agents, n.mail, n.reviews, true
	return tea.Batch(m.feed.next, m.alert(n.events))
}

// arrange works out the rows. If the selected agent has left them, its neighbour is selected.
func (m *model) arrange() {
	place := max(m.position(), 0)
	m.rows = slices.DeleteFunc(slices.Clone(m.agents), func(a rpc.Agent) bool { return !m.inWindow(&a) || !a.Matches(m.Filter) })
	slices.SortFunc(m.rows, func(a, b rpc.Agent) int {
		return cmp.Or(cmp.Compare(urgency(&a), urgency(&b)), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	if m.agent(m.awaited) != nil {
		m.selected, m.awaited = m.awaited, ""
	}
	if m.position() < 0 {
		m.selectRow(place)
	}
}

// inWindow is asked here too, since the daemon tells only of sessions that leave its own window.
func (m *model) inWindow(a *rpc.Agent) bool {
	return m.Window == 0 || a.Managed || (!a.Sidechain && (a.Matches("active") || m.now.Sub(a.LastActivity) <= m.Window))
}

// states is the order of the rows: first those that need a person.
var states = []string{"waiting", "failed", "limited", "interrupted", "done", "stuck", "working", "starting", "idle", "unknown", "shell", "exited"}

func urgency(a *rpc.Agent) int {
	if a.Stuck != "" && a.Status != rpc.AgentWaiting {
		return slices.Index(states, "stuck")
	}
	if i := slices.Index(states, display.State(a).Text); i >= 0 {
		return i
	}
	return len(states)
}

func (m *model) position() int {
	return slices.IndexFunc(m.rows, func(a rpc.Agent) bool { return a.ID == m.selected })
}

func (m *model) selectRow(i int) {
	if m.selected, m.scroll = "", 0; len(m.rows) > 0 {
		m.selected = m.rows[min(max(i, 0), len(m.rows)-1)].ID
	}
}

// agent returns the agent with that id, or that name as a search hit gives it, or nil.
func (m *model) agent(id string) *rpc.Agent {
	if i := slices.IndexFunc(m.agents, func(a rpc.Agent) bool { return a.ID == id || a.Name == id }); i >= 0 {
		return &m.agents[i]
	}
	return nil
}

// setTimer has the dashboard redrawn when an age next changes, and not before.
func (m *model) setTimer() tea.Cmd {
	var at time.Time
	for _, a := range m.rows {
		if next := nextAge(a.StateSince, m.now); !a.StateSince.IsZero() && (at.IsZero() || next.Before(at)) {
			at = next
		}
	}
	if at.IsZero() || (!m.wakeAt.IsZero() && !at.Before(m.wakeAt)) {
		return nil
	}
	m.wakeAt = at
	return tea.Tick(at.Sub(m.now), func(time.Time) tea.Msg { return wake(at) })
}

// nextAge returns when display.Age next changes, on a whole second so that rows change together.
func nextAge(since, now time.Time) time.Time {
	age, unit := max(now.Sub(since), 0), time.Hour
	if age < time.Minute {
		return now.Truncate(time.Second).Add(time.Second)
	} else if age < time.Hour {
		unit = time.Minute
	}
	return since.Add(age.Truncate(unit) + unit).Truncate(time.Second).Add(time.Second)
}

// report shows how something went, until the next key.
func (m *model) report(err error, success string) {
	if m.notice = (display.Cell{Text: success, Color: display.Green}); err != nil {
		m.notice = display.Cell{Text: err.Error(), Color: display.Red}
	}
}
