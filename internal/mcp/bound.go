package mcp

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// maxResultBytes bounds the text that a result carries. CLIs cut one of about twice the size themselves.
	maxResultBytes = 20_000
	// maxLastWordsBytes bounds the reply of a turn that went wrong, so that its error stays whole.
	maxLastWordsBytes = 4_000
	// maxLineBytes bounds a question, or an agent's line in a list.
	maxLineBytes = 380
)

// clip returns the start of a text, in whole characters.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(text[limit]); back++ {
		limit--
	}
	return text[:limit]
}

// boundingErrors cuts the middle out of a long error. The SDK's own quote a bad argument whole, and give the reason after it.
func boundingErrors(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if called, _ := result.(*sdk.CallToolResult); called != nil && called.IsError {
			for _, content := range called.Content {
				if c, ok := content.(*sdk.TextContent); ok && len(c.Text) > maxResultBytes {
					c.Text = clip(c.Text, maxLineBytes) + " […] " + strings.ToValidUTF8(c.Text[len(c.Text)-maxLineBytes:], "")
				}
			}
		}
		return result, err
	}
}

// pageOf returns a text from an offset on. If that is too long, it ends at a line's end where it can, and says how to go on.
func pageOf(text string, offset int) (string, error) {
	if offset < 0 || offset >= len(text) || offset > 0 && !utf8.RuneStart(text[offset]) {
		return "", fmt.Errorf("no page starts at offset %d; leave it out, or use the one at the end of the last result", offset)
	}
	page := clip(text[offset:], maxResultBytes)
	if offset+len(page) == len(text) {
		return page, nil
	}
	if end := strings.LastIndexByte(page, '\n'); end > maxResultBytes/2 {
		page = page[:end+1]
	}
	return page + fmt.Sprintf("\n[Cut short. For the rest, call again with offset %d.]", offset+len(page)), nil
}
