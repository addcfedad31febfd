package wallclock

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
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
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return nil, os.ErrNotExist
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return time.LoadLocationFromTZData(path, data)
}
