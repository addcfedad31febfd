// Package wallclock deals with times of day: reading one that a person gave, and waking at one.
package wallclock

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	day = 24 * time.Hour
	// Furthest is how far ahead a time may lie.
	Furthest = 366 * day
	// justPast is how long ago a time may be and still mean now. It allows for a request's way and for two machines' clocks.
	justPast = time.Minute
)

var (
	errUnreadable = errors.New("give a time such as 15:30, 3pm, +2h, 2026-12-31 09:00 or reset")
	errTooFar     = errors.New("it is more than a year ahead")
)

// IsLocal reports whether a text is a time whose meaning depends on the time zone.
func IsLocal(text string) bool {
	_, _, ok := readLocal(text)
	return ok
}

// Parse reads a time that is to come: a length after now (+2h), the next time that a clock in now's
// zone shows (15:30), a date and time in that zone, or a time as in RFC 3339.
func Parse(text string, now time.Time) (time.Time, error) {
	at, err := read(strings.TrimSpace(text), now)
	switch {
	case err != nil:
		return time.Time{}, err
	case at.Before(now.Add(-justPast)):
		return time.Time{}, errors.New("it has passed")
	case at.After(now.Add(Furthest)):
		return time.Time{}, errTooFar
	}
	return at.UTC().Truncate(time.Microsecond), nil
}

func read(text string, now time.Time) (time.Time, error) {
	if length, relative := strings.CutPrefix(text, "+"); relative {
		after, err := readLength(strings.ToLower(length))
		return now.Add(after), err
	}
	face, dated, ok := readLocal(text)
	if !ok {
		at, err := time.Parse(time.RFC3339, strings.ToUpper(text))
		if err != nil {
			return at, errUnreadable
		}
		return at, nil
	}
	if !dated {
		face = time.Date(now.Year(), now.Month(), now.Day(), face.Hour(), face.Minute(), face.Second(), 0, time.UTC)
		return Next(now, face, face.Add(day)), nil
	}
	return Next(now, face), nil
}

// Next returns the first moment after now at which the clocks of now's zone show one of the faces, or else
// the last at which they did. A face is a time in UTC that stands for what a calendar and a clock show.
func Next(now time.Time, faces ...time.Time) (at time.Time) {
	for _, face := range faces {
		for _, at = range momentsOf(face, now.Location()) {
			if at.After(now) {
				return at
			}
		}
	}
	return at
}

// readLength reads what time.ParseDuration does, with whole days in front.
func readLength(text string) (length time.Duration, err error) {
	if strings.ContainsAny(text, "+-") {
		return 0, errUnreadable
	}
	var days uint64
	if count, rest, hasDays := strings.Cut(text, "d"); hasDays {
		if days, err = strconv.ParseUint(count, 10, 64); err != nil {
			return 0, errUnreadable
		}
		text = "0s" + rest
	}
	if length, err = time.ParseDuration(text); err != nil {
		return 0, errors.New("give a length with its unit, such as +90s, +2h, +1h30m or +1d")
	}
	if days > uint64(Furthest/day) || length > Furthest {
		return 0, errTooFar
	}
	return time.Duration(days)*day + length, nil
}

// readLocal returns what a clock, and perhaps a calendar, is to show, as a time in UTC.
func readLocal(text string) (face time.Time, dated, ok bool) {
	text = strings.NewReplacer(" AM", "AM", " PM", "PM").Replace(strings.ToUpper(strings.TrimSpace(text)))
	for _, date := range [...]string{"", time.DateOnly + " ", time.DateOnly + "T"} {
		for _, clock := range [...]string{"15:04", time.TimeOnly, "3PM", time.Kitchen} {
			if face, err := time.Parse(date+clock, text); err == nil {
				return face, date != "", true
			}
		}
	}
	return face, false, false
}

// momentsOf returns when the clocks of a zone show a face: twice in the hour that the end of daylight saving
// repeats. For one that its start skips, it is when they would have shown it without the change.
func momentsOf(face time.Time, zone *time.Location) (moments []time.Time) {
	offsetAt := func(at time.Time) time.Duration {
		_, seconds := at.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	before, after := offsetAt(face.Add(-day)), offsetAt(face.Add(day))
	for _, offset := range slices.Compact([]time.Duration{before, after}) {
		if at := face.Add(-offset); offsetAt(at) == offset {
			moments = append(moments, at)
		}
	}
	if moments == nil {
		return []time.Time{face.Add(-before)}
	}
	return moments
}
