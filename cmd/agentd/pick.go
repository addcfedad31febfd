package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"agentd/internal/client/display"
	"agentd/internal/client/intent"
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
	p := &picker{in: os.Stdin, out: cmd.ErrOrStderr()}
	// A question is shown only once the keys have paused, so that whatever is typed later is about it.
	for q, pause := agent.Question, intent.Pause; q != nil; pause = intent.Settle {
		if err := p.awaitPause(pause, ""); err != nil {
			return err
		}
		if err := show(cmd, q, func(s display.Style) string { return s.Question(agent.Name, q) }); err != nil {
			return err
		}
		params, err := p.pick(cmd, q)
		if err != nil {
			return err
		}
		params.Agent = agent.ID
		result, err := callDaemon[rpc.AnswerResult](cmd, rpc.MethodAgentAnswer, params)
		if err == nil {
			err = show(cmd, result, func(s display.Style) string { return answered(s, agent.Name) })
		}
		if err != nil {
			return err
		}
		q = result.Next
	}
	return nil
}

var errNotAnswered = errors.New("no answer given; the question is still open")

// pick asks until it has an answer that no other typing ran into.
func (p *picker) pick(cmd *cobra.Command, q *rpc.Question) (params rpc.AnswerParams, err error) {
	params.Question = q.ID
	for {
		if err := p.awaitArmed(); err != nil {
			return params, err
		}
		if params.Options, err = p.pickOptions(cmd, q); err != nil {
			return params, err
		}
		if params.Options == nil || !p.guard.Armed() {
			continue
		}
		if params.Text, err = p.pickText(q, params.Options); err != nil || p.guard.Armed() {
			return params, err
		}
	}
}

// pickOptions reads one line, and gives no numbers for one that names no options.
func (p *picker) pickOptions(cmd *cobra.Command, q *rpc.Question) ([]int, error) {
	prompt := "Your choice (Enter leaves it open): "
	if q.Kind == rpc.QuestionMulti {
		prompt = "The numbers to tick, as in 1 3 (Enter leaves it open): "
	}
	line, err := p.choice(prompt)
	if err == nil && line == "" {
		err = errNotAnswered
	}
	if err != nil {
		return nil, err
	}
	numbers, wrong := pickedNumbers(q, line)
	// One digit too high is a slip, and anything else may be prose.
	if wrong != nil && (len(line) > 1 || numberList(line) == nil) {
		p.guard.Disarm()
	}
	if err = p.awaitPause(intent.Pause, "\r\n"); wrong != nil {
		remark(cmd, "%v", wrong)
	}
	return numbers, err
}

func pickedNumbers(q *rpc.Question, line string) ([]int, error) {
	numbers, err := optionNumbers(q, []string{line})
	if err != nil {
		return nil, err
	}
	if len(numbers) > 1 && q.Kind != rpc.QuestionMulti {
		return nil, errors.New("this question takes one option")
	}
	for _, number := range numbers {
		if number < 1 || number > len(q.Options) {
			return nil, fmt.Errorf("the options go from 1 to %d", len(q.Options))
		}
		if option := q.Options[number-1]; option.Grants != "" && option.Grants != rpc.GrantOnce && numberList(line) == nil {
			return nil, fmt.Errorf("%q reaches beyond this question, so it is picked only by its number, %d", display.Line(option.Label), number)
		}
	}
	return numbers, nil
}

// pickText asks for the text that one of the options takes.
func (p *picker) pickText(q *rpc.Question, numbers []int) (string, error) {
	for _, number := range numbers {
		option, prompt := q.Options[number-1], "A note (Enter for none): "
		if option.Takes == rpc.TakesText {
			prompt = "Your text: "
		} else if !option.Note {
			continue
		}
		text, err := p.text(prompt)
		if err != nil {
			return "", err
		}
		return text, p.awaitPause(intent.Pause, "\r\n")
	}
	return "", nil
}
