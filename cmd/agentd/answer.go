package main

import (
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func answerCommand() *cobra.Command {
	var params rpc.AnswerParams
	cmd := &cobra.Command{
		Use:   "answer NAME [OPTION...]",
		Short: "Answer an agent's question",
		Long: `Answer an agent's question. An OPTION is its number, from 1, or an unambiguous start of its
label. Several tick a checkbox list and submit it. With none, on a terminal, you pick.
A script should pass --question, so that it answers only the question that it read.`,
		Example: `  agentd answer api
  agentd answer api 1
  agentd answer api no --text "use the staging database"
  agentd answer api --question "$id" 1 3`,
		Args: argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			params.Agent = args[0]
			return answerQuestion(cmd, params, args[1:])
		},
	}
	cmd.Flags().StringVar(&params.Question, "question", "", "answer only the question with this `id` (default: the one open now)")
	cmd.Flags().StringVar(&params.Text, "text", "", "the `text` for an option that takes one, or a note for a refusal; - reads stdin")
	return cmd
}

func answerQuestion(cmd *cobra.Command, params rpc.AnswerParams, words []string) error {
	// A script whose variable is empty must not end up answering whatever is open.
	if cmd.Flags().Changed("question") && params.Question == "" {
		return usageError("--question is empty; give the id of a question, from agentd questions")
	}
	var err error
	if params.Text, err = textArgument(cmd, params.Text); err != nil {
		return err
	}
	agent, err := callDaemon[rpc.Agent](cmd, rpc.MethodAgentGet, rpc.AgentParams{Agent: params.Agent})
	if err == nil && !agent.Managed {
		return rpc.Errorf(rpc.CodeRefused, "notManaged", "%s was started outside agentd, and takes answers only in its own terminal", agent.Name)
	}
	if err == nil && agent.Activity == rpc.ActivityWaiting && agent.Question == nil {
		// The CLI has signalled a question that it is yet to draw.
		const drawnWithinMs = 3500
		wait := rpc.WaitParams{Agent: agent.ID, For: "waiting", TimeoutMs: drawnWithinMs}
		if drawn, err := callDaemon[rpc.Agent](cmd, rpc.MethodAgentWait, wait); err == nil {
			agent = drawn
		}
	}
	if err != nil {
		return err
	}
	q := agent.Question
	switch {
	case q == nil && agent.Activity == rpc.ActivityWaiting:
		return rpc.Errorf(rpc.CodeRefused, "noQuestion", "%s is waiting, but its question cannot be read; answer it with agentd attach %[1]s", agent.Name)
	case q == nil:
		return rpc.Errorf(rpc.CodeRefused, "noQuestion", "%s has no open question", agent.Name)
	case params.Question != "" && params.Question != q.ID:
		return rpc.Errorf(rpc.CodeRefused, "staleQuestion", "question %s is stale, as %s now asks another; see agentd questions", params.Question, agent.Name)
	}
	params.Agent, params.Question = agent.ID, q.ID

	switch {
	case len(words) > 0 || params.Text != "":
		params.Options, err = optionNumbers(q, words)
	case term.IsTerminal(int(os.Stdin.Fd())) && !asJSON:
		return pickAnswers(cmd, agent)
	default:
		err = usageError("missing OPTION; give a number or the start of a label\n%s", display.Style{}.Question(agent.Name, q))
	}
	if err != nil {
		return err
	}
	result, err := callDaemon[rpc.AnswerResult](cmd, rpc.MethodAgentAnswer, params)
	if err != nil {
		return err
	}
	return show(cmd, result, func(s display.Style) string {
		if result.Next == nil {
			return answered(s, agent.Name)
		}
		return answered(s, agent.Name) + "\n" + s.Question(agent.Name, result.Next)
	})
}

func answered(s display.Style, name string) string {
	return s.Paint(display.Bold, display.Line(name)) + "  answered\n"
}
