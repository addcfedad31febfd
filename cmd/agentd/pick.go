package main

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"agentd/internal/display"
	"agentd/rpc"
)

// optionNumbers turns numbers, lists such as 1,3 and starts of labels into options' numbers.
func optionNumbers(q *rpc.Question, words []string) ([]int, error) {
	var numbers []int
	for _, word := range words {
		if listed := numberList(word); listed != nil && !isNumericLabel(q, word, listed) {
			numbers = append(numbers, listed...)
			continue
		}
		number, err := optionByLabel(q, word)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}

// isNumericLabel reports whether a word such as 8080 is a label, and cannot mean options' numbers.
func isNumericLabel(q *rpc.Question, word string, numbers []int) bool {
	outOfRange := slices.Min(numbers) < 1 || (slices.Max(numbers) > len(q.Options) && !q.Cut)
	return outOfRange && slices.ContainsFunc(q.Options, func(o rpc.Option) bool { return o.Label == word })
}

// numberList is nil unless all of text is numbers, between commas or spaces.
func numberList(text string) (numbers []int) {
	for part := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		number, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// optionByLabel prefers a whole label, so that "yes" is not taken for "Yes, and don't ask again".
func optionByLabel(q *rpc.Question, word string) (int, error) {
	fold := func(s string) string { return strings.ToLower(strings.ReplaceAll(display.Line(s), "’", "'")) }
	var whole, begun, all []int
	for i, option := range q.Options {
		all = append(all, i+1)
		switch label, start := fold(option.Label), fold(word); {
		case start == "":
		case label == start:
			whole = append(whole, i+1)
		case strings.HasPrefix(label, start):
			begun = append(begun, i+1)
		}
	}
	describe := func(numbers []int) string {
		var lines strings.Builder
		for _, number := range numbers {
			fmt.Fprintf(&lines, "\n  %d. %s", number, display.Line(q.Options[number-1].Label))
		}
		return lines.String()
	}
	switch {
	case len(whole) == 1:
		return whole[0], nil
	case len(whole) == 0 && len(begun) == 1:
		return begun[0], nil
	case len(whole)+len(begun) == 0:
		return 0, usageError("no option starts with %q; the options are:%s", word, describe(all))
	}
	return 0, usageError("%q is ambiguous; give the number of one of:%s", word, describe(append(whole, begun...)))
}

// pickAnswers lets a person answer the open question, and those that follow it.
func pickAnswers(cmd *cobra.Command, agent rpc.Agent) error {
	q := agent.Question
	if err := show(cmd, q, func(s display.Style) string { return s.Question(agent.Name, q) }); err != nil {
		return err
	}
	input := bufio.NewReader(cmd.InOrStdin())
	ask := func(prompt string) (string, error) {
		cmd.PrintErr(prompt)
		line, err := input.ReadString('\n')
		if err != nil {
			cmd.PrintErrln()
			return "", errNotAnswered
		}
		return strings.TrimSpace(line), checkText(line)
	}
	for q != nil {
		params, err := pickAnswer(cmd, q, ask)
		if err != nil {
			return err
		}
		params.Agent = agent.ID
		if q, err = submitAnswer(cmd, agent.Name, params); err != nil {
			return err
		}
	}
	return nil
}

var errNotAnswered = errors.New("no answer given; the question is still open")

func pickAnswer(cmd *cobra.Command, q *rpc.Question, ask func(string) (string, error)) (params rpc.AnswerParams, err error) {
	params.Question = q.ID
	prompt := "Your choice (Enter leaves it open): "
	if q.Kind == rpc.QuestionMulti {
		prompt = "The numbers to tick, as in 1 3 (Enter leaves it open): "
	}
	for params.Options == nil {
		line, err := ask(prompt)
		if err != nil {
			return params, err
		}
		if line == "" {
			return params, errNotAnswered
		}
		params.Options, err = optionNumbers(q, []string{line})
		if slices.ContainsFunc(params.Options, func(n int) bool { return n < 1 || n > len(q.Options) }) {
			params.Options, err = nil, fmt.Errorf("the options go from 1 to %d", len(q.Options))
		}
		if err != nil {
			remark(cmd, "%v", err)
		}
	}
	for _, number := range params.Options {
		switch option := q.Options[number-1]; {
		case option.Takes == rpc.TakesText:
			params.Text, err = ask("Your text: ")
			return params, err
		case option.Note:
			params.Text, err = ask("A note (Enter for none): ")
			return params, err
		}
	}
	return params, nil
}
