package top

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client/display"
	"agentd/rpc"
)

// thisMachine is the first choice of host. No host can have that name.
const thisMachine = "this machine"

// The choices of the row for delegation.
const worksAlone, asksOthers = "it starts none", "it may start and ask others"

// starter is the form for a new agent. It opens on a row that takes no text, so prose starts nothing.
type starter struct {
	cli, task, branch, name, folder, host, delegate field
	focus                                           int
	// takesMCP has the choices of CLI that may or may not delegate.
	takesMCP map[string]bool
}

// field is a row of the form: a text, or one of some choices.
type field struct {
	label string
	// blank says what an empty field means.
	blank   string
	text    *editor
	choices []string
	chosen  int
	// notes has a word about some of the choices.
	notes map[string]string
}

func (f *field) value() string {
	switch {
	case f.text != nil:
		return strings.TrimSpace(f.text.String())
	case f.chosen < len(f.choices):
		return f.choices[f.chosen]
	}
	return ""
}

// step goes to the next choice, or for the key left to the one before.
func (f *field) step(key string) {
	if f.chosen++; key == "left" {
		f.chosen += len(f.choices) - 2
	}
	f.chosen %= len(f.choices)
}

func newStarter() *starter {
	return &starter{
		cli:      field{label: "CLI", blank: "none is on PATH"},
		task:     field{label: "Task", blank: "no first message", text: &editor{}},
		branch:   field{label: "Branch", blank: "no worktree of its own", text: &editor{}},
		name:     field{label: "Name", blank: "made up", text: &editor{}},
		folder:   field{label: "Folder", text: &editor{}},
		delegate: field{label: "Agents", choices: []string{worksAlone, asksOthers}},
		host:     field{label: "Host", choices: []string{thisMachine}},
	}
}

// openStarter comes back to a form that was left unfinished.
func (m *model) openStarter() tea.Cmd {
	if m.starter == nil {
		m.starter = newStarter()
	}
	s := m.starter
	s.focus = 0
	m.guard.Opened(m.now)
	m.open(s)
	return tea.Batch(s.loadKinds(m), ask(m.ctx, m, rpc.MethodHostList, nil, func(list rpc.HostList, _ error) tea.Cmd {
		s.host.choices = []string{thisMachine}
		for _, host := range list.Hosts {
			s.host.choices = append(s.host.choices, host.Name)
		}
		return nil
	}))
}

func (s *starter) hostName() string {
	if s.host.chosen == 0 {
		return ""
	}
	return s.host.value()
}

func (s *starter) loadKinds(m *model) tea.Cmd {
	host := s.hostName()
	if s.folder.blank = "its home"; host == "" {
		here, _ := os.Getwd()
		s.folder.blank = display.Path(here)
	}
	return ask(m.ctx, m, rpc.MethodKindList, rpc.KindListParams{Env: environment(), Host: host}, func(list rpc.KindList, err error) tea.Cmd {
		if host != s.hostName() {
			return nil
		}
		was := s.cli.value()
		s.cli.choices, s.cli.notes = nil, map[string]string{}
		s.takesMCP = map[string]bool{}
		for _, kind := range list.Kinds {
			s.takesMCP[kind.Kind] = kind.TakesMCP && !kind.Delegate
			if kind.Installed {
				s.cli.choices = append(s.cli.choices, kind.Kind)
			}
			if kind.Experimental {
				s.cli.notes[kind.Kind] = " (experimental)"
			}
		}
		if s.cli.chosen = max(slices.Index(s.cli.choices, was), 0); err != nil {
			m.report(err, "")
		}
		return nil
	})
}

func environment() rpc.Env { return rpc.EnvFrom(os.Environ()) }

func (s *starter) fields() []*field {
	fields := []*field{&s.cli, &s.task, &s.branch, &s.name, &s.folder}
	if len(s.host.choices) > 1 {
		fields = append(fields, &s.host)
	}
	if s.takesMCP[s.cli.value()] {
		fields = append(fields, &s.delegate)
	}
	return fields
}

func (s *starter) focused() *field { return s.fields()[s.focus%len(s.fields())] }

func (s *starter) input() *editor { return s.focused().text }

func (s *starter) footer() string {
	if s.input() == nil {
		return "enter start  esc back  tab next  ←→ choose"
	}
	return "enter start  esc back  tab next"
}

func (s *starter) press(m *model, key tea.KeyPressMsg) tea.Cmd {
	f, rows := s.focused(), len(s.fields())
	switch name := key.String(); {
	case name == "tab" || name == "down":
		s.focus = (s.focus + 1) % rows
	case name == "shift+tab" || name == "up":
		s.focus = (s.focus + rows - 1) % rows
	case name == "enter":
		if m.admit() {
			return s.submit(m)
		}
	case f.text != nil:
		f.text.press(key)
	case name != "left" && name != "right":
		m.stray(key)
	case len(f.choices) > 1:
		if f.step(name); f == &s.host {
			return s.loadKinds(m)
		}
	}
	return nil
}

func (s *starter) submit(m *model) tea.Cmd {
	params := rpc.StartParams{
		Kind: s.cli.value(), Prompt: s.task.value(), Name: s.name.value(), Cwd: s.folder.value(), Host: s.hostName(), Env: environment(),
		Delegate: s.takesMCP[s.cli.value()] && s.delegate.value() == asksOthers,
	}
	var err error
	if params.Host == "" {
		if params.Cwd == "~" || strings.HasPrefix(params.Cwd, "~/") {
			params.Cwd = os.Getenv("HOME") + params.Cwd[1:]
		}
		params.Cwd, err = filepath.Abs(params.Cwd)
	}
	if params.Kind == "" {
		err = errors.New("there is no CLI to start; agentd doctor says which ones agentd knows")
	}
	if err != nil {
		m.report(err, "")
		return nil
	}
	if s.branch.value() == "" {
		return s.start(m, params)
	}
	params.Worktree = &rpc.Worktree{Branch: s.branch.value()}
	return m.onceTrusted(rpc.ProjectParams{Cwd: params.Cwd, Host: params.Host}, func() tea.Cmd { return s.start(m, params) })
}

func (s *starter) start(m *model, params rpc.StartParams) tea.Cmd {
	// The next form starts afresh, since this one may be left while its agent starts.
	m.starter = newStarter()
	m.starter.cli, m.starter.host = s.cli, s.host
	return runJob(m, "Starting "+params.Kind, rpc.MethodAgentStart, params, func(j *job, a rpc.Agent, err error) tea.Cmd {
		if err != nil {
			if _, another := m.dialog().(*starter); !another {
				m.starter = s
			}
			return j.fail(m, err)
		}
		if m.dialog() == j {
			m.backToList()
			m.awaited = a.ID
		}
		m.close(s)
		m.report(nil, fmt.Sprintf("%s: started in %s", a.Name, display.Path(a.Cwd)))
		if a.Warning != "" {
			m.notice = display.Cell{Text: a.Warning, Color: display.Yellow}
		}
		return m.close(j)
	})
}

// view returns the form's rows, and the column of the cursor in the row that has the focus.
func (s *starter) view(style display.Style, width int) (rows []string, column int) {
	for _, f := range s.fields() {
		label, value := fmt.Sprintf("  %-6s", f.label), " "+style.Paint(display.Faint, display.Line(f.blank))
		indent, at := display.Width(label), 1
		switch {
		case f.text != nil && len(f.text.text) > 0:
			value, at = f.text.view(style, width-indent)
		case f.text == nil && f.value() != "":
			if value = " " + display.Line(f.value()) + f.notes[f.value()]; len(f.choices) > 1 {
				value += style.Paint(display.Faint, fmt.Sprintf("  ← %d of %d →", f.chosen+1, len(f.choices)))
			}
		}
		if f == s.focused() {
			label, column = pointer+style.Paint(display.Bold, label[2:]), indent+at
		}
		rows = append(rows, label+value)
	}
	return rows, column
}
