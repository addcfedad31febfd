package main

import (
	"github.com/spf13/cobra"

	"agentd/rpc"
)

func keysCommand() *cobra.Command {
	var text string
	cmd := &cobra.Command{
		Use:   "keys NAME [KEY...]",
		Short: "Type into an agent's terminal, with no checks",
		Long: `Type --text and then each KEY, as a person would, whatever the screen shows.

A KEY is one character, or Enter, Escape, Tab, Space, Backspace, Delete, Insert, Up, Down,
Left, Right, Home, End, PageUp, PageDown or F1 to F12, after any of C-, M- and S-.`,
		Example: `  agentd keys api Escape
  agentd keys api Down Down Enter
  agentd keys shell --text "make test" Enter`,
		Args: argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			if text == "" && len(args) == 1 {
				return usageError("nothing to type; give a KEY or --text")
			}
			if err := checkText(text); err != nil {
				return err
			}
			return actOnAgent(cmd, rpc.MethodAgentKeys, rpc.KeysParams{Agent: args[0], Text: text, Keys: args[1:]})
		},
	}
	cmd.Flags().StringVar(&text, "text", "", "`text` to type before the keys")
	return cmd
}
