package agent

import (
	"cmp"
	"slices"
	"strings"

	"agentd/aca"
	"agentd/holder"
	"agentd/rpc"
)

const maxKeyBytes = 256

// Admit says why the agent cannot be given a new message, if it cannot.
func (a *Agent) Admit(params rpc.SendParams) error {
	if err := cmp.Or(CheckText(params.Text), a.CheckRunning(), CheckMessage(a.cli, params)); err != nil {
		return err
	}
	if len(a.queue.waiting) >= rpc.MaxQueued {
		return rpc.Errorf(rpc.CodeRefused, "queueFull", "%s already has the limit of 1,000 queued messages; wait, or cancel some", a.record.Name)
	}
	return nil
}

// CheckRunning refuses an agent that has exited or is at a shell's prompt.
func (a *Agent) CheckRunning() error {
	switch name := a.record.Name; a.report.Process {
	case rpc.ProcessExited:
		return rpc.Errorf(rpc.CodeRefused, "exited", "%s has exited; bring it back with agentd resume %s", name, name)
	case rpc.ProcessShell:
		return rpc.Errorf(rpc.CodeRefused, "shell", "%s is at a shell prompt, where text would run as a command; start an agent in it first", name)
	}
	return nil
}

// CheckSize refuses a text that is too long for a message.
func CheckSize(text string) error {
	if len(text) > rpc.MaxMessageBytes {
		return rpc.Errorf(rpc.CodeInvalidParams, "messageTooLarge",
			"the text has %d bytes, over the limit of 1 MiB; put it in a file and name that", len(text))
	}
	return nil
}

// CheckText also refuses an empty one.
func CheckText(text string) error {
	if strings.TrimSpace(text) == "" {
		return rpc.Errorf(rpc.CodeInvalidParams, "emptyMessage", "the message is empty")
	}
	return CheckSize(text)
}

// CheckMessage refuses what this CLI could never be given.
func CheckMessage(cli *aca.CLI, params rpc.SendParams) error {
	if err := CheckText(params.Text); err != nil {
		return err
	}
	switch {
	case len(params.Key) > maxKeyBytes:
		return rpc.Errorf(rpc.CodeInvalidParams, "keyTooLong", "the key is over the limit of %d bytes", maxKeyBytes)
	case !slices.Contains([]rpc.When{rpc.WhenReady, rpc.WhenNow, rpc.WhenInterrupt}, params.When):
		return rpc.Errorf(rpc.CodeInvalidParams, "badWhen", "when is %.40q; use ready, now or interrupt", params.When)
	case params.When == rpc.WhenNow && !cli.Input.SendsInTurn:
		return rpc.Errorf(rpc.CodeRefused, "notInTurn",
			"%s cannot be sent to during a turn, because a dialog could open and take the Enter; use --when ready or interrupt", cli.Name)
	case params.When == rpc.WhenInterrupt && len(cli.Input.Interrupt) == 0:
		return rpc.Errorf(rpc.CodeRefused, "noInterrupt", "no interrupt key is known for %s; use --when ready", cli.Name)
	}
	_, err := holder.Compose(cli, params.Text, params.Command)
	return err
}
