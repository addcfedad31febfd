package codex

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"agentd/aca"
	"agentd/rpc"
)

// readCall describes a tool call. Most tools are called from a script, the input of "exec".
func readCall(id, name, input string) aca.Call {
	call, patch := aca.Call{ID: id, Name: name, Subject: subject}, input
	if name == "exec" {
		name, patch = scriptTool(input), scriptPatch(input)
		call.Name, call.About = cmp.Or(name, call.Name), scriptCommand(input)
	}
	call.Doing, call.Asks = toolDoing(name), name == "request_user_input"
	if name == "apply_patch" {
		call.Edits = patchEdits(patch)
	} else if strings.Contains(input, patchBegin) {
		// A patch further on in a script, or in a command, asks like any other.
		call.Doing = rpc.DoingWriting
	}
	return call
}

func toolDoing(name string) rpc.Doing {
	switch name {
	case "view_image", "read_mcp_resource":
		return rpc.DoingReading
	case "apply_patch":
		return rpc.DoingWriting
	case "tool_search", "list_mcp_resources", "list_mcp_resource_templates":
		return rpc.DoingSearching
	case "web__run", "web_search", "search_query", "image_query", "open", "click":
		return rpc.DoingBrowsing
	case "spawn_agent", "wait_agent", "followup_task":
		return rpc.DoingSpawning
	case "request_user_input", "request_user_input_async", "update_plan":
		return rpc.DoingThinking
	}
	return rpc.DoingRunning
}

// scriptTool names the first tool that a script calls. What its strings hold is not a call.
func scriptTool(script string) string {
	for i := 0; i < len(script); i++ {
		if isQuote(script[i]) {
			i += max(literalLength(script[i:])-1, 0)
		} else if rest, ok := strings.CutPrefix(script[i:], "tools."); ok {
			end := strings.IndexFunc(rest, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
			return rest[:max(end, 0)]
		}
	}
	return ""
}

// scriptCommand returns the first command that a script gives as a plain string.
func scriptCommand(script string) string {
	_, arguments, _ := strings.Cut(script, "tools.exec_command(")
	_, value, _ := strings.Cut(arguments, "cmd")
	value, named := strings.CutPrefix(strings.TrimLeft(value, `"' `), ":")
	if value = strings.TrimSpace(value); !named || value == "" || !isQuote(value[0]) {
		return ""
	}
	return unescape(value[1:max(literalLength(value)-1, 1)])
}

// scriptPatch returns the patch of a script that holds just one, as a plain string.
func scriptPatch(script string) string {
	start := strings.Index(script, patchBegin) - 1
	if start < 0 || !isQuote(script[start]) || strings.Count(script, patchBegin) > 1 {
		return ""
	}
	length := literalLength(script[start:])
	if length == 0 {
		return ""
	}
	body := script[start+1 : start+length-1]
	switch {
	case script[start] == '`' && strings.Count(body, "${") > strings.Count(body, `\${`):
		return ""
	case strings.HasSuffix(script[:start], "String.raw"):
		return body
	}
	return unescape(body)
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// literalLength measures the JavaScript string at the start of s, or gives 0 if it has no end.
func literalLength(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0]:
			return i + 1
		}
	}
	return 0
}

// unescape decodes the inside of a JavaScript string, or gives nothing if it cannot.
func unescape(body string) string {
	var units []uint16
	for {
		plain, rest, found := strings.Cut(body, `\`)
		units = append(units, utf16.Encode([]rune(plain))...)
		if !found || rest == "" {
			return string(utf16.Decode(units))
		}
		body = rest[1:]
		switch c := rest[0]; {
		case c == '\n':
		case c == 'u' || c == 'x':
			digits := 2
			if c == 'u' {
				digits = 4
			}
			code, err := strconv.ParseUint(body[:min(digits, len(body))], 16, 16)
			if err != nil || len(body) < digits {
				return ""
			}
			units, body = append(units, uint16(code)), body[digits:]
		case strings.IndexByte("nrtbfv0", c) >= 0:
			units = append(units, uint16("\n\r\t\b\f\v\x00"[strings.IndexByte("nrtbfv0", c)]))
		case c == '\\':
			units = append(units, '\\')
		default:
			body = rest
		}
	}
}
