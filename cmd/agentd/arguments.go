package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"agentd/rpc"
)

// argsOfUse checks the arguments against the command's Use line, where [WORD] is
// optional and WORD... repeats.
func argsOfUse(cmd *cobra.Command, args []string) error {
	words := strings.Fields(cmd.Use)[1:]
	if len(args) < len(words) && !strings.HasPrefix(words[len(args)], "[") {
		return fmt.Errorf("missing %s in: %s", words[len(args)], cmd.UseLine())
	}
	if len(args) > len(words) && !strings.Contains(cmd.Use, "...") {
		if strings.Contains(cmd.Use, "TEXT") {
			return fmt.Errorf("unexpected argument %q; put a TEXT of several words in quotes", args[len(words)])
		}
		return fmt.Errorf("unexpected argument %q in: %s", args[len(words)], cmd.UseLine())
	}
	return nil
}

// explainFlagError helps with a text, such as a list item, that was taken for a flag.
func explainFlagError(cmd *cobra.Command, err error) error {
	if strings.Contains(cmd.Use, "TEXT") && (strings.HasPrefix(err.Error(), "unknown") || strings.HasPrefix(err.Error(), "bad flag syntax")) {
		return fmt.Errorf("%w; put -- before a TEXT that starts with a dash", err)
	}
	return err
}

// needsSubcommand is the RunE of a command that only groups others.
func needsSubcommand(cmd *cobra.Command, args []string) error {
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	if len(args) > 0 {
		return usageError("%s has no %q; use one of %s", cmd.CommandPath(), args[0], strings.Join(names, ", "))
	}
	return usageError("%s needs one of %s", cmd.CommandPath(), strings.Join(names, ", "))
}

// durationFlag reads 90, 90s or 2m.
type durationFlag struct {
	time.Duration
	given bool
}

func (*durationFlag) Type() string { return "duration" }

func (f *durationFlag) String() string {
	if !f.given {
		return ""
	}
	return f.Duration.String()
}

func (f *durationFlag) Set(text string) error {
	text = strings.ToLower(text)
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	scale := time.Duration(1)
	if days, ok := strings.CutSuffix(text, "d"); ok && !strings.ContainsAny(days, "hms") {
		text, scale = days+"h", 24
	}
	length, err := time.ParseDuration(text)
	if err != nil || length < 0 || length > math.MaxInt64/scale {
		return errors.New("give a length of time such as 90, 90s, 2m or 1h30m")
	}
	f.Duration, f.given = length*scale, true
	return nil
}

// deadline is zero when the flag was not given.
func (f *durationFlag) deadline() time.Time {
	if !f.given {
		return time.Time{}
	}
	return time.Now().Add(f.Duration)
}

// wordFlag takes one of a few words, in any letter case.
type wordFlag struct {
	word    string
	allowed []string
}

// addWordFlag adds the flag to cmd, with completion.
func addWordFlag(cmd *cobra.Command, name, usage string, allowed ...string) *wordFlag {
	flag := &wordFlag{allowed: allowed}
	cmd.Flags().Var(flag, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
	return flag
}

func (*wordFlag) Type() string { return "word" }

func (f *wordFlag) String() string { return f.word }

func (f *wordFlag) Set(word string) error {
	if f.word = strings.ToLower(word); !slices.Contains(f.allowed, f.word) {
		return errors.New("use one of " + strings.Join(f.allowed, ", "))
	}
	return nil
}

// textArgument returns arg, or for "-" all of stdin less a BOM and the last line ends.
func textArgument(cmd *cobra.Command, arg string) (string, error) {
	text := arg
	if arg == "-" {
		const slack = 16 // for what is trimmed
		data, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), rpc.MaxMessageBytes+slack))
		if err != nil {
			return "", fmt.Errorf("reading stdin: %w", err)
		}
		if text = string(data); len(data) < rpc.MaxMessageBytes+slack {
			text = strings.TrimRight(strings.TrimPrefix(text, "\ufeff"), "\r\n")
		}
	}
	return text, checkText(text)
}

// checkText refuses what could not reach the daemon unchanged.
func checkText(text string) error {
	if len(text) > rpc.MaxMessageBytes {
		return usageError("the text is over the limit of 1 MiB; save it in a file and send the file's name")
	}
	if !utf8.ValidString(text) {
		return usageError("the text is not UTF-8; convert it first, for example with iconv")
	}
	return nil
}
