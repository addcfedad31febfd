// Package top is the dashboard. It is a client like any other, and knows no AI CLI.
package top

import (
	"context"
	"errors"
	"os/exec"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client/display"
	"agentd/internal/system/home"
)

// Options say what the dashboard starts with.
type Options struct {
	Paths  home.Paths
	Style  display.Style
	Filter string
	// Window hides observed sessions that have been still for longer. Zero hides none.
	Window time.Duration
	// Quiet turns the bell and the notifications off.
	Quiet bool
	// Attach returns the command that attaches this terminal to an agent.
	Attach func(id string) *exec.Cmd
}

// Run shows the dashboard until the person quits or ctx ends.
func Run(ctx context.Context, options Options) error {
	calls, cancel := context.WithCancel(ctx)
	defer cancel()
	m := &model{Options: options, ctx: calls, now: time.Now(), drafts: map[string]string{}}
	_, err := tea.NewProgram(m, tea.WithContext(ctx)).Run()
	if ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted) {
		return nil
	}
	return errors.Join(err, m.fatal)
}
