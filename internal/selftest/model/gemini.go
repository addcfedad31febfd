package model

import (
	"bytes"
	"encoding/json"
	"net/http"
)

// gemini is Google's generateContent, as Gemini CLI uses it.
type gemini struct{}

func (gemini) parse(_ http.Header, body []byte) (conversation, error) {
	var request struct {
		Tools    []struct{ FunctionDeclarations []json.RawMessage }
		Contents []struct {
			Role  string
			Parts []struct {
				Text             string
				FunctionResponse *struct {
					ID       string
					Response struct{ Output, Error string }
				}
			}
		}
	}
	err := json.Unmarshal(body, &request)
	var c conversation
	for _, message := range request.Contents {
		if message.Role == "model" {
			c.answered()
			continue
		}
		for _, part := range message.Parts {
			if result := part.FunctionResponse; result != nil {
				c.returned(result.ID, result.Response.Output+result.Response.Error)
			}
			c.prompted("", part.Text)
		}
	}
	if len(request.Tools) == 0 || len(request.Tools[0].FunctionDeclarations) == 0 {
		c.side = Other
		if bytes.Contains(body, []byte("state_snapshot")) {
			c.side = Compaction
		}
	}
	return c, err
}

func (gemini) respond(out *events, c conversation) response {
	return &geminiResponse{out: out, whole: c.whole}
}

type geminiResponse struct {
	out   *events
	whole bool
	// unsent is the text of a response that goes in one piece.
	unsent string
}

func (r *geminiResponse) text(piece string) {
	if r.whole {
		r.unsent += piece
		return
	}
	r.out.send(object{"candidates": []object{{"content": object{"role": "model", "parts": []object{{"text": piece}}}}}})
}

func (r *geminiResponse) end(tools []call, usage Usage) {
	var last []object
	for _, tool := range tools {
		last = append(last, object{"functionCall": object{"id": tool.id, "name": tool.name, "args": tool.input}})
	}
	if last == nil {
		last = []object{{"text": r.unsent}}
	}
	body := object{
		"candidates": []object{{"content": object{"role": "model", "parts": last}, "finishReason": "STOP"}},
		"usageMetadata": object{
			"promptTokenCount": usage.Input + usage.Cached, "cachedContentTokenCount": usage.Cached,
			"candidatesTokenCount": usage.Output, "totalTokenCount": usage.total(),
		},
	}
	if r.whole {
		r.out.whole(body)
	} else {
		r.out.send(body)
	}
}
