package mcp

import (
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// progressEvery is how often a call that waits shows that it is alive. Some CLIs give up on a silent one.
const progressEvery = 10 * time.Second

// toolCall is one call of a tool. Its context ends in time for an answer.
type toolCall struct {
	context.Context
	*server
	// client ends only if the CLI has given the call up.
	client context.Context
	// doing takes a line on what the call waits for.
	doing func(string)
}

// reportProgress tells a CLI that has asked for it of each change in what the call waits for.
func (c *toolCall) reportProgress(request *sdk.CallToolRequest) (stop func()) {
	token := request.Params.GetProgressToken()
	if c.doing = func(string) {}; token == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(c)
	lines := make(chan string)
	c.doing = func(line string) {
		select {
		case lines <- line:
		case <-ctx.Done():
		}
	}
	var reporting sync.WaitGroup
	reporting.Go(func() {
		ticker := time.NewTicker(progressEvery)
		defer ticker.Stop()
		for report := (sdk.ProgressNotificationParams{ProgressToken: token}); ; {
			select {
			case line := <-lines:
				if line == report.Message {
					continue
				}
				report.Message = line
			case <-ticker.C:
			case <-ctx.Done():
				return
			}
			report.Progress++
			_ = request.Session.NotifyProgress(c.client, new(report))
		}
	})
	return func() {
		cancel()
		reporting.Wait()
	}
}
