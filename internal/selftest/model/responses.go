package model

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strings"
)

// responses is OpenAI's Responses API, as Codex uses it.
type responses struct{}

func (responses) parse(header http.Header, body []byte) (conversation, error) {
	var request struct {
		Input []struct {
			Type, ID, Role  string
			CallID          string `json:"call_id"`
			Content, Output content
		}
	}
	err := json.Unmarshal(body, &request)
	var c conversation
	for _, item := range request.Input {
		switch {
		case item.Role == "user":
			for _, part := range item.Content {
				c.prompted(item.ID, part.Text)
			}
		case strings.HasSuffix(item.Type, "_call_output"):
			c.returned(item.CallID, item.Output.text())
		case item.Role == "assistant" || strings.HasSuffix(item.Type, "_call"):
			c.answered()
		}
	}
	var metadata struct {
		Source string `json:"thread_source"`
		Kind   string `json:"request_kind"`
	}
	// Without the header it is an ordinary turn.
	_ = json.Unmarshal([]byte(header.Get("X-Codex-Turn-Metadata")), &metadata)
	switch {
	case metadata.Kind == "compaction":
		c.side = Compaction
	case metadata.Source == "thread_title":
		c.side = Title
	case metadata.Source == "subagent":
		c.side = Subagent
	case metadata.Source != "" && metadata.Source != "user":
		c.side = Other
	}
	return c, err
}

func (responses) respond(out *events, _ conversation) response {
	return &responsesResponse{out: out, id: rand.Text()}
}

type responsesResponse struct {
	out      *events
	id, said string
}

func (r *responsesResponse) send(event object) {
	if !r.out.begun {
		r.out.send(object{"type": "response.created", "response": object{"id": "resp_" + r.id}})
	}
	r.out.send(event)
}

func (r *responsesResponse) message() object {
	return object{"type": "message", "id": "msg_" + r.id, "role": "assistant", "content": []object{{"type": "output_text", "text": r.said}}}
}

func (r *responsesResponse) text(piece string) {
	if piece == "" {
		return
	}
	if r.said == "" {
		r.send(object{"type": "response.output_item.added", "output_index": 0, "item": r.message()})
	}
	r.said += piece
	r.send(object{"type": "response.output_text.delta", "item_id": "msg_" + r.id, "output_index": 0, "content_index": 0, "delta": piece})
}

func (r *responsesResponse) think(heading string) {
	id := "rs_" + rand.Text()
	r.send(object{"type": "response.output_item.added", "output_index": 0, "item": object{"type": "reasoning", "id": id, "summary": []object{}}})
	r.send(object{"type": "response.reasoning_summary_part.added", "item_id": id, "output_index": 0, "summary_index": 0})
	r.send(object{"type": "response.reasoning_summary_text.delta", "item_id": id, "output_index": 0, "summary_index": 0, "delta": "**" + heading + "**\n\n"})
}

func (r *responsesResponse) end(tools []call, usage Usage) {
	if r.said != "" {
		r.send(object{"type": "response.output_item.done", "output_index": 0, "item": r.message()})
	}
	for i, tool := range tools {
		item := object{"type": "function_call", "call_id": tool.id, "name": tool.name, "arguments": encode(tool.input)}
		if text, ok := tool.input.(string); ok {
			item = object{"type": "custom_tool_call", "call_id": tool.id, "name": tool.name, "input": text}
		}
		if namespace, name, ok := strings.Cut(tool.name, "."); ok {
			item["namespace"], item["name"] = namespace, name
		}
		r.send(object{"type": "response.output_item.done", "output_index": 1 + i, "item": item})
	}
	r.send(object{"type": "response.completed", "response": object{"id": "resp_" + r.id, "usage": object{
		"input_tokens": usage.Input + usage.Cached, "input_tokens_details": object{"cached_tokens": usage.Cached},
		"output_tokens": usage.Output, "output_tokens_details": object{"reasoning_tokens": 0}, "total_tokens": usage.total(),
	}}})
}
