package holder

import (
	"strings"
	"testing"

	"agentd/aca/generic"
	"agentd/internal/terminal/cast"
)

// This reaches the reader of recordings and the watch, whose timers must run out.
func FuzzReplay(f *testing.F) {
	f.Add(`{"version":2,"width":40,"height":5}
[0.1,"o","\u001b[?2026h> \u001b[?2026l"]
[1,"i","y\r"]
[1.5,"o","\r\nGo on? [y/n] \u001b]7501;state=blocked\u0007"]
[2,"r","20x3"]
`)
	f.Fuzz(func(t *testing.T, text string) {
		recording, err := cast.Read(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, moment := range Replay(recording, generic.New()) {
			if moment.Ready && (moment.Draft || moment.Question != nil) {
				t.Errorf("ready, yet %+v", moment)
			}
		}
	})
}
