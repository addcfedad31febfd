package model

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"net/http"
)

// chat is OpenAI's chat completions, as Pi and OpenCode use it.
type chat struct{}

func (chat) parse(_ http.Header, body []byte) (conversation, error) {
	var request chatRequest
	err := json.Unmarshal(body, &request)
	var c conversation
	for _, message := range request.Messages {
		switch message.Role {
		case "assistant":
			c.answered()
		case "tool":
			c.returned(message.ToolCallID, message.Content.text())
		case "user":
			for _, part := range message.Content {
				c.prompted("", part.Text)
			}
		}
	}
	if len(request.Tools) == 0 {
		c.side = Compaction
		if bytes.Contains(body, []byte("Generate a title")) || bytes.Contains(body, []byte("Reply with a title")) {
			c.side, c.plainTitle = Title, true
		}
	}
	// A side request keeps the conversation's tools where that lets it share their cache.
	if c.endsWith("You are the component that summarizes a conversation") {
		c.side = Compaction
	} else if c.endsWith("[SUGGESTION MODE") {
		c.side = Suggestion
	}
	return c, err
}

func (chat) respond(out *events, _ conversation) response {
	return chatResponse{out, "chatcmpl-" + rand.Text()}
}

type chatResponse struct {
	out *events
	id  string
}

func (r chatResponse) send(delta object, finish, usage any) {
	delta["role"] = "assistant"
	r.out.send(object{
		"id": r.id, "object": "chat.completion.chunk", "usage": usage,
		"choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}},
	})
}

func (r chatResponse) text(piece string) { r.send(object{"content": piece}, nil, nil) }

func (r chatResponse) end(tools []call, usage Usage) {
	finish := "stop"
	for i, tool := range tools {
		finish = "tool_calls"
		function := object{"name": tool.name, "arguments": encode(tool.input)}
		r.send(object{"tool_calls": []object{{"index": i, "id": tool.id, "type": "function", "function": function}}}, nil, nil)
	}
	r.send(object{}, finish, object{
		"prompt_tokens": usage.Input + usage.Cached, "prompt_tokens_details": object{"cached_tokens": usage.Cached},
		"completion_tokens": usage.Output, "total_tokens": usage.total(),
	})
	r.out.write("data: [DONE]\n\n")
}
