package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"
)

// micros stores a time as Unix microseconds, and the zero time as 0.
type micros struct{ at *time.Time }

func (m micros) Value() (driver.Value, error) {
	if m.at.IsZero() {
		return int64(0), nil
	}
	return m.at.UnixMicro(), nil
}

func (m micros) Scan(value any) error {
	n, ok := value.(int64)
	if !ok {
		return fmt.Errorf("a time is stored as %T", value)
	}
	if *m.at = (time.Time{}); n != 0 {
		*m.at = time.UnixMicro(n).UTC()
	}
	return nil
}

// asJSON stores what a pointer points to as JSON text.
type asJSON struct{ target any }

func (j asJSON) Value() (driver.Value, error) {
	data, err := json.Marshal(j.target)
	return string(data), err
}

func (j asJSON) Scan(value any) error {
	text, ok := value.(string)
	if !ok {
		return fmt.Errorf("JSON is stored as %T", value)
	}
	return json.Unmarshal([]byte(text), j.target)
}
