package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

// show prints value under --json, and otherwise what render makes of it.
func show(cmd *cobra.Command, value any, render func(display.Style) string) error {
	out := cmd.OutOrStdout()
	if asJSON {
		return writeJSON(out, value)
	}
	_, err := io.WriteString(out, render(display.StyleOf(out)))
	return err
}

// showList is show for an array. When that is empty, a person gets the hint on stderr.
func showList[T any](cmd *cobra.Command, items []T, hint string, render func(display.Style) string) error {
	if len(items) > 0 {
		return show(cmd, items, render)
	}
	return show(cmd, []T{}, func(display.Style) string {
		remark(cmd, "%s", hint)
		return ""
	})
}

func showAgent(cmd *cobra.Command, agent rpc.Agent) error {
	return show(cmd, agent, func(s display.Style) string { return s.Summary(&agent) + "\n" })
}

func showMessage(cmd *cobra.Command, message rpc.Message) error {
	return show(cmd, message, func(s display.Style) string { return s.Receipt(&message) + "\n" })
}

// actOnAgent makes a call that returns an agent, and prints the agent.
func actOnAgent(cmd *cobra.Command, method string, params any) error {
	agent, err := callDaemon[rpc.Agent](cmd, method, params)
	if err != nil {
		return err
	}
	return showAgent(cmd, agent)
}

// remark prints a line for a person on stderr.
func remark(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln(display.Text(fmt.Sprintf(format, args...)))
}

// writeJSON writes value on one line. JSON lets the C1 controls stand, but terminals obey them.
func writeJSON(out io.Writer, value any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	safe := make([]byte, 0, encoded.Len())
	for _, r := range encoded.String() {
		if 0x7f <= r && r <= 0x9f {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = utf8.AppendRune(safe, r)
		}
	}
	_, err := out.Write(safe)
	return err
}
