package display

import (
	"fmt"
	"strconv"
	"strings"

	"agentd/rpc"
)

// Tokens returns a count in a few cells, as in 950, 12.3k and 456M.
func Tokens(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	value, units := float64(n)/1000, "kMBT"
	for value >= 999.5 && len(units) > 1 {
		value, units = value/1000, units[1:]
	}
	if value < 99.95 {
		return fmt.Sprintf("%.1f%c", value, units[0])
	}
	return fmt.Sprintf("%.0f%c", value, units[0])
}

// TotalTokens is Tokens for the sum of the four counts, or "" where there are none.
func TotalTokens(u *rpc.Usage) string {
	if u == nil {
		return ""
	}
	return Tokens(u.Total())
}

// Usage returns the four counts in words, or "" where there are none.
func Usage(u *rpc.Usage) string {
	if u == nil {
		return ""
	}
	return fmt.Sprintf("%s input, %s output, %s cache read, %s cache write", Tokens(u.Input), Tokens(u.Output), Tokens(u.CacheRead), Tokens(u.CacheWrite))
}

// UsageReport returns the table of agentd usage. A terminal gets commas in the numbers, and a row of totals.
func (s Style) UsageReport(by string, report []rpc.UsageRow) string {
	if s.Width > 0 && len(report) > 1 {
		total := rpc.UsageRow{Key: "total"}
		for _, row := range report {
			total.Usage = total.Plus(row.Usage)
		}
		report = append(report[:len(report):len(report)], total)
	}
	columns := []Column{{Title: strings.ToUpper(by), Flexible: true}}
	for _, title := range [...]string{"INPUT", "OUTPUT", "CACHE-READ", "CACHE-WRITE", "TOTAL"} {
		columns = append(columns, Column{Title: title, Right: true})
	}
	rows := make([][]Cell, len(report))
	for i, row := range report {
		rows[i] = []Cell{{Path(row.Key), Bold}}
		for _, n := range [...]int64{row.Input, row.Output, row.CacheRead, row.CacheWrite, row.Total()} {
			digits := strconv.FormatInt(n, 10)
			for at := len(digits) - 3; at > 0 && s.Width > 0; at -= 3 {
				digits = digits[:at] + "," + digits[at:]
			}
			rows[i] = append(rows[i], Cell{Text: digits})
		}
	}
	return s.Table(columns, rows)
}
