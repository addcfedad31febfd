package aca

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// longestLimit is longer than any plan's window. A reset further off is a misreading.
const longestLimit = 62 * 24 * time.Hour

const resetLead = `(?i)(?:resets?|try again|retry|retrying|automatically) `

var (
	// As in "reset after 1h2m3s", "Resets in 2hr 5min" and "Try again in ~7 min".
	resetAfter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(resetLead + `(?:in|after) ~?((?:[\d.]+ ?[dhmsw][a-z]*,? ?(?:and )?)+)`)
	})
	spanPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\d.]+) ?([a-z]+)`) })
	// As in "will reset at 2027-01-05 15:30:00".
	resetOn = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(resetLead + `(?:at|on) (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)`)
	})
	// As in "resets 3pm (Asia/Colombo)", "resets Jan 5, 3:30pm" and "try again at Jan 5th, 2027 3:30 PM".
	resetAt = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(resetLead + `(?:at |on )?(?:([a-z]{3}) (\d\d?)(?:st|nd|rd|th)?,? (?:(\d{4}),? )?(?:at )?)?` +
			`(\d\d?)(?::(\d\d))? ?([ap]m)?(?: \(([\w/+-]+)\))?`)
	})
)

// resetIn finds the time at which a limit ends in words that were written at a time, or gives the zero time.
func resetIn(text string, written time.Time) time.Time {
	text = strings.Join(strings.Fields(text), " ")
	var reset time.Time
	if match := resetAfter().FindStringSubmatch(text); match != nil {
		reset = written.Add(span(strings.ToLower(match[1])))
	} else if match := resetOn().FindStringSubmatch(text); match != nil {
		reset, _ = time.ParseInLocation(time.DateTime, match[1], written.Location()) // A bad date is no reset.
	} else if match := resetAt().FindStringSubmatch(text); match != nil {
		reset = timeOfDay(match[1:], written)
	}
	if reset.IsZero() || reset.Equal(written) || reset.Sub(written).Abs() > longestLimit {
		return time.Time{}
	}
	return reset.Add(time.Second - 1).Truncate(time.Second).UTC()
}

func span(words string) (total time.Duration) {
	units := map[byte]time.Duration{'w': 7 * 24 * time.Hour, 'd': 24 * time.Hour, 'h': time.Hour, 'm': time.Minute, 's': time.Second}
	for _, part := range spanPart().FindAllStringSubmatch(words, -1) {
		count, _ := strconv.ParseFloat(part[1], 64)
		unit := units[part[2][0]]
		if part[2] == "ms" {
			unit = time.Millisecond
		} else if strings.HasPrefix(part[2], "mo") {
			unit = 30 * 24 * time.Hour
		}
		total += time.Duration(min(count*float64(unit), float64(2*longestLimit)))
	}
	return total
}

// timeOfDay takes month, day, year, hour, minute, half of the day and zone, each of which but the hour may be empty.
func timeOfDay(parts []string, written time.Time) time.Time {
	number := func(i int) int {
		n, _ := strconv.Atoi(parts[i])
		return n
	}
	hour, minute, half := number(3), number(4), strings.ToLower(parts[5])
	if (half == "" && parts[4] == "") || hour > 23 || minute > 59 || (half != "" && hour > 12) {
		return time.Time{}
	}
	if half != "" {
		hour %= 12
	}
	if half == "pm" {
		hour += 12
	}
	if parts[6] != "" {
		zone, err := time.LoadLocation(parts[6])
		if err != nil {
			return time.Time{}
		}
		written = written.In(zone)
	}
	year, month, day := written.Date()
	years, days := 0, 1
	if parts[0] != "" {
		months := strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")
		if month = time.Month(slices.Index(months, strings.ToLower(parts[0])) + 1); month == 0 {
			return time.Time{}
		}
		year, day, years, days = max(year, number(2)), number(1), 1, 0
	}
	// The words leave the seconds out, so the present minute is not tomorrow's.
	at := time.Date(year, month, day, hour, minute, 0, 0, written.Location())
	if at.Before(written.Add(-2 * time.Minute)) {
		at = time.Date(year+years, month, day+days, hour, minute, 0, 0, written.Location())
	}
	return at
}
