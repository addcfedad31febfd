package codex

import (
	"bytes"
	"cmp"
	"strconv"
	"time"

	"agentd/aca"
	shared "agentd/aca/internal/entry"
)

// tokens are the counts of a request, or their sum. Input includes the two cache counts.
type tokens struct {
	Input      shared.Count `json:"input_tokens"`
	CacheRead  shared.Count `json:"cached_input_tokens"`
	CacheWrite shared.Count `json:"cache_write_input_tokens"`
	Output     shared.Count `json:"output_tokens"`
	Total      int          `json:"total_tokens"`
}

// requests tells a new request from the repeats of the last one's counts, which Codex writes often.
type requests struct {
	// turn is the id of the latest turn, and origin that of the thread or of the one that it is a fork of.
	turn, origin string
	// sum is the thread's count so far.
	sum tokens
	// unanswered is true from a turn's start until the model has said or done anything.
	unanswered bool
}

func (r *requests) count(last, sum tokens, at time.Time, session *aca.Session) {
	// A file that goes on from another may begin with that one's last counts.
	repeated := sum == r.sum && sum != tokens{} || r.sum == tokens{} && session.Base != nil && r.unanswered
	if r.sum = sum; repeated {
		return
	}
	usage := aca.Usage{
		Model: session.Model, Input: int(max(last.Input-last.CacheRead-last.CacheWrite, 0)),
		Output: int(last.Output), CacheRead: int(last.CacheRead), CacheWrite: int(last.CacheWrite),
	}
	if owner := cmp.Or(r.turn, r.origin); owner != "" && sum.Total > 0 {
		usage.Request = owner + " " + strconv.Itoa(sum.Total)
	}
	// The ids sort by time, so a fork's copies are of turns that are older than the thread.
	usage.Copied = isID(r.turn) && r.turn < session.ID
	session.Used(usage, at)
}

// outputFailed reads how a call went from the start of its output's line, since no field says so.
func outputFailed(line []byte) bool {
	_, output, _ := bytes.Cut(line[:min(len(line), 2*headSize)], []byte(`"output":`))
	for _, words := range [...]string{`\"exit_code\":`, `Process exited with code `, `"Exit code: `} {
		if _, code, found := bytes.Cut(output, []byte(words)); found && len(code) > 0 {
			return '1' <= code[0] && code[0] <= '9' || code[0] == '-'
		}
	}
	return bytes.HasPrefix(output, []byte(`"aborted`)) || bytes.Contains(output, []byte(`"Script failed`))
}
