package cast

import (
	"encoding/json"
	"fmt"
	"io"
	"time"
	"unicode/utf8"
)

// Writer writes a recording as it happens. Each event is one write, so a recording that is
// cut short can still be read.
type Writer struct {
	encoder *json.Encoder
	start   time.Time
	// partial has, by code, the start of a character that the last event ended in.
	partial map[string][]byte
}

// NewWriter writes the header of a recording that starts now.
func NewWriter(out io.Writer, cols, rows int) (*Writer, error) {
	w := &Writer{encoder: json.NewEncoder(out), start: time.Now(), partial: map[string][]byte{}}
	w.encoder.SetEscapeHTML(false)
	return w, w.encoder.Encode(header{Version: 2, Width: cols, Height: rows, Timestamp: w.start.Unix()})
}

// Write adds an event. JSON cannot hold half a character, so that waits for the next of its code.
func (w *Writer) Write(code string, data []byte) error {
	data = append(w.partial[code], data...)
	end := len(data)
	for i := max(end-utf8.UTFMax+1, 0); i < end; i++ {
		if !utf8.FullRune(data[i:]) {
			end = i
		}
	}
	if w.partial[code] = data[end:]; end == 0 {
		return nil
	}
	at := float64(time.Since(w.start).Microseconds()) / 1e6
	return w.encoder.Encode([]any{at, code, string(data[:end])})
}

// Resize adds a Resize event.
func (w *Writer) Resize(cols, rows int) error {
	return w.Write(Resize, fmt.Appendf(nil, "%dx%d", cols, rows))
}
