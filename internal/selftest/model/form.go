package model

import (
	"cmp"
	"fmt"
	"strings"
)

// form puts questions as the fields of a JSON schema, as an MCP elicitation does.
func form(questions []Question) object {
	fields := object{}
	for i, q := range questions {
		field := object{"type": "string"}
		switch {
		case q.Multi:
			field = object{"type": "array", "items": object{"type": "string", "enum": q.Options}}
		case len(q.Options) > 0:
			field["enum"] = q.Options
		}
		field["title"], field["description"] = cmp.Or(q.Header, fmt.Sprint("Topic ", i+1)), q.Text
		fields[fmt.Sprint("q", i+1)] = field
	}
	return object{"message": "Please decide.", "requestedSchema": object{"properties": fields}}
}

// unstamped returns a prompt without the time, the word of a worktree and the orders for planning that a CLI puts before it.
func unstamped(text string) string {
	if notice, rest, found := strings.Cut(text, "\n</system-reminder>\n\n"); found && strings.Contains(notice, "] Active worktree: ") {
		return rest
	}
	if !strings.HasPrefix(text, "<current_datetime>") {
		return text
	}
	_, text, _ = strings.Cut(text, "</current_datetime>\n\n")
	const noticeEnd = "_changed_notice>\n\n"
	if end := strings.LastIndex(text, noticeEnd); end >= 0 && strings.HasPrefix(text, "<") {
		text = text[end+len(noticeEnd):]
	}
	if rest, plans := strings.CutPrefix(text, "[[PLAN]] "); plans {
		_, request, _ := strings.Cut(rest, "My request: ")
		text = cmp.Or(request, rest)
	}
	text, _, _ = strings.Cut(text, "\n\n<system_reminder>")
	return text
}
