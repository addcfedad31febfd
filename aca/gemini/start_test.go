package gemini

import (
	"slices"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/terminal/cast"
)

// Gemini CLI draws a live-looking box before the trust dialog, and before it loads a conversation.
func TestFirstBoxMustStand(t *testing.T) {
	const banner = "\n Gemini CLI v1\n\n"
	resumed := "\x1b]0;◇  Ready (" + markResumed(aca.Launch{Cwd: "/demo"})["CLI_TITLE"] + ")\a"
	output := strings.NewReplacer("{paste}", "\x1b[?2004h", "{rule}", strings.Repeat("─", 40), "\n", "\r\n")
	for above, seconds := range map[string]int{
		"\n⚠  Warning\n\n": 10, banner: 0, resumed + banner: 20, resumed + banner + " > hello\n\n": 0, resumed + "  the end of a long reply\n\n": 0,
	} {
		drawn := output.Replace(composer(above, "", " >   Type your message or @path/to/file", ""))
		// On a busy machine the screen stays blank for longer than the holder waits for a start.
		for _, blank := range []float64{1, 60} {
			moments := holder.Replay(&cast.Recording{Cols: 40, Rows: 24, Events: []cast.Event{{At: blank, Code: "o", Data: drawn}}}, New())
			if at := slices.IndexFunc(moments, func(m holder.Moment) bool { return m.Ready }); at < 0 || int(moments[at].T-blank) != seconds {
				t.Errorf("under %q, want ready %d s after %v s; got %+v", above, seconds, blank, moments)
			}
		}
	}
}
