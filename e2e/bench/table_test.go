// Package bench measures the real binary against its targets. `make bench` runs it, and
// docs/performance.md has the method. Each benchmark takes its own samples, so it runs once.
package bench

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"agentd/internal/testrig"
)

func TestMain(m *testing.M) { testrig.Main(m) }

var tablePath = flag.String("table", os.DevNull, "the file to which the Markdown table's rows are added")

// samples are the values of one measure.
type samples []float64

func (s *samples) add(d time.Duration) { *s = append(*s, d.Seconds()*1e3) }

// rank returns the least sample that a share of them do not exceed.
func (s samples) rank(share float64) float64 {
	return slices.Sorted(slices.Values(s))[int(math.Ceil(share*float64(len(s))))-1]
}

func (s samples) median() float64 { return s.rank(0.5) }

// row is a line of the table. Its target is about the median.
type row struct {
	measure, unit string
	values, floor samples
	// limit is the most that the median may be, or with atLeast the least. Zero means no target.
	limit   float64
	atLeast bool
	// basis says where a limit comes from that follows from another figure.
	basis string
}

func (r row) show(value float64) string {
	decimals := 0
	if value < 1 {
		decimals = 2
	} else if value < 100 {
		decimals = 1
	}
	return strings.TrimSuffix(fmt.Sprintf("%.*f", decimals, value), ".0") + " " + r.unit
}

func (r row) String() string {
	var floor, tail, target, holds string
	median := r.values.median()
	if len(r.floor) > 0 {
		floor = r.show(r.floor.median()) + " / " + r.show(r.floor.rank(0.99))
	}
	if len(r.values) > 1 && r.atLeast {
		tail = r.show(r.values.rank(0.01))
	} else if len(r.values) > 1 {
		tail = r.show(r.values.rank(0.99))
	}
	if r.limit != 0 {
		target, holds = "≤ "+r.show(r.limit), "yes"
		if r.atLeast {
			target = "≥ " + r.show(r.limit)
		}
		if r.basis != "" {
			target += " (" + r.basis + ")"
		}
		if r.atLeast && median < r.limit || !r.atLeast && median > r.limit {
			holds = "**no**"
		}
	}
	cells := []string{r.measure, fmt.Sprint(len(r.values)), floor, r.show(median), tail, cmp.Or(target, "none"), holds}
	return "| " + strings.Join(cells, " | ") + " |"
}

const header = "| Measure | Samples | Floor: median / p99 | Median | p99 | Target | Holds |\n|---|--:|--:|--:|--:|---|---|\n"

// report adds rows to the table.
func report(b *testing.B, rows ...row) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	table, _ := os.ReadFile(*tablePath)
	if len(table) == 0 {
		table = []byte(header)
	}
	for _, r := range rows {
		b.Log(r)
		table = fmt.Appendln(table, r)
	}
	must(b, os.WriteFile(*tablePath, table, 0o644))
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// timed runs agentd, and returns its stdout and the time from its start to its end.
func timed(s *testrig.Sandbox, args ...string) (string, time.Duration) {
	start := time.Now()
	stdout := s.Run(args...)
	return stdout, time.Since(start)
}

func TestRowSaysWhetherItsTargetHolds(t *testing.T) {
	values := samples{30, 10, 0.5, 200, 20}
	for want, r := range map[string]row{
		"| 5 |  | 20 ms | 200 ms | none |  |":                                 {},
		"| 5 |  | 20 ms | 200 ms | ≤ 20 ms | yes |":                           {limit: 20},
		"| 5 | 9 ms / 9 ms | 20 ms | 200 ms | ≤ 18 ms (2 × floor) | **no** |": {limit: 18, basis: "2 × floor", floor: samples{9}},
		"| 5 |  | 20 ms | 0.50 ms | ≥ 19 ms | yes |":                          {limit: 19, atLeast: true},
		"| 5 |  | 20 ms | 0.50 ms | ≥ 21 ms | **no** |":                       {limit: 21, atLeast: true},
	} {
		r.measure, r.unit, r.values = "it", "ms", values
		if got := r.String(); got != "| it "+want {
			t.Errorf("got  %s\nwant | it %s", got, want)
		}
	}
}
