package brief

import "fmt"

const (
	// MaxBytes bounds a brief.
	MaxBytes = 16_000
	// MaxNoteBytes bounds the person's part of it, which is never cut.
	MaxNoteBytes = 8_000

	openingWords = "You are taking over a task from another coding agent"
)

// Facts are what a brief says beside the conversation.
type Facts struct {
	// CLI and Name are those of the agent that hands over, and Transcript is the path of its conversation.
	CLI, Name, Transcript string
	// Files has a line for each changed file.
	Files []string
	// Queued counts the messages that follow the brief.
	Queued int
	// Note is what the person adds.
	Note string
}

// Write returns the brief, which has at most MaxBytes.
func (w *Work) Write(facts Facts) string {
	head := fmt.Sprintf("%s (%s), which worked in this same folder. You cannot see its conversation, so here is a brief, made from its records. "+
		"Only the requests are the user's words.\n", openingWords, shorten(facts.CLI, nameBytes))
	tail := readingOn(facts) + w.nextStep(facts)
	first, open := min(1, len(w.requests)), max(min(1, len(w.requests)), w.settled)
	if w.ending == "" {
		open = len(w.requests)
	}
	sections := []section{
		{title: "The first request", tag: "request", items: w.requests[:first], weight: 5},
		{title: "Later instructions, oldest first", tag: "request", items: w.requests[first:open], weight: 4},
		{title: "Its latest replies, oldest first", tag: "reply", items: w.replies, weight: 4},
		{title: "Files changed", items: facts.Files, weight: 2},
	}
	if w.ending != "" {
		sections = append(sections,
			section{title: "Unfinished: how its last turn ended", items: []string{w.ending}, weight: 1},
			section{title: "Unfinished: requests that it had not completed", tag: "request", items: w.requests[open:], weight: 5},
			section{title: "Unfinished: its last tool calls", items: w.calls, weight: 1})
	}
	return head + fit(sections, MaxBytes-len(head)-len(tail)) + tail
}

func readingOn(facts Facts) string {
	text := fmt.Sprintf("\n## The rest\nThe command `agentd log %s --tools` prints the whole conversation.", shorten(facts.Name, nameBytes))
	if facts.Transcript != "" && len(facts.Transcript) <= pathBytes {
		text += " If that cannot run where you are, search its transcript, which may be large: " + facts.Transcript
	}
	return text + "\n"
}

func (w *Work) nextStep(facts Facts) string {
	text := "\n## What to do now\nLook at the files before you rely on this brief, and do not do again what is done. "
	switch {
	case w.ending != "" && w.settled == 0:
		text += "Finish the first request, and what else is unfinished."
	case w.ending != "":
		text += "Finish what is unfinished."
	case facts.Note == "":
		text += "Its last turn was complete. If nothing that was asked is left to do, say so in a line."
	default:
		text += "Its last turn was complete."
	}
	if facts.Queued > 0 {
		text += " More messages from the user will follow this one."
	}
	if facts.Note != "" {
		text += " The user adds:\n<request>\n" + facts.Note + "\n</request>"
	}
	return text
}
