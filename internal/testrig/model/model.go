// Package model gives tests the names of internal/selftest/model, the scripted model server.
package model

import "agentd/internal/selftest/model"

// The types.
type (
	Server   = model.Server
	Step     = model.Step
	Question = model.Question
	Usage    = model.Usage
	Prompt   = model.Prompt
	Result   = model.Result
	Request  = model.Request
	Side     = model.Side
)

// The constants.
const (
	Preapproved = model.Preapproved
	Title       = model.Title
	Compaction  = model.Compaction
	Suggestion  = model.Suggestion
	Subagent    = model.Subagent
	Other       = model.Other
)

// The steps, and the reply that ends them.
var (
	Say         = model.Say
	Stream      = model.Stream
	Stall       = model.Stall
	Fail        = model.Fail
	FailTimes   = model.FailTimes
	Shell       = model.Shell
	ShellAsking = model.ShellAsking
	Write       = model.Write
	Edit        = model.Edit
	Read        = model.Read
	Ask         = model.Ask
	Plan        = model.Plan
	Tool        = model.Tool
	Unended     = model.Unended
	Together    = model.Together
	Tokens      = model.Tokens
	ReplyTo     = model.ReplyTo
)

// Start starts a server, and panics if there is no loopback port for it.
func Start() *Server {
	s, err := model.Start()
	if err != nil {
		panic(err)
	}
	return s
}
