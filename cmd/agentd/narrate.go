package main

import (
	"context"

	"github.com/spf13/cobra"

	"agentd/internal/client"
	"agentd/internal/client/display"
	"agentd/internal/system/home"
	"agentd/rpc"
)

// narrate says on stderr what holds a message and when its agent asks a question, until stop is called.
func narrate(cmd *cobra.Command, paths home.Paths, name string, sent rpc.Message) (stop func()) {
	var lastHold rpc.Hold
	var lastQuestion string
	onMessage := func(message rpc.Message) {
		if message.ID == sent.ID && message.HeldBy != "" && message.HeldBy != lastHold {
			lastHold = message.HeldBy
			remark(cmd, "agentd: %s", display.Hold(lastHold, name))
		}
	}
	onAgent := func(agent rpc.Agent) {
		if q := agent.Question; agent.ID == sent.Agent && q != nil && q.ID != lastQuestion {
			lastQuestion = q.ID
			remark(cmd, "agentd: %s asks a question: %s (still waiting; see agentd answer %[1]s)", agent.Name, display.Line(q.Text))
		}
	}
	onMessage(sent)

	ctx, cancel := context.WithCancel(cmd.Context())
	catchUp := func() {
		var message rpc.Message
		_ = client.Persist(ctx, paths, func(conn *rpc.Conn) error {
			return conn.Call(ctx, rpc.MethodMessageGet, rpc.MessageParams{ID: sent.ID}, &message)
		})
		onMessage(message)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		// The wait itself reports any fault.
		_ = client.Watch(ctx, paths, rpc.SubscribeParams{}, client.Watcher{OnAgent: onAgent, OnMessage: onMessage, OnSynced: catchUp})
	}()
	return func() {
		cancel()
		<-done
	}
}
