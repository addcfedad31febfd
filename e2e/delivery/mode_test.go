package delivery

import (
	"syscall"
	"testing"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/attach/attachtest"
	"agentd/internal/terminal/screen"
	"agentd/internal/testrig"
)

// checkModes has a person start a shell line and a command, which a pinned CLI lets no message
// do. Its parser must see each, and its clearing keys must bring the empty box back.
func checkModes(t *testing.T, s *testrig.Sandbox, agent *testrig.Agent, cli *aca.CLI) {
	t.Helper()
	window := attachtest.NewWindow(t, attachtest.Options{Cols: cols, Rows: rows})
	attach := s.Command("attach", agent.ID)
	attach.Stdin, attach.Stdout, attach.Stderr = window.TTY, window.TTY, window.TTY
	attach.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := attach.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = attach.Process.Kill(), attach.Wait() }()
	var now aca.Reading
	await := func(what string, holds func() bool) {
		window.Await(what, func(term *screen.Terminal) bool {
			now = cli.Read(term.Snapshot())
			return !term.InFrame() && now.Box != state.BoxAbsent && holds()
		})
	}
	for sign, mode := range map[string]aca.Mode{"!": aca.ModeShell, "/": aca.ModeCommand} {
		agent.AwaitReady()
		agent.Type(sign)
		// A busy CLI that reads the sign and the paste at once takes both as plain text.
		await("the sign", func() bool { return now.Box == state.BoxDraft || now.Mode == mode })
		// Without the last space, OpenCode drops the text as it closes its menu of commands.
		agent.Type("\x1b[200~status z \x1b[201~")
		await(string(mode), func() bool { return now.Mode == mode && len(aca.Squeeze(now.Text)) >= len("statusz") })
		for now.Box != state.BoxEmpty {
			before := now
			agent.Type(cli.Input.Clear(now))
			await("the box to change", func() bool { return now.Box != before.Box || now.Text != before.Text })
		}
		if now.Mode != aca.ModePrompt {
			t.Errorf("an empty box is for %s", now.Mode)
		}
	}
}
