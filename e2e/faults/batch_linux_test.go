package faults

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"agentd/internal/testrig/fake"
)

func TestTheRepliesOfABatchAreBounded(t *testing.T) {
	s, agent := started(t, fake.Faults{})
	agent.Send("hold gate").AwaitDelivered()
	large := agent.Send(strings.Repeat("x", 1<<20))
	var requests []string
	for id := range 300 {
		requests = append(requests, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"message/get","params":{"id":%q}}`, id, large.ID))
	}
	out := s.TryWith("["+strings.Join(requests, ",")+"]\n", "serve", "--stdio")
	var replies []struct{ ID int }
	must(t, json.Unmarshal([]byte(out.Stdout), &replies))
	if refused := strings.Count(out.Stdout, "replyTooLarge"); len(replies) != 300 || replies[299].ID == 0 || refused == 0 || refused == 300 {
		t.Errorf("there are %d replies, of which %d are left out", len(replies), refused)
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Daemon().PID))
	must(t, err)
	if peak, _ := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s+(\d+)`).FindSubmatch(status)[1])); peak > 250<<10 {
		t.Errorf("the daemon's memory peaked at %d kB", peak)
	}
}
