package wallclock

import (
	"errors"
	"time"
)

func systemAlarm(time.Time, func()) (stop func(), err error) { return nil, errors.ErrUnsupported }
