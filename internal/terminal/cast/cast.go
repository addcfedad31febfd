// Package cast reads and writes terminal recordings in asciicast v2.
package cast

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"agentd/rpc"
)

// The codes of events.
const (
	Output = "o"
	Input  = "i"
	Resize = "r"
	Marker = "m"
)

const maxLine = 64 << 20

// Recording is a terminal's first size and all that then happened in it.
type Recording struct {
	Cols, Rows int
	Events     []Event
}

// Event is one thing that happened, At seconds from the start.
type Event struct {
	At         float64
	Code, Data string
}

// Size returns the size that a Resize event gives. Read has checked it.
func (e Event) Size() (cols, rows int) {
	width, height, _ := strings.Cut(e.Data, "x")
	cols, _ = strconv.Atoi(width)
	rows, _ = strconv.Atoi(height)
	return cols, rows
}

type header struct {
	Version   int   `json:"version"`
	Width     int   `json:"width"`
	Height    int   `json:"height"`
	Timestamp int64 `json:"timestamp,omitempty"`
}

// Read reads a whole recording. An error names the line at fault.
func Read(r io.Reader) (*Recording, error) {
	var recording *Recording
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	number := 1
	for ; lines.Scan(); number++ {
		var err error
		switch line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))); {
		case len(line) == 0:
		case recording == nil:
			recording, err = parseHeader(line)
		default:
			err = recording.parseEvent(line)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("line %d is longer than the limit of %d MiB", number, maxLine>>20)
	case err != nil:
		return nil, err
	case recording == nil:
		return nil, errors.New("the recording is empty")
	}
	return recording, nil
}

func parseHeader(line []byte) (*Recording, error) {
	var h header
	if err := json.Unmarshal(line, &h); err != nil {
		return nil, fmt.Errorf("not an asciicast header: %w", err)
	}
	if h.Version != 2 {
		return nil, fmt.Errorf("this is asciicast version %d, and only version 2 can be read", h.Version)
	}
	return &Recording{Cols: h.Width, Rows: h.Height}, checkSize(h.Width, h.Height)
}

func (r *Recording) parseEvent(line []byte) error {
	var at *float64
	var code, data *string
	if err := json.Unmarshal(line, &[]any{&at, &code, &data}); err != nil {
		return fmt.Errorf("not an event of the form [time, code, data]: %w", err)
	}
	if at == nil || code == nil || data == nil {
		return errors.New("not an event of the form [time, code, data]")
	}
	if *at < 0 {
		return fmt.Errorf("the time %v is before the start", *at)
	}
	event := Event{*at, *code, *data}
	r.Events = append(r.Events, event)
	if event.Code == Resize {
		return checkSize(event.Size())
	}
	return nil
}

func checkSize(cols, rows int) error {
	if cols < 1 || rows < 1 || cols > rpc.MaxCols || rows > rpc.MaxRows {
		return fmt.Errorf("a terminal of %dx%d cells is outside the limits of 1x1 and %dx%d", cols, rows, rpc.MaxCols, rpc.MaxRows)
	}
	return nil
}
