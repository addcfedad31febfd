package aca

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"agentd/internal/system/wallclock"
)

// longestLimit is longer than any plan's window. A reset further off is a misreading.
const longestLimit = 62 * 24 * time.Hour

const (
	resetLead = `(?i)(?:resets?|try again|retry|retrying|automatically|regain access) `
	// A zone such as CET is left out. It is ambiguous, and a CLI that writes one means the machine's.
	resetZone = `( ?\([\w/:+-]+\)|z\b| ?(?:utc|gmt)(?:[+-][\d:]*\d)?| ?[+-]\d\d:?\d\d\b)?`
)

var (
	// As in "reset after 1h2m3s", "Resets in 2hr 5min" and "Try again in ~7 min".
	resetAfter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(resetLead + `(?:in|after) ~?((?:[\d.]+ ?[dhmsw][a-z]*,? ?(?:and )?)+)`)
	})
	spanPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\d.]+) ?([a-z]+)`) })
	// As in "will reset at 2027-01-05 15:30:00" and "regain access on 2027-01-01 at 00:00 UTC".
	resetOn = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(resetLead + `(?:at|on) (\d{4}-\d\d-\d\d)(?:t| at | )(\d\d:\d\d(?::\d\d(?:\.\d+)?)?)` + resetZone)
	})
	// As in "resets 3pm (Asia/Colombo)", "resets Jan 5, 3:30pm" and "try again at Jan 5th, 2027 3:30 PM".
	resetAt = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(resetLead + `(?:at |on )?(?:([a-z]{3})[a-z]* (\d\d?)(?:st|nd|rd|th)?,? (?:(\d{4}),? )?(?:at )?)?` +
			`(\d\d?)(?::(\d\d))?(?: ?([ap]m))?` + resetZone)
	})
	zoneOffset = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:z|utc|gmt)?(?:([+-])(\d\d?):?(\d\d)?)?$`)
	})
)

// resetIn finds the time at which a limit ends in words that were written at a time, or gives the zero time.
func resetIn(text string, written time.Time) time.Time {
	text = strings.Join(strings.Fields(text), " ")
	var reset time.Time
	if match := resetAfter().FindStringSubmatch(text); match != nil {
		reset = written.Add(span(strings.ToLower(match[1])))
	} else if match := resetOn().FindStringSubmatch(text); match != nil {
		reset = onDate(match[1], match[2], match[3], written)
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

// onDate takes a date, a time of day and a zone, which may be empty.
func onDate(date, clock, zone string, written time.Time) time.Time {
	if len(clock) == len("15:04") {
		clock += ":00"
	}
	face, err := time.Parse(time.DateTime, date+" "+clock)
	written, known := inZone(written, zone)
	if err != nil || !known {
		return time.Time{}
	}
	return wallclock.Next(written, face)
}

// timeOfDay takes month, day, year, hour, minute, half of the day and zone, each of which but the hour may be empty.
func timeOfDay(parts []string, written time.Time) time.Time {
	monthName, half := strings.ToLower(parts[0]), strings.ToLower(parts[5])
	hour, minute := number(parts[3]), number(parts[4])
	written, known := inZone(written, parts[6])
	if !known || (half == "" && parts[4] == "") || hour > 23 || minute > 59 || (half != "" && hour > 12) {
		return time.Time{}
	}
	if half != "" {
		hour %= 12
	}
	if half == "pm" {
		hour += 12
	}
	// The words leave the seconds out, so the present minute is not tomorrow's.
	since := written.Add(-2 * time.Minute)
	if monthName == "" {
		face := time.Date(since.Year(), since.Month(), since.Day(), hour, minute, 0, 0, time.UTC)
		return wallclock.Next(since, face, face.AddDate(0, 0, 1))
	}
	month := slices.Index(strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec"), monthName) + 1
	if month == 0 {
		return time.Time{}
	}
	face := time.Date(max(since.Year(), number(parts[2])), time.Month(month), number(parts[1]), hour, minute, 0, 0, time.UTC)
	return wallclock.Next(since, face, face.AddDate(1, 0, 0))
}

// inZone gives a time in the zone that words such as "(Asia/Colombo)", "UTC", "GMT+5:30" or "-0700" name. No words leave it as it is.
func inZone(at time.Time, words string) (_ time.Time, known bool) {
	name := strings.Trim(words, " ()")
	if name == "" {
		return at, true
	}
	if match := zoneOffset().FindStringSubmatch(name); match != nil {
		seconds := 60 * (60*number(match[2]) + number(match[3]))
		if match[1] == "-" {
			seconds = -seconds
		}
		return at.In(time.FixedZone(name, seconds)), true
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return at, false
	}
	return at.In(zone), true
}

// number reads digits that a pattern has matched. None are 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
