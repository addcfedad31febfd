package wallclock

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"agentd/internal/system/regular"
)

const machineZoneFile = "/etc/localtime"

// Zone returns the zone that a value of TZ names. For none it is the machine's as it is set now:
// time.Local stays as it was at the start, and a daemon outlasts a journey.
func Zone(name string) (*time.Location, error) {
	switch name = strings.TrimPrefix(name, ":"); {
	case name == "":
		if zone, err := zoneIn(machineZoneFile); err == nil {
			return zone, nil
		}
		return time.UTC, nil
	case filepath.IsAbs(name):
		if zone, err := zoneIn(name); err == nil {
			return zone, nil
		}
	default:
		if zone, err := time.LoadLocation(name); err == nil {
			return zone, nil
		}
	}
	return nil, fmt.Errorf("the time zone %.60q is not known; name one such as Europe/Berlin, or give a length such as +2h", name)
}

func zoneIn(path string) (*time.Location, error) {
	const largest = 1 << 20
	data, err := regular.Read(path, largest)
	if err != nil {
		return nil, err
	}
	return time.LoadLocationFromTZData(path, data)
}
