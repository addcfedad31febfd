package daemon

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"os/exec"
	"syscall"
	"time"

	"agentd/rpc"
)

const (
	// A notify_command that hangs is ended after notifyLimit, and at most maxNotifying run at once.
	notifyLimit  = 30 * time.Second
	maxNotifying = 64
)

// notifier runs notify_command for the changes that a person may want to hear of.
type notifier struct {
	ctx      context.Context
	settings *settings
	log      *slog.Logger
	slots    chan struct{}
}

// event is what notify_command gets on its stdin.
type event struct {
	Event rpc.EventType `json:"event"`
	Text  string        `json:"text"`
	Agent rpc.Agent     `json:"agent"`
}

func newNotifier(ctx context.Context, settings *settings, log *slog.Logger) *notifier {
	return &notifier{ctx: ctx, settings: settings, log: log, slots: make(chan struct{}, maxNotifying)}
}

func (n *notifier) tell(e *rpc.AgentEvent) {
	select {
	case n.slots <- struct{}{}:
		go func(e event) {
			defer func() { <-n.slots }()
			n.run(e)
		}(event{Event: e.Type, Text: e.Text, Agent: e.Agent})
	default:
		n.log.Warn("notify_command was skipped: too many are still running")
	}
}

func (n *notifier) run(e event) {
	cfg, _ := n.settings.current()
	input, err := json.Marshal(e)
	if len(cfg.NotifyCommand) == 0 || err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(n.ctx, notifyLimit)
	defer cancel()
	command := exec.CommandContext(ctx, cfg.NotifyCommand[0], cfg.NotifyCommand[1:]...)
	command.Stdin = bytes.NewReader(append(input, '\n'))
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = time.Second
	if err := command.Run(); err != nil {
		n.log.Warn("notify_command failed", "event", e.Event, "error", err)
	}
}
