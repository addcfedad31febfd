package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"agentd/aca/all"
	"agentd/holder"
	"agentd/internal/client/display"
	"agentd/internal/config"
	"agentd/internal/system/home"
	"agentd/internal/terminal/cast"
	"agentd/rpc"
)

func replayCommand() *cobra.Command {
	var kind string
	command := &cobra.Command{
		Use:     "replay FILE",
		Short:   "Read a recording as a holder would, and print each change of state",
		Example: "  agentd replay session.cast --kind claude",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			moments, err := replay(args[0], kind)
			if err != nil {
				return err
			}
			for _, moment := range moments {
				if err := show(cmd, moment, func(display.Style) string { return describeMoment(moment) + "\n" }); err != nil {
					return err
				}
			}
			return nil
		},
	}
	command.Flags().StringVar(&kind, "kind", "", "the `kind` of CLI that was recorded, or a profile with patterns (required)")
	_ = command.MarkFlagRequired("kind")
	return command
}

func replay(path, kind string) ([]holder.Moment, error) {
	cli := all.CLIs(config.Default()).ByKind(kind)
	if paths, err := home.Find(); cli == nil && err == nil {
		cfg, err := config.Load(paths.Config)
		if err != nil {
			return nil, err
		}
		clis := all.CLIs(cfg)
		cli = cmp.Or(clis.ByKind(kind), clis.ByKind(strings.ToLower(kind)))
	}
	if cli == nil {
		return nil, rpc.Errorf(rpc.CodeInvalidParams, "unknownKind", "--kind %q is no CLI and no profile with patterns; name one, such as claude", kind)
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, rpc.Errorf(rpc.CodeNotFound, "noFile", "there is no recording at %s", path)
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	recording, err := cast.Read(file)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	return holder.Replay(recording, cli), nil
}

func describeMoment(m holder.Moment) string {
	readiness := "ready"
	if !m.Ready {
		readiness = "held by " + string(m.HeldBy)
	}
	line := fmt.Sprintf("%8.3f  %-7s  %-16s  %s", m.T, m.Activity, readiness, m.Why)
	if m.Doing != "" {
		line += "; " + string(m.Doing)
	}
	if m.Failure != "" {
		line += "; it shows " + strconv.Quote(m.Failure)
	}
	if m.Question != nil {
		line += fmt.Sprintf(" (%s: %s)", m.Question.Kind, strconv.Quote(m.Question.Text))
	}
	return line
}
