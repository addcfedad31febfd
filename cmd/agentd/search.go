package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func searchCommand() *cobra.Command {
	var params rpc.SearchParams
	var since sinceFlag
	cmd := &cobra.Command{
		Use:   "search WORDS...",
		Short: "Find prompts, replies and titles in all sessions of all CLIs",
		Long: `Finds the prompts, replies, titles and agents' names that hold all the words, best first.
The words are plain text, with no operators. The first search builds an index.
A hit's agent can be given to agentd log and agentd resume.`,
		Example: `  agentd search flaky login test
  agentd search src/auth.go --project . --since 7d
  agentd search -- --force-with-lease`,
		Args: argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			params.Query, params.Since, params.Kind = strings.Join(args, " "), since.Time, strings.ToLower(params.Kind)
			if err := checkText(params.Query); err != nil {
				return err
			}
			if params.Limit < 1 {
				return usageError("--limit must be 1 or more")
			}
			if params.Project != "" && params.Host == "" {
				if params.Project, err = filepath.Abs(params.Project); err != nil {
					return err
				}
			}
			result, err := searchWithProgress(cmd, params)
			if err != nil {
				return err
			}
			err = showList(cmd, result.Hits, "Nothing was found.", func(s display.Style) string { return s.Hits(result.Hits, time.Now()) })
			if result.More && !asJSON {
				remark(cmd, "There are more; add words, or raise --limit.")
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&params.Project, "project", "", "only sessions that ran in this `directory`, below it or in its worktrees")
	flags.StringVar(&params.Kind, "kind", "", "only sessions of this `kind` of CLI")
	flags.Var(&since, "since", sinceHelp)
	flags.IntVar(&params.Limit, "limit", 20, "the most hits to show")
	flags.StringVar(&params.Host, "host", "", "search the sessions of this `host` from config.toml, where --project is then a path")
	return cmd
}

func searchWithProgress(cmd *cobra.Command, params rpc.SearchParams) (result rpc.SearchResult, err error) {
	line := &progressLine{cmd: cmd, terminal: display.StyleOf(cmd.ErrOrStderr()).Width > 0}
	defer line.end()
	conn, err := connectHearing(cmd, func(_ context.Context, req *rpc.Request) (any, error) {
		var progress rpc.IndexProgress
		if req.Method == rpc.MethodSessionIndexProgress && req.Decode(&progress) == nil && progress.Total > 0 {
			line.show(100 * progress.Done / progress.Total)
		}
		return nil, nil
	})
	if err != nil {
		return result, err
	}
	defer func() { _ = conn.Close() }()
	err = conn.Call(cmd.Context(), rpc.MethodSessionSearch, params, &result)
	return result, err
}

// progressLine tells on stderr how far the index has come. A pipe gets a line for each quarter.
type progressLine struct {
	cmd      *cobra.Command
	terminal bool

	mu           sync.Mutex
	shown, ended bool
	quarter      int64
}

func (p *progressLine) show(percent int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	text := fmt.Sprintf("Indexing transcripts: %d%%", percent)
	switch {
	case p.ended:
		return
	case p.terminal:
		p.cmd.PrintErr("\r" + text)
	case !p.shown || percent/25 > p.quarter:
		p.cmd.PrintErrln(text)
	}
	p.shown, p.quarter = true, percent/25
}

func (p *progressLine) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ended = true; p.shown && p.terminal {
		p.cmd.PrintErr("\r\x1b[K")
	}
}
