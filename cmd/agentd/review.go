package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func commentCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "comment NAME PATH:LINE[-LINE] TEXT|-",
		Short: "Add a comment on some lines to an agent's review",
		Long: `Add a comment to an agent's review. It keeps the lines that it was made on, and follows
them when the file changes. The agent hears nothing until agentd review NAME --send.
PATH is from the work tree's root, or from this directory if that has such a file in the work tree.`,
		Example: `  agentd comment api src/pay.go:40-44 "round half to even"
  agentd review api --send`,
		Args: argsOfUse,
		RunE: addComment,
	}
}

func reviewCommand() *cobra.Command {
	var flags reviewFlags
	cmd := &cobra.Command{
		Use:   "review NAME",
		Short: "List an agent's review comments, send them, or accept its changes",
		Long: `List the comments that wait for an agent. --send queues them as one message, each with its code.
After --send or --accept, agentd diff shows only what the agent changes from then on.`,
		Example: `  agentd review api
  agentd review api --send --text "Nearly there."
  agentd review api --accept`,
		Args: argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error { return flags.review(cmd, args[0]) },
	}
	cmd.Flags().BoolVar(&flags.send, "send", false, "queue the comments as one message, and move the reviewed mark")
	cmd.Flags().StringVar(&flags.text, "text", "", "with --send, put this before the comments")
	cmd.Flags().BoolVar(&flags.accept, "accept", false, "move the reviewed mark, and keep any comments")
	cmd.Flags().BoolVar(&flags.discard, "discard", false, "drop all comments")
	cmd.Flags().IntVar(&flags.comment, "delete", 0, "drop the comment with this `ID`")
	cmd.MarkFlagsMutuallyExclusive("send", "accept", "discard", "delete")
	return cmd
}

func addComment(cmd *cobra.Command, args []string) error {
	params, err := parsePlace(args[1])
	if err != nil {
		return err
	}
	if params.Text, err = textArgument(cmd, args[2]); err != nil {
		return err
	}
	paths, err := pathsInWorkTree(cmd, args[0], []string{params.Path})
	if err != nil {
		return err
	}
	params.Agent, params.Path = args[0], paths[0]
	comment, err := callDaemon[rpc.Comment](cmd, rpc.MethodReviewComment, params)
	if err != nil {
		return err
	}
	return show(cmd, comment, func(s display.Style) string { return s.Comments([]rpc.Comment{comment}) })
}

// reviewFlags are the flags of review.
type reviewFlags struct {
	send, accept, discard bool
	text                  string
	comment               int
}

func (f *reviewFlags) review(cmd *cobra.Command, name string) error {
	if cmd.Flags().Changed("text") && !f.send {
		return usageError("--text goes with --send")
	}
	method, params := rpc.MethodReviewGet, any(rpc.AgentParams{Agent: name})
	hint := fmt.Sprintf("The review of %s has no comments; agentd comment %s PATH:LINE TEXT adds one.", name, name)
	switch {
	case f.send:
		text, err := textArgument(cmd, f.text)
		if err != nil {
			return err
		}
		message, err := callDaemon[rpc.Message](cmd, rpc.MethodReviewSend, rpc.ReviewSendParams{Agent: name, Text: text})
		if err != nil {
			return err
		}
		return showMessage(cmd, message)
	case f.accept:
		return actOnAgent(cmd, rpc.MethodReviewAccept, rpc.ReviewAcceptParams{Agent: name})
	case f.discard:
		method, hint = rpc.MethodReviewDiscard, "The review of "+name+" is now empty."
	case cmd.Flags().Changed("delete"):
		method, params, hint = rpc.MethodReviewDelete, rpc.CommentDeleteParams{Agent: name, Comment: f.comment}, "The review of "+name+" is now empty."
	}
	review, err := callDaemon[rpc.Review](cmd, method, params)
	if err != nil {
		return err
	}
	return showList(cmd, review.Comments, hint, func(s display.Style) string { return s.Comments(review.Comments) })
}
