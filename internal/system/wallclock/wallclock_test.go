package wallclock

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"
	_ "time/tzdata"
)

func TestParse(t *testing.T) {
	const noon, beforeSpring, beforeAutumn = "2026-06-10T12:00:00+02:00", "2026-03-28T20:00:00+01:00", "2026-10-24T20:00:00+02:00"
	for _, c := range []struct{ zone, now, text, want string }{
		{"Europe/Berlin", noon, "15:30", "2026-06-10T15:30:00+02:00"},
		{"Europe/Berlin", noon, " 9:05 ", "2026-06-11T09:05:00+02:00"},
		{"Europe/Berlin", noon, "12:00", "2026-06-11T12:00:00+02:00"},
		{"Europe/Berlin", noon, "3pm", "2026-06-10T15:00:00+02:00"},
		{"Europe/Berlin", noon, "12:15 AM", "2026-06-11T00:15:00+02:00"},
		{"Asia/Kathmandu", noon, "16:00:30", "2026-06-10T16:00:30+05:45"},
		{"Pacific/Kiritimati", noon, "0:30", "2026-06-11T00:30:00+14:00"},
		{"Europe/Berlin", noon, "2026-12-31 09:00", "2026-12-31T09:00:00+01:00"},
		{"Europe/Berlin", noon, "2026-06-10t11:00:00z", "2026-06-10T13:00:00+02:00"},
		{"Europe/Berlin", noon, "2026-06-10T11:59:30+02:00", "2026-06-10T11:59:30+02:00"},
		{"Europe/Berlin", noon, "+1h30m", "2026-06-10T13:30:00+02:00"},
		{"Europe/Berlin", noon, "+2D3H", "2026-06-12T15:00:00+02:00"},

		{"Europe/Berlin", beforeSpring, "9:00", "2026-03-29T09:00:00+02:00"},
		{"Europe/Berlin", beforeSpring, "2:30", "2026-03-29T03:30:00+02:00"},
		{"Europe/Berlin", beforeSpring, "+12h", "2026-03-29T09:00:00+02:00"},
		{"America/New_York", "2026-03-07T20:00:00-05:00", "2:30", "2026-03-08T03:30:00-04:00"},
		{"America/Santiago", "2026-09-05T20:00:00-04:00", "0:15", "2026-09-06T01:15:00-03:00"},
		{"Europe/Berlin", beforeAutumn, "9:00", "2026-10-25T09:00:00+01:00"},
		{"Europe/Berlin", beforeAutumn, "2:30", "2026-10-25T02:30:00+02:00"},
		{"Europe/Berlin", "2026-10-25T02:45:00+02:00", "2:30", "2026-10-25T02:30:00+01:00"},

		{"UTC", noon, "2026-06-09 09:00", "it has passed"},
		{"UTC", noon, "2028-01-01 09:00", "more than a year"},
		{"UTC", noon, "+99999999999d", "more than a year"},
		{"UTC", noon, "+2", "with its unit"},
		{"UTC", noon, "+-2h", "such as 15:30"},
		{"UTC", noon, "2h", "such as 15:30"},
		{"UTC", noon, "25:00", "such as 15:30"},
		{"UTC", noon, "2026-02-30 09:00", "such as 15:30"},
	} {
		zone, err := Zone(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		now, _ := time.Parse(time.RFC3339, c.now)
		at, err := Parse(c.text, now.In(zone))
		got := at.In(zone).Format(time.RFC3339)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q at %s in %s gives %s, want %s", c.text, c.now, c.zone, got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"15:30", "3:05 pm", "+1d2h", "2026-12-31T09:00", "2026-12-31T09:00:00Z"} {
		f.Add(seed)
	}
	now := time.Date(2026, 6, 10, 12, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		if at, err := Parse(text, now); err == nil && (at.Before(now.Add(-justPast)) || at.After(now.Add(Furthest))) {
			t.Errorf("%q is read as %v", text, at)
		}
	})
}

func TestAnUnknownZoneIsRefused(t *testing.T) {
	for _, name := range []string{"Mars/Olympus", "JST-9", t.TempDir()} {
		if zone, err := Zone(name); err == nil {
			t.Errorf("%q is taken for %v", name, zone)
		}
	}
}

func TestAnAlarmRingsAtItsTimeUnlessStopped(t *testing.T) {
	at, rang := time.Now().Add(20*time.Millisecond), make(chan time.Time)
	Alarm(at.Add(time.Hour), func() { t.Error("a stopped alarm rang") })()
	defer Alarm(at, func() { rang <- time.Now() })()
	if when := <-rang; when.Round(0).Before(at) {
		t.Errorf("it rang %v early", at.Sub(when))
	}
}

func TestALookingAlarmNoticesASleep(t *testing.T) {
	var looks atomic.Int64
	rang := make(chan struct{})
	// An hour goes by between two looks.
	now := func() time.Time { return time.Now().Add(time.Duration(looks.Add(1)) * time.Hour) }
	defer lookingAlarm(time.Now().Add(150*time.Minute), func() { close(rang) }, now, time.Millisecond)()
	if <-rang; looks.Load() != 3 {
		t.Errorf("it rang at look %d, want 3", looks.Load())
	}
}
