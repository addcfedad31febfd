package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"agentd/internal/terminal/attach"
)

// peeked is what peek prints with --json.
type peeked struct {
	Agent  string `json:"agent"`
	Cols   int    `json:"cols"`
	Rows   int    `json:"rows"`
	Title  string `json:"title,omitempty"`
	Cursor struct {
		X       int  `json:"x"`
		Y       int  `json:"y"`
		Visible bool `json:"visible"`
	} `json:"cursor"`
	Text string `json:"text"`
}

func peekCommand() *cobra.Command {
	var color, scrollback bool
	peek := &cobra.Command{
		Use:     "peek NAME",
		Short:   "Print an agent's screen",
		Example: "  agentd peek api\n  agentd peek api --scrollback --color | less -R",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			agent, conn, err := openTerminal(cmd, args[0])
			if err != nil {
				return err
			}
			terminal, err := attach.Peek(cmd.Context(), conn, scrollback)
			if err != nil {
				return err
			}
			text := terminal.Export(scrollback, color)
			if !asJSON {
				_, err := fmt.Fprintln(cmd.OutOrStdout(), text)
				return err
			}
			s := terminal.Snapshot()
			result := peeked{Agent: agent.ID, Cols: s.Cols, Rows: len(s.Rows), Title: s.Title, Text: text}
			result.Cursor.X, result.Cursor.Y, result.Cursor.Visible = s.Cursor.X, s.Cursor.Y, s.Cursor.Visible
			return writeJSON(cmd.OutOrStdout(), result)
		},
	}
	peek.Flags().BoolVar(&color, "color", false, "keep colours, styles and links")
	peek.Flags().BoolVar(&scrollback, "scrollback", false, "start with the lines that have scrolled off")
	return peek
}
