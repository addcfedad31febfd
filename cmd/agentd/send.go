package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"agentd/internal/client"
	"agentd/internal/client/display"
	"agentd/internal/system/home"
	"agentd/rpc"
)

// sendFlags are the flags of send.
type sendFlags struct {
	when                 *wordFlag
	at                   string
	wait, reply, command bool
	timeout              durationFlag
}

func sendCommand() *cobra.Command {
	var flags sendFlags
	cmd := &cobra.Command{
		Use:   "send NAME TEXT|-",
		Short: "Queue a message, which goes in when the agent can take it",
		Long: `Queue a message. It is on disk when this returns, and goes in once, when the agent can
take it: never over a draft, into a question or on a screen that agentd does not know.
A TEXT of - reads stdin. Put -- before a TEXT that starts with a dash.

With --at the message waits for a time, and others pass it until then. A time of day is the
next that your clock shows. "reset" is the end of the usage limit that has stopped the agent.`,
		Example: `  agentd send api "write the tests"
  git diff | agentd send reviewer - --reply
  agentd send api --when interrupt "stop, wrong branch"
  agentd send api --at reset "go on"
  agentd send api --command /compact`,
		Args: argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error { return flags.send(cmd, args[0], args[1]) },
	}
	flags.when = addWhenFlag(cmd)
	cmd.Flags().StringVar(&flags.at, "at", "", "hold it until this `time`: 15:30, +2h, 2026-12-31 09:00 or reset")
	cmd.Flags().BoolVar(&flags.wait, "wait", false, "block until the message is delivered")
	cmd.Flags().BoolVar(&flags.reply, "reply", false, "block until its turn ends, and print only the reply")
	cmd.Flags().Var(&flags.timeout, "timeout", "wait at most this long, then withdraw the message if it is still queued")
	cmd.Flags().BoolVar(&flags.command, "command", false, "let a leading / or ! run as it does in the CLI")
	return cmd
}

func addWhenFlag(cmd *cobra.Command) *wordFlag {
	return addWordFlag(cmd, "when", "ready (the default), now (also during a turn) or interrupt (end the turn first)",
		string(rpc.WhenReady), string(rpc.WhenNow), string(rpc.WhenInterrupt))
}

func (f *sendFlags) send(cmd *cobra.Command, name, text string) error {
	if cmd.Flags().Changed("at") && f.at == "" {
		return usageError("--at is empty; give a time such as 15:30, +2h or reset")
	}
	text, err := textArgument(cmd, text)
	if err != nil {
		return err
	}
	paths, err := home.Find()
	if err != nil {
		return err
	}
	deadline := f.timeout.deadline()
	params := rpc.SendParams{Agent: name, Text: text, When: rpc.When(f.when.word), Command: f.command, At: f.at}
	message, err := client.Send(cmd.Context(), paths, params, deadline)
	if err != nil {
		return err
	}
	if !f.wait && !f.reply && !f.timeout.given {
		return showMessage(cmd, message)
	}
	message, err = f.await(cmd, paths, name, message, deadline)
	switch {
	case message.ID == "":
		return err
	case f.reply:
		if err == nil && message.Reply == "" && !asJSON {
			remark(cmd, "agentd: no transcript has a reply to message %s; agentd peek %s shows the screen", message.ID, name)
		}
		return errors.Join(err, show(cmd, message, func(display.Style) string { return replyText(message.Reply) }))
	}
	return errors.Join(err, showMessage(cmd, message))
}

// await returns the message's last state, if that is known, and an error unless all went well.
func (f *sendFlags) await(cmd *cobra.Command, paths home.Paths, name string, sent rpc.Message, deadline time.Time) (rpc.Message, error) {
	params := rpc.MessageWaitParams{ID: sent.ID, For: "delivered"}
	if f.reply {
		params.For = "reply"
	}
	stop := narrate(cmd, paths, name, sent)
	message, err := client.AwaitMessage(cmd.Context(), paths, params, deadline)
	stop()
	if err == nil {
		return message, f.outcome(cmd, message)
	}
	if rpc.AsError(err).Code != rpc.CodeTimeout {
		return message, err
	}
	message, hold, err := client.Withdraw(cmd.Context(), paths, sent.ID)
	if err != nil {
		return message, fmt.Errorf("message %s may still be queued: %w", sent.ID, err)
	}
	var fate string
	switch {
	case message.Status == rpc.StatusCancelled && hold != "":
		fate = "was withdrawn; it was " + display.Hold(hold, name)
	case message.Status == rpc.StatusCancelled:
		fate = "was withdrawn"
	case message.Status.Pending():
		fate = "is being typed, too late to withdraw; see agentd messages " + name
	case message.Status == rpc.StatusDelivered && f.reply && !message.Turn.Ended():
		fate = "was delivered, but its turn has not ended; agentd reply " + name + " prints the reply later"
	default:
		return message, f.outcome(cmd, message)
	}
	return message, rpc.Errorf(rpc.CodeTimeout, "timeout", "timed out after %v: message %s %s", f.timeout.Duration, message.ID, fate)
}

// outcome is the error, if any, for a message whose wait is over.
func (f *sendFlags) outcome(cmd *cobra.Command, message rpc.Message) error {
	switch {
	case message.Status != rpc.StatusDelivered:
		return fmt.Errorf("message %s is %s: %s", message.ID, message.Status, cmp.Or(message.Reason, "it was not delivered"))
	case f.reply && message.Turn == rpc.TurnInterrupted:
		return fmt.Errorf("message %s was delivered, but its turn was interrupted", message.ID)
	case f.reply && message.Turn == rpc.TurnError:
		return fmt.Errorf("message %s was delivered, but its turn ended in an error%s", message.ID, whyFailed(cmd, message))
	}
	return nil
}

// whyFailed returns the CLI's words for the failure of a message's turn, to end a sentence with, if they are known.
func whyFailed(cmd *cobra.Command, message rpc.Message) string {
	agent, err := callDaemon[rpc.Agent](cmd, rpc.MethodAgentGet, rpc.AgentParams{Agent: message.Agent})
	if err != nil || agent.TurnNumber != message.TurnNumber || agent.Failure == nil || agent.Failure.Text == "" {
		return ""
	}
	return ": " + display.Line(agent.Failure.Text)
}
