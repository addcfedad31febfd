package attach

import (
	"fmt"
	"strings"
	"testing"

	"agentd/internal/terminal/attach/attachtest"
	"agentd/internal/terminal/screen"
)

// small returns a window of 4 rows on an agent that keeps 10.
func small(t *testing.T) (*host, client) {
	h := greeted(t)
	h.leastRows = 10
	return h, h.attach(attachtest.Options{Cols: 40, Rows: 4})
}

func (c client) awaitRows(want ...string) {
	c.Await(strings.Join(want, "|"), func(term *screen.Terminal) bool {
		return strings.Join(strings.Fields(term.Export(false, false)), " ") == strings.Join(want, " ")
	})
}

func TestASmallWindowGetsEachLineOnceAndTheBell(t *testing.T) {
	h, w := small(t)
	want := greeting
	for i := range 30 {
		h.print(fmt.Sprintf("line%d\r\n", i))
		if want += fmt.Sprintf("\nline%d", i); i%7 == 0 {
			w.AwaitText(fmt.Sprintf("line%d", i))
		}
	}
	h.print("␛]0;title\a␛]52;c;aGk=\a\aend")
	w.Await("every line, once", func(term *screen.Terminal) bool {
		lines := strings.Fields(strings.ReplaceAll(term.Export(true, false), "↑ Alt+PgUp", ""))
		return strings.Join(lines, "\n") == want+"\nend"
	})
	if !strings.Contains(w.Received(), esc("␛]52;c;aGk=\a\a")) {
		t.Error("the clipboard and the bell were not passed on")
	}
	w.cancel()
}

func TestASmallWindowFollowsTheCursorAndCanBeMoved(t *testing.T) {
	h, w := small(t)
	h.print("␛[?1049h␛[?25l␛[Ha\r\nb\r\nc\r\nd\r\ne\r\nf\r\ng\r\nh\r\ni\r\nj")
	w.awaitRows("g", "↑", "Alt+PgUp", "h", "i", "j")
	w.Type(esc("␛[<0;2;1M␛[5;3~␛[5;3~"))
	w.awaitRows("a", "b", "c", "d")
	w.Type("x")
	w.awaitRows("g", "↑", "Alt+PgUp", "h", "i", "j")
	h.awaitTyped("␛[<0;2;7Mx")
	h.print("␛[2;2H␛[?25h")
	w.awaitRows("a", "b", "c", "d")
	w.cancel()
}
