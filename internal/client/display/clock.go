package display

import "time"

// Clock returns a time as the person's clock shows it, with its day unless that is today.
func Clock(at, now time.Time) string {
	if at = at.Local(); at.Format(time.DateOnly) == now.Local().Format(time.DateOnly) {
		return at.Format("15:04")
	}
	return at.Format("Mon 2 Jan 15:04")
}
