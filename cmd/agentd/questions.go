package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func questionsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "questions",
		Short: "Show every open question",
		Long:  "Show every open question. With --json these are the agents that ask, each with its question.",
		Example: `  agentd questions
  agentd questions --json | jq -r '.[] | "\(.name): \(.question.text)"'`,
		Args: argsOfUse,
		RunE: func(cmd *cobra.Command, _ []string) error {
			list, err := callDaemon[rpc.AgentList](cmd, rpc.MethodAgentList, rpc.ListParams{Filter: string(rpc.ActivityWaiting)})
			if err != nil {
				return err
			}
			hint := "No open questions."
			asking := slices.DeleteFunc(list.Agents, func(agent rpc.Agent) bool {
				if agent.Question == nil {
					hint = "No other agent asks anything."
					remark(cmd, "%s is waiting, but its question cannot be read; look at its terminal.", agent.Name)
				}
				return agent.Question == nil
			})
			return showList(cmd, asking, hint, func(s display.Style) string {
				var questions []string
				for _, agent := range asking {
					questions = append(questions, s.Question(agent.Name, agent.Question))
				}
				return strings.Join(questions, "\n")
			})
		},
	}
}
