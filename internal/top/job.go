package top

import (
	"context"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"agentd/internal/client"
	"agentd/internal/client/display"
	"agentd/rpc"
)

// maxOutputBytes is how much of the end of a job's output is kept.
const maxOutputBytes = 256 << 10

// job shows the output of a request that takes long. It goes on when its screen is closed.
type job struct {
	pager
	// changed is told of new output, which is gathered meanwhile so that a long attach does not hold the daemon up.
	changed chan struct{}

	mu     sync.Mutex
	output []byte
}

// runJob opens a job's screen and makes its request.
func runJob[T any](m *model, title, method string, params any, then func(*job, T, error) tea.Cmd) tea.Cmd {
	j := &job{pager: pager{title: title, tail: true}, changed: make(chan struct{}, 1)}
	m.open(j)
	m.jobs++
	var result T
	ended := make(chan error, 1)
	var listen tea.Cmd
	listen = func() tea.Msg {
		select {
		case <-j.changed:
			return outcome(func() tea.Cmd { j.show(); return listen })
		case err := <-ended:
			return outcome(func() tea.Cmd {
				m.jobs--
				j.show()
				m.guard.Changed(m.now)
				return then(j, result, err)
			})
		}
	}
	return func() tea.Msg {
		go func() {
			conn, err := client.Connect(m.ctx, m.Paths, j.notified)
			if err == nil {
				err = conn.Call(m.ctx, method, params, &result)
				_ = conn.Close()
			}
			ended <- err
		}()
		return listen()
	}
}

func (j *job) notified(_ context.Context, req *rpc.Request) (any, error) {
	var setup rpc.SetupOutput
	var progress rpc.LandProgress
	j.mu.Lock()
	defer j.mu.Unlock()
	switch {
	case req.Method == rpc.MethodAgentSetupOutput && req.Decode(&setup) == nil:
		j.output = append(j.output, setup.Text...)
	case req.Method == rpc.MethodAgentLandProgress && req.Decode(&progress) == nil:
		if j.output = append(j.output, progress.Output...); progress.Text != "" {
			if n := len(j.output); n > 0 && j.output[n-1] != '\n' {
				j.output = append(j.output, '\n')
			}
			j.output = append(j.output, progress.Text+"\n"...)
		}
	}
	j.output = j.output[max(len(j.output)-maxOutputBytes, 0):]
	select {
	case j.changed <- struct{}{}:
	default:
	}
	return nil, nil
}

func (j *job) show() {
	j.mu.Lock()
	text := string(j.output)
	j.mu.Unlock()
	j.lines = nil
	// A progress bar's carriage returns become lines.
	j.lines.say(display.Plain, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(ansi.Strip(text)))
}

// fail shows the error below the output, or as a notice if that is not in view.
func (j *job) fail(m *model, err error) tea.Cmd {
	if m.dialog() != j || len(j.lines) == 0 {
		m.report(err, "")
		return m.close(j)
	}
	j.lines.gap()
	j.lines.say(display.Red, err.Error())
	return j.goTo(len(j.lines))
}
