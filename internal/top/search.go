package top

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client"
	"agentd/internal/client/display"
	"agentd/rpc"
)

const (
	maxHits = 100
	// typingPause spares the daemon a search for each letter.
	typingPause = 120 * time.Millisecond
)

// searcher searches all sessions as its words are typed, on this machine and on each that has an agent in the list.
type searcher struct {
	pager
	query editor
	// asked is the query that results are for.
	asked   string
	results []*hostResult
}

// hostResult is what one machine found.
type hostResult struct {
	host string
	rpc.SearchResult
	// status is what to show in place of hits: that they are yet to come, or why they cannot.
	status display.Cell
}

func (m *model) openSearch() tea.Cmd {
	s := &searcher{pager: pager{title: "Search"}, query: editor{label: "Search:"}}
	s.show(m)
	return m.open(s)
}

func (s *searcher) input() *editor { return &s.query }

func (*searcher) footer() string { return "enter open  esc back  ↑↓ choose" }

func (s *searcher) press(m *model, key tea.KeyPressMsg) tea.Cmd {
	switch key.String() {
	case "up":
		return s.hop(-1)
	case "down":
		return s.hop(1)
	case "enter":
		if hit, ok := s.current().(*rpc.SearchHit); ok {
			m.guard.Opened(m.now)
			return m.openLogAt(nameOf(m, hit), rpc.LogParams{Agent: hit.Agent, At: hit.At})
		}
	default:
		s.query.press(key)
	}
	return nil
}

func nameOf(m *model, hit *rpc.SearchHit) string {
	if a := m.agent(hit.Agent); a != nil && a.Managed {
		return a.Name
	}
	return cmp.Or(hit.FormerName, hit.Title, hit.Kind+" session")
}

func (s *searcher) refresh(m *model) tea.Cmd {
	query := strings.TrimSpace(s.query.String())
	if query == s.asked {
		return nil
	}
	ctx := s.restart(m)
	if s.asked, s.results = query, nil; query == "" {
		s.show(m)
		return nil
	}
	hosts := []string{""}
	for _, a := range m.agents {
		hosts = append(hosts, a.Host)
	}
	slices.Sort(hosts)
	var cmds []tea.Cmd
	for _, host := range slices.Compact(hosts) {
		result := &hostResult{host: host, status: display.Cell{Text: "Searching…", Color: display.Faint}}
		s.results = append(s.results, result)
		cmds = append(cmds, s.search(ctx, m, rpc.SearchParams{Query: query, Limit: maxHits, Host: host}, result))
	}
	s.show(m)
	return tea.Batch(cmds...)
}

func (s *searcher) search(ctx context.Context, m *model, params rpc.SearchParams, into *hostResult) tea.Cmd {
	return func() tea.Msg {
		select {
		case <-time.After(typingPause):
		case <-ctx.Done():
			return nil
		}
		var found rpc.SearchResult
		err := client.Persist(ctx, m.Paths, func(conn *rpc.Conn) error { return conn.Call(ctx, rpc.MethodSessionSearch, params, &found) })
		return unlessDropped(ctx, func() tea.Cmd {
			switch into.SearchResult, into.status = found, (display.Cell{Color: display.Faint}); {
			case err != nil:
				into.status = display.Cell{Text: err.Error(), Color: display.Red}
			case len(found.Hits) == 0:
				into.status.Text = "Nothing has all of these words."
			case found.More:
				into.status.Text = "There are more; add a word."
			}
			s.show(m)
			return nil
		})
	}
}

func (s *searcher) show(m *model) {
	var ls lines
	if len(s.results) == 0 {
		ls.say(display.Faint, "Type words to find in the prompts, replies and titles of all sessions.")
	}
	for _, result := range s.results {
		if result.host != "" {
			ls.gap()
			ls.say(display.Bold, "On "+result.host)
		}
		for i := range result.Hits {
			hit := &result.Hits[i]
			about := fmt.Sprintf("%s · %s · %s", nameOf(m, hit), hit.Kind, display.Path(hit.Cwd))
			if age := display.Age(hit.At, m.now); age != "" {
				about += " · " + age + " ago"
			}
			ls.add(line{text: display.Line(hit.Snippet), about: hit})
			ls.item(display.Faint, about)
		}
		ls.say(result.status.Color, result.status.Text)
	}
	had := s.current() != nil
	s.replace(ls)
	first := s.find(0, 1, isAnything)
	if s.pointed = first >= 0; !had || !s.pointed {
		s.top, s.cursor = place{}, place{line: max(first, 0)}
	}
}
