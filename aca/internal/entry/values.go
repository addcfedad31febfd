package entry

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"agentd/aca"
)

// Count is a number of tokens as any gateway may spell it. One that is no number costs only itself.
type Count int

// UnmarshalJSON reads 12, 12.0 and "12" alike.
func (c *Count) UnmarshalJSON(data []byte) error {
	if n, err := strconv.ParseFloat(string(bytes.Trim(data, `"`)), 64); err == nil && 0 <= n && n <= math.MaxInt32 {
		*c = Count(n)
	}
	return nil
}

// Result returns the text of a tool's result, which is one string or a list of parts, if the session wants it.
// A part without text, such as an image, is named by its type.
func Result(session *aca.Session, value jsontext.Value) string {
	if !session.WantsResults() {
		return ""
	}
	var content Content[struct {
		Type string `json:"type"`
		Text string `json:"text"`
	}]
	if fits, _ := Decode(value, &content); !fits {
		return string(value)
	}
	var texts []string
	for _, part := range content.Parts {
		if part.Text == "" && part.Type != "" && !strings.HasSuffix(part.Type, "text") {
			part.Text = "[" + part.Type + "]"
		}
		texts = append(texts, strings.TrimSuffix(part.Text, "\n"))
	}
	return cmp.Or(content.Text, strings.Join(texts, "\n"))
}
