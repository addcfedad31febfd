package top

import (
	"errors"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client/display"
	"agentd/rpc"
)

// binding is a key of a screen. Its help and its hints are made from the same table.
type binding struct {
	// hint is the key's words in the footer, if it is to stand there.
	keys, hint, help string
	do               func(*model) tea.Cmd
}

func bindings() []binding {
	return []binding{
		{"up k", "", "select the agent above", func(m *model) tea.Cmd { return m.move(-1) }},
		{"down j", "", "select the agent below", func(m *model) tea.Cmd { return m.move(1) }},
		{"home g", "", "select the first, which needs you most", func(m *model) tea.Cmd { return m.move(-len(m.rows)) }},
		{"end G", "", "select the last", func(m *model) tea.Cmd { return m.move(len(m.rows)) }},
		{"enter", "attach", "attach; the detach key (Ctrl+\\) comes back here", onAgent((*model).attach)},
		{"s", "send", "send a message", onAgent((*model).compose)},
		{"S", "", "send a message later, at a time or at its limit's reset", onAgent((*model).composeLater)},
		{"a", "answer", "answer its question", onAgent((*model).openQuestion)},
		{"n", "new", "start an agent, also in a worktree of its own", (*model).openStarter},
		{"d", "diff", "review what it changed, and comment", onAgent((*model).openDiff)},
		{"l", "log", "read its conversation", onAgent((*model).openLog)},
		{"/", "search", "search all sessions", (*model).openSearch},
		{"u", "undo", "undo its latest turn's changes, after a y", onAgent(func(m *model, a rpc.Agent) tea.Cmd {
			return m.proposeUndo(a.Name, rpc.UndoParams{Agent: a.ID}, nil)
		})},
		{"U", "", "take its latest undo back, after a y", onAgent((*model).proposeRedo)},
		{"L", "land", "land its worktree's work, after a y", onAgent((*model).proposeLanding)},
		{"e", "queue", "edit its queue", onAgent((*model).openQueue)},
		{":", "", "send a command, such as /compact, after a y", onAgent((*model).composeCommand)},
		{"i", "", "interrupt its turn; after a y, if it asks", onAgent((*model).interrupt)},
		{"c", "", "continue its paused queue", request(rpc.MethodAgentContinue, "continued")},
		{"m", "", "mark it as seen", request(rpc.MethodAgentMarkSeen, "marked as seen")},
		{"x", "stop", "stop it, after a y", onAgent((*model).confirmStop)},
		{"r", "", "resume it, with this environment", request(rpc.MethodAgentResume, "resumed")},
		{"H", "", "hand its work over to another CLI, after a y", onAgent((*model).proposeHandoff)},
		{"D", "", "remove it, after a y", onAgent((*model).proposeRemoval)},
		{"f", "filter", "next filter: " + strings.Join(filters, ", "), (*model).nextFilter},
		{"+ =", "", "show sessions started elsewhere from longer ago", func(m *model) tea.Cmd { return m.stepWindow(true) }},
		{"- _", "", "show fewer of them", func(m *model) tea.Cmd { return m.stepWindow(false) }},
		{"q", "", "quit; the agents go on", (*model).quit},
	}
}

// hints returns the footer's words for some keys.
func hints(keys []binding) string {
	var all []string
	for _, b := range keys {
		if b.hint != "" {
			all = append(all, strings.Fields(b.keys)[0]+" "+b.hint)
		}
	}
	return strings.Join(all, "  ")
}

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	m.notice, m.awaited = display.Cell{}, ""
	name := key.String()
	if m.pending != nil {
		if name == "enter" {
			return nil
		}
		m.disarm("More keys followed, so that did not count.")
	}
	if slices.Contains([]string{"up", "down", "left", "right", "home", "end", "tab", "esc", "ctrl+c"}, name) {
		m.guard.Arm()
	}
	switch {
	case name == "ctrl+c" && m.dialog() == nil:
		return tea.Quit
	case name == "ctrl+c":
		return m.backToList()
	case name == "esc":
		return m.back()
	case name == "pgdown":
		m.scrollBy(1)
	case name == "pgup":
		m.scrollBy(-1)
	case m.dialog() != nil:
		return m.dialog().press(m, key)
	default:
		return m.dispatch(bindings(), key)
	}
	return nil
}

// dispatch does what the first of the bindings with that key says. Any screen with bindings has ? for their help.
func (m *model) dispatch(keys []binding, key tea.KeyPressMsg) tea.Cmd {
	name := key.String()
	if !m.guard.Armed() || onlyArms(name) {
		return nil
	}
	for _, b := range keys {
		if slices.Contains(strings.Fields(b.keys), name) {
			return b.do(m)
		}
	}
	if name == "?" {
		return m.open(&help{keys})
	}
	m.stray(key)
	return nil
}

func (m *model) quit() tea.Cmd {
	if m.jobs > 0 {
		m.report(errors.New("a start or a landing is under way; Ctrl+C cancels it and quits"), "")
		return nil
	}
	return tea.Quit
}

// onlyArms matches the keys that turn the others back on, and do nothing else.
func onlyArms(name string) bool { return name == "tab" || name == "left" || name == "right" }

func (m *model) move(rows int) tea.Cmd {
	m.selectRow(m.position() + rows)
	return nil
}

var filters = []string{"all", "active", "waiting", "done", "working", "idle"}

func (m *model) nextFilter() tea.Cmd {
	m.Filter = filters[(slices.Index(filters, m.Filter)+1)%len(filters)]
	return nil
}

const day = 24 * time.Hour

var windows = []time.Duration{time.Minute, 5 * time.Minute, 15 * time.Minute, 30 * time.Minute, time.Hour, 2 * time.Hour, 6 * time.Hour, day, 7 * day}

// stepWindow moves along windows. Past the last, there is no limit.
func (m *model) stepWindow(wider bool) tea.Cmd {
	i, exact := slices.BinarySearch(windows, m.Window)
	if m.Window == 0 {
		i = len(windows)
	}
	if !wider {
		i--
	} else if exact {
		i++
	}
	if m.Window = 0; i < len(windows) {
		m.Window = windows[max(i, 0)]
	}
	return m.subscribe()
}

func onAgent(do func(*model, rpc.Agent) tea.Cmd) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		if a := m.agent(m.selected); a != nil {
			return do(m, *a)
		}
		return nil
	}
}

func request(method, done string) func(*model) tea.Cmd {
	return onAgent(func(m *model, a rpc.Agent) tea.Cmd { return m.requestOf(a, method, done) })
}

// attach waits for a pause if the agent asks, as the rest of a text would reach its dialog.
func (m *model) attach(a rpc.Agent) tea.Cmd {
	switch {
	case !m.admit():
		return nil
	case a.Activity == rpc.ActivityWaiting:
		return m.afterPause(func() tea.Cmd { return m.handOver(a) })
	}
	return m.handOver(a)
}

func (m *model) handOver(a rpc.Agent) tea.Cmd {
	var said strings.Builder
	cmd := m.Attach(a.ID)
	cmd.Stderr = &said
	return tea.ExecProcess(cmd, func(err error) tea.Msg {
		remark := strings.TrimPrefix(said.String(), "agentd: ")
		if err != nil && remark != "" {
			err = errors.New(remark)
		}
		return outcome(func() tea.Cmd {
			m.report(err, remark)
			return nil
		})
	})
}

// help lists the keys of the screen beneath it.
type help struct{ keys []binding }

func (*help) input() *editor { return nil }

func (*help) footer() string { return "esc back  pgup/pgdn scroll" }

func (h *help) press(m *model, _ tea.KeyPressMsg) tea.Cmd { return m.close(h) }
