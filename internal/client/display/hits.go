package display

import (
	"slices"
	"strings"
	"time"

	"agentd/rpc"
)

// Hits returns the result of agentd search. A pipe gets a table, and a terminal two lines for each hit.
func (s Style) Hits(hits []rpc.SearchHit, now time.Time) string {
	if s.Width == 0 {
		rows := make([][]Cell, len(hits))
		for i, hit := range hits {
			rows[i] = []Cell{{Text: hit.Agent}, {Text: hit.Kind}, {Text: Age(hit.At, now)}, {Text: Path(hit.Cwd)}, {Text: hit.Role}, {Text: hit.Snippet}}
		}
		return s.Table([]Column{{Title: "AGENT"}, {Title: "KIND"}, {Title: "AGE"}, {Title: "DIRECTORY"}, {Title: "ROLE"}, {Title: "TEXT"}}, rows)
	}
	var out strings.Builder
	for _, hit := range hits {
		facts := []string{hit.Kind, Age(hit.At, now), Path(hit.Cwd), hit.Title}
		if hit.FormerName != "" {
			facts = slices.Insert(facts, 0, "was "+hit.FormerName)
		}
		name, role := Line(hit.Agent), "  "+Line(hit.Role)+": "
		about := Line(strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · "))
		out.WriteString(s.Paint(Bold, name) + "  " + s.Paint(Faint, Fit(about, max(s.Width-Width(name)-2, 1))) + "\n")
		// A narrow terminal wraps the snippet, since a cut could take the words that were found.
		out.WriteString(s.Paint(Cyan, role) + Fit(Line(hit.Snippet), max(s.Width-Width(role), previewCells+10)) + "\n")
	}
	return out.String()
}
