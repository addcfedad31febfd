package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"agentd/internal/client"
	"agentd/internal/client/display"
	"agentd/internal/system/home"
	"agentd/rpc"
)

func logCommand() *cobra.Command {
	var params rpc.LogParams
	var follow, noPager bool
	command := &cobra.Command{
		Use:     "log NAME",
		Short:   "Read an agent's conversation",
		Example: "  agentd log api --unseen\n  agentd log api --turn 3 --tools\n  agentd log api --last 1 --follow",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("turn") && params.Turn < 1 || cmd.Flags().Changed("last") && params.Last < 1 {
				return usageError("--turn and --last count from 1; agentd turns lists the turns")
			}
			params.Agent, params.First = args[0], params.Turn == 0 && params.Last == 0 && !params.Unseen
			printer := logPrinter{follow: follow, conversation: display.Conversation{Style: display.StyleOf(cmd.OutOrStdout()), Live: follow}}
			read := func(out io.Writer) error {
				printer.out = bufio.NewWriter(out)
				return readLog(cmd, params, &printer)
			}
			var err error
			if follow || noPager || asJSON {
				err = read(cmd.OutOrStdout())
			} else {
				err = paged(cmd.OutOrStdout(), read)
			}
			if err == nil && printer.count == 0 && !asJSON {
				remark(cmd, map[bool]string{true: "%s has nothing unseen.", false: "%s has no conversation to show yet."}[params.Unseen], args[0])
			}
			return err
		},
	}
	flags := command.Flags()
	flags.IntVar(&params.Turn, "turn", 0, "only the turn with this `number`")
	flags.IntVar(&params.Last, "last", 0, "only the last `N` turns")
	flags.BoolVar(&params.Unseen, "unseen", false, "only the turns since you last looked, and mark them seen")
	flags.BoolVar(&params.Tools, "tools", false, "add each tool call's input and result")
	flags.BoolVarP(&follow, "follow", "f", false, "go on printing as the conversation grows")
	flags.BoolVar(&noPager, "no-pager", false, "print straight to the terminal")
	command.MarkFlagsMutuallyExclusive("turn", "last", "unseen")
	command.MarkFlagsMutuallyExclusive("turn", "follow")
	return command
}

// readLog asks for page after page. It goes on where it was if the daemon is restarted.
func readLog(cmd *cobra.Command, params rpc.LogParams, printer *logPrinter) error {
	paths, err := home.Find()
	if err != nil {
		return err
	}
	var unprinted error
	err = client.Persist(cmd.Context(), paths, func(conn *rpc.Conn) error {
		for {
			var page rpc.LogPage
			if err := conn.Call(cmd.Context(), rpc.MethodAgentLog, params, &page); err != nil {
				return err
			}
			// A broken pipe here must not be taken for the daemon's.
			if unprinted = printer.print(page); unprinted != nil || !page.More && !printer.follow {
				return nil
			}
			params.After, params.Wait = page.After, !page.More
		}
	})
	return errors.Join(err, unprinted)
}

// logPrinter prints a conversation as text, as one JSON array, or while it follows as a line of JSON for each entry.
type logPrinter struct {
	out          *bufio.Writer
	follow       bool
	conversation display.Conversation
	count        int
	// listed has the ids of the latest turn's entries that are in the array.
	listed map[string]bool
}

func (p *logPrinter) print(page rpc.LogPage) error {
	if page.Reset && !p.follow {
		return errors.New("the conversation was rewound while it was being read; try again")
	}
	if page.Reset {
		p.rewound(&page)
	}
	for _, entry := range page.Entries {
		if p.count++; asJSON {
			p.printJSON(entry)
		} else {
			_, _ = p.out.WriteString(p.conversation.Add(entry)) // Flush tells.
		}
	}
	if asJSON && !p.follow && !page.More {
		_, _ = p.out.WriteString(map[bool]string{true: "[]\n", false: "]\n"}[p.count == 0])
	}
	return p.out.Flush()
}

// rewound keeps only the turn that is now the last, since those before it have been printed.
func (p *logPrinter) rewound(page *rpc.LogPage) {
	for i, entry := range slices.Backward(page.Entries) {
		if entry.Opens {
			page.Entries = page.Entries[i:]
			break
		}
	}
	if asJSON {
		_ = writeJSON(p.out, map[string]bool{"reset": true})
	} else {
		_, _ = p.out.WriteString(p.conversation.Rewound())
	}
}

func (p *logPrinter) printJSON(entry rpc.LogEntry) {
	if p.follow {
		_ = writeJSON(p.out, entry)
		return
	}
	if p.listed[entry.ID] {
		return // It changed between two pages.
	}
	separator := byte(',')
	if p.listed == nil {
		separator = '['
	}
	if p.listed == nil || entry.Opens {
		p.listed = map[string]bool{}
	}
	p.listed[entry.ID] = true
	item := bytes.NewBuffer([]byte{separator})
	_ = writeJSON(item, entry)
	_, _ = p.out.Write(bytes.TrimSpace(item.Bytes()))
}
