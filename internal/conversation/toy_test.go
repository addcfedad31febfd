package conversation

import (
	"encoding/json"
	"strings"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

// record is a line in the transcripts of the tests' own CLI.
type record struct {
	Type, Text string
	At         time.Time `json:",omitzero"`
}

func (r record) String() string {
	data, _ := json.Marshal(r)
	return string(data) + "\n"
}

// records makes lines of words such as "prompt:hello" and "end".
func records(at time.Time, words ...string) string {
	var text strings.Builder
	for _, word := range words {
		kind, rest, _ := strings.Cut(word, ":")
		text.WriteString(record{kind, rest, at}.String())
	}
	return text.String()
}

func now(words ...string) string { return records(time.Now(), words...) }

func readRecord(line []byte, s *aca.Session) error {
	var r record
	if err := json.Unmarshal(line, &r); err != nil {
		return err
	}
	switch r.Type {
	case "cwd":
		s.Cwd = r.Text
		s.Touch(r.At)
	case "id":
		s.ID = r.Text
	case "parent":
		s.Sidechain, s.Parent = true, r.Text
	case "model":
		s.Model, s.Title, s.Context = r.Text, "A title", rpc.Context{Used: 5, Limit: 9}
	case "prompt":
		s.Begin(r.At)
		s.Prompted(r.Text, r.At)
	case "say":
		s.Said(r.Text, r.At)
	case "run", "ask":
		s.Called(aca.Call{ID: "call", Doing: rpc.DoingRunning, Asks: r.Type == "ask"}, r.At)
	case "plan":
		s.Called(aca.Call{ID: "call", Asks: true, Plan: r.Text}, r.At)
	case "result":
		s.Returned("call", r.At)
	case "end":
		s.End(rpc.TurnCompleted, r.At)
	case "seems":
		s.SeemsEnded(r.At)
	case "panic":
		panic(r.Text)
	}
	return nil
}
