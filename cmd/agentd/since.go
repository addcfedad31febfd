package main

import (
	"errors"
	"time"
)

const sinceHelp = "only what came after this `time`: a length such as 12h or 7d, or a date such as 2026-03-01"

// sinceFlag reads a length of time before now, a local date, or a time as in RFC 3339.
type sinceFlag struct{ time.Time }

func (*sinceFlag) Type() string { return "time" }

func (f *sinceFlag) String() string {
	if f.IsZero() {
		return ""
	}
	return f.Format(time.RFC3339)
}

func (f *sinceFlag) Set(text string) error {
	for _, layout := range [...]string{time.DateOnly, "20060102", "2006-01-02T15:04", "2006-01-02 15:04", time.RFC3339} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			f.Time = at
			return nil
		}
	}
	var length durationFlag
	if length.Set(text) != nil {
		return errors.New("give a length of time such as 12h or 7d, or a date such as 2026-03-01")
	}
	f.Time = time.Now().Add(-length.Duration)
	return nil
}
