package questions

import (
	"fmt"
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/selftest/model"
	"agentd/internal/terminal/attach/attachtest"
	"agentd/rpc"
)

func inWindow(cols, rows, commandLines int) func(scene) {
	return func(c scene) {
		window := attachtest.NewWindow(c.t, attachtest.Options{Cols: cols, Rows: rows})
		window.Shell(c.Command("attach", c.agent.ID))
		c.Eventually("the window to be attached", func() bool { return strings.Contains(window.Received(), "\x1b[?2004h") })
		c.approvesWhole(commandLines)
		window.Type("\x1c")
		window.AwaitEnd(0)
	}
}

// approvesWhole requires a command of that many lines to be given with all its options.
func (c scene) approvesWhole(lines int) {
	var files []string
	for i := range lines {
		files = append(files, fmt.Sprintf("made-%d-%d", len(c.Model.Texts()), i))
	}
	command := "touch " + strings.Join(files, "\ntouch ")
	message := c.begin(model.ShellAsking(command))
	q := c.await("showing the whole command", func(q *rpc.Question) bool {
		return !q.Cut && strings.Contains(aca.Squeeze(q.Detail), aca.Squeeze(command))
	})
	unlabelled := slices.ContainsFunc(q.Options, func(o rpc.Option) bool { return o.Label == "" })
	if unlabelled || !q.Options[len(q.Options)-1].Refuses {
		c.Fatalf("the options are %+v", q.Options)
	}
	c.allowOnce(q)
	if reply := message.AwaitReply(); reply.Turn != rpc.TurnCompleted || !c.Exists(files[lines-1]) {
		c.Fatalf("the command did not run: %+v", reply)
	}
	c.agent.AwaitReady()
}
