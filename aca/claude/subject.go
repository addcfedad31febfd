package claude

import (
	"strings"

	"agentd/aca"
	"agentd/rpc"
)

func subject(q *rpc.Question) aca.Subject {
	for _, start := range editQuestions {
		name, edits := strings.CutPrefix(q.Text, start)
		if !edits {
			continue
		}
		name = strings.TrimSuffix(name, "?")
		if path, listing, _ := strings.Cut(q.Detail, "\n"); strings.HasSuffix(aca.Squeeze(path), aca.Squeeze(name)) {
			return aca.Subject{Files: path, Listing: listing}
		}
		// The heading with the path has scrolled away.
		return aca.Subject{Files: "…/" + name, Listing: q.Detail}
	}
	return aca.Subject{Command: q.Detail}
}
