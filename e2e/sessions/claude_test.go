package sessions

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"time"

	"agentd/aca/claude"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// The title of an old session is looked for only near the transcript's end, which is right only while Claude Code keeps it there.
func TestClaudeCodeKeepsTheTitleNearTheEnd(t *testing.T) {
	if os.Getenv("AGENTD_TEST_SOAK") == "" {
		t.Skip("make soak runs this")
	}
	s := testrig.New(t)
	agent := s.StartCLI("claude", clis.Options{})
	agent.Send("find out why the checkout page is slow").AwaitReply()
	path := agent.Await("to have a title", func(a rpc.Agent) bool { return a.Title == "Scripted session" }).Transcript.Path
	marks := claude.New().Transcripts.Marks
	for range 6 {
		agent.Send(strings.Repeat("a long prompt ", 3000)).AwaitReply()
		s.Eventually("the title to be written again", func() bool {
			text, _ := os.ReadFile(path)
			return bytes.Contains(text[max(0, len(text)-int(marks.TitleWithin)):], []byte(marks.Title))
		})
	}

	// The next daemon finds the session when it is old.
	agent.Do(rpc.MethodAgentStop)
	s.Run("rm", agent.Name)
	s.Run("daemon", "stop")
	longAgo := time.Now().Add(-48 * time.Hour)
	if err := os.Chtimes(path, longAgo, longAgo); err != nil {
		t.Fatal(err)
	}
	var list rpc.AgentList
	s.MustCall(rpc.MethodAgentList, rpc.ListParams{All: true, Filter: "all"}, &list)
	if len(list.Agents) != 1 || list.Agents[0].Title != "Scripted session" {
		t.Errorf("got %+v", list.Agents)
	}
}
