package opencode

import (
	"regexp"
	"strings"
	"sync"

	"agentd/aca"
	"agentd/rpc"
)

// changedLine matches a line of a diff up to its first gap. A wide screen has two side by side.
var changedLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(?:^ ?|  )(\d+ [-+](?: {1,12}\S+(?: \S+)*)?)`) })

func subject(q *rpc.Question) aca.Subject {
	if strings.HasPrefix(q.Text, permissionTitle+": "+shellRequest) {
		return aca.Subject{Command: q.Detail}
	}
	path, edits := strings.CutPrefix(q.Text, permissionTitle+": "+editRequest)
	if !edits {
		return aca.Subject{}
	}
	about := aca.Subject{Files: path}
	for _, match := range changedLine().FindAllStringSubmatch(q.Detail, -1) {
		about.Listing += match[1] + "\n"
	}
	return about
}
