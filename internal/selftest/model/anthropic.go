package model

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strings"
)

// anthropic is the Messages API, as Claude Code uses it.
type anthropic struct{}

// Claude Code puts these around a prompt that joins a running turn.
const (
	joinedStart = "The user sent a new message while you were working:\n"
	joinedEnd   = "\n\nThis is how"
)

// chatRequest is the shape that the Messages API and chat completions share.
type chatRequest struct {
	Stream   bool
	Tools    []json.RawMessage
	Messages []struct {
		Role       string
		Content    content
		ToolCallID string `json:"tool_call_id"`
	}
}

func (anthropic) parse(header http.Header, body []byte) (conversation, error) {
	var request chatRequest
	err := json.Unmarshal(body, &request)
	c := conversation{whole: !request.Stream}
	for _, message := range request.Messages {
		if message.Role == "assistant" {
			c.answered()
			continue
		}
		for _, part := range message.Content {
			switch {
			case part.Type == "tool_result":
				c.returned(part.ToolUseID, part.Content.text())
			case strings.Contains(part.Text, joinedStart):
				for _, wrapped := range strings.Split(part.Text, joinedStart)[1:] {
					text, _, _ := strings.Cut(wrapped, joinedEnd)
					c.prompted("", text)
				}
			case message.Role == "user":
				c.prompted("", part.Text)
			}
		}
	}
	switch {
	case c.endsWith("[SUGGESTION MODE"):
		c.side = Suggestion
	case c.endsWith("create a detailed summary of"):
		c.side = Compaction
	case len(c.fresh) == 1 && c.fresh[0].text == "Warmup":
		c.side = Other
	case header.Get("X-Claude-Code-Agent-Id") != "":
		c.side = Subagent
	case len(request.Tools) == 0:
		c.side = Title
	}
	return c, err
}

func (anthropic) respond(out *events, c conversation) response {
	return &anthropicResponse{out: out, whole: c.whole}
}

type anthropicResponse struct {
	out   *events
	whole bool
	said  string
}

func anthropicMessage(blocks []object, stop any, usage Usage) object {
	return object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": claudeModel,
		"content": blocks, "stop_reason": stop, "usage": anthropicUsage(usage),
	}
}

const claudeModel = "claude-opus-5-6"

func anthropicUsage(usage Usage) object {
	return object{
		"input_tokens": usage.Input, "cache_read_input_tokens": usage.Cached,
		"cache_creation_input_tokens": 0, "output_tokens": usage.Output,
	}
}

func (r *anthropicResponse) send(event object) {
	if r.whole {
		return
	}
	if !r.out.begun {
		r.out.send(object{"type": "message_start", "message": anthropicMessage([]object{}, nil, Usage{})})
	}
	r.out.send(event)
}

func (r *anthropicResponse) text(piece string) {
	if piece == "" {
		return
	}
	if r.said == "" {
		r.send(object{"type": "content_block_start", "index": 0, "content_block": object{"type": "text", "text": ""}})
	}
	r.said += piece
	r.send(object{"type": "content_block_delta", "index": 0, "delta": object{"type": "text_delta", "text": piece}})
}

func (r *anthropicResponse) end(tools []call, usage Usage) {
	blocks, stop := []object{}, "end_turn"
	if r.said != "" {
		r.send(object{"type": "content_block_stop", "index": 0})
		blocks = append(blocks, object{"type": "text", "text": r.said})
	}
	for _, tool := range tools {
		index, block := len(blocks), object{"type": "tool_use", "id": tool.id, "name": tool.name, "input": object{}}
		r.send(object{"type": "content_block_start", "index": index, "content_block": block})
		r.send(object{"type": "content_block_delta", "index": index, "delta": object{"type": "input_json_delta", "partial_json": encode(tool.input)}})
		r.send(object{"type": "content_block_stop", "index": index})
		if tool.stall != nil {
			tool.stall()
		}
		block["input"] = tool.input
		blocks, stop = append(blocks, block), "tool_use"
	}
	r.send(object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": anthropicUsage(usage)})
	r.send(object{"type": "message_stop"})
	if r.whole {
		r.out.whole(anthropicMessage(blocks, stop, usage))
	}
}
