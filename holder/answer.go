package holder

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

const (
	// maxAnswerSteps ends a walk through a list that never reaches its option.
	maxAnswerSteps = 200
	// unlockLimit is how long a drawn dialog may take to start taking keys.
	unlockLimit = 5 * time.Second
)

// answer gives an answer to the question with that id, and to no other.
func (h *holder) answer(params rpc.AnswerParams) (rpc.AnswerResult, error) {
	if err := h.borrowKeyboard(); err != nil {
		return rpc.AnswerResult{}, err
	}
	defer h.releaseKeyboard()
	answer, err := h.checkAnswer(params)
	if err != nil {
		return rpc.AnswerResult{}, err
	}
	// Each wait gives up the lock, and the CLI may be gone after it.
	input := &h.watch.cli.Input
	h.pauseUntil(h.watch.questions.openedAt.Add(max(input.DialogDelay, h.watch.reading.Dialog.Delay)))
	h.awaitScreen(unlockLimit, func(now aca.Reading) bool { return !now.Dialog.Locked })

	rests, pasted := true, ""
	for steps := range maxAnswerSteps {
		rests = rests && h.awaitRest()
		step, err := h.nextStep(params.Question, answer, pasted)
		if err != nil {
			return rpc.AnswerResult{}, err
		}
		if steps == 0 {
			// What people type from now on is meant for a dialog that will be gone.
			defer func() { h.keyboard.held = nil }()
		}
		before := h.watch.reading
		if step.Paste != "" {
			h.paste(step.Paste)
			pasted = step.Paste
		}
		h.press(step.Key)
		if step.Decides {
			return h.awaitClosing(params.Question)
		}
		if !h.awaitScreen(redrawLimit, func(now aca.Reading) bool {
			return now.Dialog != before.Dialog || !sameChoices(now.Question, before.Question)
		}) {
			break
		}
		h.pauseUntil(time.Now().Add(input.StepGap))
	}
	return rpc.AnswerResult{}, rpc.Errorf(rpc.CodeFailed, "noEffect", "the dialog did not follow the keys, and no answer was given; attach to look")
}

// sameChoices reports whether two readings have the same options, cursor and ticks. A CLI that
// has lost the focus redraws at a key before it acts on it, and that must not pass for the effect.
func sameChoices(a, b *rpc.Question) bool {
	return a != nil && b != nil && slices.EqualFunc(a.Options, b.Options, func(a, b rpc.Option) bool {
		return a.Selected == b.Selected && a.Ticked == b.Ticked &&
			aca.Squeeze(a.Label+a.Description) == aca.Squeeze(b.Label+b.Description)
	})
}

// stillOpen returns the question if it has that id and may take keys.
func (h *holder) stillOpen(id string) (*rpc.Question, error) {
	if err := h.checkListening(); err != nil {
		return nil, err
	}
	// A question is out of sight while the terminal is stretched for it, as when its last viewer leaves.
	h.await(0, func() bool { return !h.watch.questions.room.redrawing })
	current := h.awaitScreen(redrawLimit, func(aca.Reading) bool { return true })
	h.checkForeground()
	question := h.watch.view.Question
	switch {
	case h.hasExited() || question == nil || h.watch.questions.asking == nil:
		return nil, rpc.Errorf(rpc.CodeRefused, "staleQuestion", "question %s is no longer open, and the agent asks nothing now", id)
	case question.ID != id:
		return nil, rpc.Errorf(rpc.CodeRefused, "staleQuestion", "question %s is no longer open; read the new one with agentd questions", id)
	case !h.watch.questions.asking.spentAt.IsZero():
		return nil, rpc.Errorf(rpc.CodeRefused, "staleQuestion", "question %s has just been answered elsewhere", id)
	case question.HeldBy != "":
		return nil, rpc.Errorf(rpc.CodeRefused, "draft", "a draft in the input box hides the question; send or clear it first")
	case !current:
		return nil, rpc.Errorf(rpc.CodeRefused, "unknown", "the screen is being redrawn; try again")
	case h.watch.cli.Input.Answer == nil:
		return nil, rpc.Errorf(rpc.CodeRefused, "notAnswerable", "no answering keys are known for %s; use agentd attach or agentd keys", h.watch.cli.Name)
	}
	return question, nil
}

// nextStep asks the CLI's code for a step, given what the steps so far have pasted.
func (h *holder) nextStep(id string, answer aca.Answer, pasted string) (step aca.Step, err error) {
	question, err := h.stillOpen(id)
	if err != nil {
		return step, err
	}
	reading := h.watch.reading
	reading.Question = question
	if pasted != "" && aca.Resembles(reading.Dialog.Field, pasted, true) {
		// The field was empty and no person has had the keys since, so only its drawing can differ.
		reading.Dialog.Field = answer.Text
	}
	if reading.Dialog.Locked {
		return step, rpc.Errorf(rpc.CodeRefused, "locked", "the dialog does not take keys yet; try again")
	}
	if step, err = h.keys().Answer(reading, h.watch.term.Snapshot(), answer); errors.Is(err, aca.ErrPanic) {
		return step, rpc.Errorf(rpc.CodeInternal, "panic", "working out the keys for this dialog failed; attach to answer it")
	} else if err != nil {
		return step, rpc.Errorf(rpc.CodeRefused, "notAnswerable", "%v", err)
	}
	return step, h.checkPastable(step.Paste)
}

func (h *holder) awaitClosing(id string) (rpc.AnswerResult, error) {
	questions := &h.watch.questions
	questions.spend(h.watch.motion.rows, time.Now())
	h.publish()
	h.awaitScreen(2*ignoredAfter, func(aca.Reading) bool { return questions.asking == nil || questions.asking.question.ID != id })
	// An answer such as "No, exit" ends the program.
	ignored := func() bool {
		return !h.hasExited() && questions.asking != nil && (questions.asking.repeats || questions.asking.question.ID == id)
	}
	if ignored() && h.isBusy() {
		// A CLI that is short of CPU may only be late.
		h.await(2*ignoredAfter, func() bool { return !ignored() })
	}
	if ignored() && !h.listens() {
		h.noteStall()
		return rpc.AnswerResult{}, errActsLater("the answer")
	}
	if ignored() {
		return rpc.AnswerResult{}, rpc.Errorf(rpc.CodeFailed, "noEffect", "the key was pressed once, but the screen still shows the same question; look at it before you answer again")
	}
	// Some CLIs take one dialog down before they draw the next.
	const nextWithin = 80 * time.Millisecond
	h.awaitScreen(nextWithin, func(now aca.Reading) bool { return now.Question != nil || !h.watch.working })
	return rpc.AnswerResult{Answered: id, Next: h.report.View.Question}, nil
}

// checkAnswer refuses an answer that does not fit its question, before any key is pressed.
func (h *holder) checkAnswer(params rpc.AnswerParams) (aca.Answer, error) {
	question, err := h.stillOpen(params.Question)
	if err != nil {
		return aca.Answer{}, err
	}
	return fitAnswer(question, h.watch.reading.Dialog.More, params)
}

func fitAnswer(question *rpc.Question, more bool, params rpc.AnswerParams) (aca.Answer, error) {
	invalid := func(reason, format string, args ...any) (aca.Answer, error) {
		return aca.Answer{}, rpc.Errorf(rpc.CodeInvalidParams, reason, format, args...)
	}
	answer := aca.Answer{Text: aca.Clean(params.Text)}
	hasText := aca.Squeeze(answer.Text) != ""
	numbers := slices.Compact(slices.Sorted(slices.Values(params.Options)))
	textOption := slices.IndexFunc(question.Options, func(o rpc.Option) bool { return o.Takes == rpc.TakesText })
	if len(numbers) == 0 && hasText && textOption >= 0 {
		numbers = []int{textOption + 1}
	}
	takesText := len(question.Options) == 0
	switch {
	case len(numbers) == 0 && takesText && !hasText:
		return invalid("noOption", "this question has no options; give a text with --text")
	case len(numbers) == 0 && !takesText && hasText:
		return invalid("noOption", "a text needs an option here; %s", whereTextGoes(question))
	case len(numbers) == 0 && !takesText:
		return invalid("noOption", "give an option's number, from 1 to %d", len(question.Options))
	case len(numbers) > 1 && question.Kind != rpc.QuestionMulti:
		return invalid("tooManyOptions", "this question takes one option, not %d", len(numbers))
	}
	for _, number := range numbers {
		if number < 1 || (number > len(question.Options) && !more) {
			return invalid("optionOutOfRange", "there is no option %d; this question has %d", number, len(question.Options))
		}
		answer.Options = append(answer.Options, number-1)
		if number > len(question.Options) {
			takesText = true
			continue
		}
		option := question.Options[number-1]
		if option.Takes == rpc.TakesText && !hasText {
			return invalid("textNeeded", "option %d needs a text; give it with --text", number)
		}
		if len(numbers) > 1 && option.Takes != rpc.TakesTick && option.Takes != rpc.TakesText {
			return invalid("tooManyOptions", "option %d is not a checkbox, so it must be given alone", number)
		}
		takesText = takesText || option.Takes == rpc.TakesText || option.Note
	}
	if hasText && !takesText {
		return invalid("textNotTaken", "that option takes no text; %s", whereTextGoes(question))
	}
	if !hasText {
		answer.Text = ""
	}
	return answer, nil
}

// whereTextGoes advises someone whose text did not fit.
func whereTextGoes(question *rpc.Question) string {
	var numbers []string
	for i, option := range question.Options {
		if option.Takes == rpc.TakesText || option.Note {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
	}
	if len(numbers) == 0 {
		return "answer without it, and then send it as a message"
	}
	return "give it with option " + strings.Join(numbers, " or ")
}
