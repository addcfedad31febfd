package model

import (
	"context"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// client speaks one dialect, with no more in a request than the server needs.
type client struct {
	path            string
	request         func(history []object) object
	prompt, said    func(text string) object
	result          func(callID, text string) object
	shellTool, side string
}

func role(name string) func(string) object {
	return func(text string) object { return object{"role": name, "content": text} }
}

func geminiRole(name string) func(string) object {
	return func(text string) object { return object{"role": name, "parts": []object{{"text": text}}} }
}

// takes is a schema with those arguments.
func takes(names ...string) object {
	properties := object{}
	for _, name := range names {
		properties[name] = object{"type": "string"}
	}
	return object{"properties": properties}
}

func withMessages(history []object) object {
	return object{"stream": true, "tools": []object{{"name": "Bash", "input_schema": takes("command")}}, "messages": history}
}

var clients = map[string]client{
	"anthropic": {
		path: "/claude/v1/messages", request: withMessages, prompt: role("user"), said: role("assistant"), shellTool: "Bash", side: "tools",
		result: func(id, text string) object {
			return object{"role": "user", "content": []object{{"type": "tool_result", "tool_use_id": id, "content": text}}}
		},
	},
	"responses": {
		path: "/codex/v1/responses", prompt: role("user"), said: role("assistant"), shellTool: "exec",
		request: func(history []object) object { return object{"input": history, "tools": []object{{"name": "exec"}}} },
		result: func(id, text string) object {
			return object{"type": "custom_tool_call_output", "call_id": id, "output": text}
		},
	},
	"chat": {
		path: "/pi/v1/chat/completions", request: withMessages, prompt: role("user"), said: role("assistant"), shellTool: "Bash", side: "tools",
		result: func(id, text string) object { return object{"role": "tool", "tool_call_id": id, "content": text} },
	},
	"gemini": {
		path: "/gemini/v1beta/models/m:streamGenerateContent", prompt: geminiRole("user"), said: geminiRole("model"), shellTool: "run_shell_command", side: "tools",
		request: func(history []object) object {
			return object{"tools": []object{{"functionDeclarations": []object{{"name": "run_shell_command", "parameters": takes("command")}}}}, "contents": history}
		},
		result: func(id, text string) object {
			return object{"role": "user", "parts": []object{{"functionResponse": object{"id": id, "response": object{"output": text}}}}}
		},
	},
}

func post(t *testing.T, s *Server, path string, body object) (status int, text string) {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+path, strings.NewReader(encode(body)))
	request.Header.Set("X-Codex-Turn-Metadata", encode(body["metadata"]))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Error(err)
		return 0, ""
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}

// inEachDialect gives a test a server, and a function that sends a history and requires a text in the answer.
func inEachDialect(t *testing.T, test func(t *testing.T, s *Server, c client, expect func(string, ...object) string)) {
	for name, c := range clients {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			defer s.Close()
			test(t, s, c, func(want string, history ...object) string {
				t.Helper()
				_, got := post(t, s, c.path, c.request(history))
				if !strings.Contains(got, want) {
					t.Errorf("the answer lacks %q:\n%s", want, got)
				}
				return got
			})
		})
	}
}

func checkTexts(t *testing.T, s *Server, want ...string) {
	t.Helper()
	if got := s.Texts(); !slices.Equal(got, want) {
		t.Errorf("the log has %q, want %q", got, want)
	}
}

func TestASecondCopyCountsAndARetryDoesNot(t *testing.T) {
	inEachDialect(t, func(t *testing.T, s *Server, c client, expect func(string, ...object) string) {
		s.On("flaky", FailTimes(500, 2))
		hello, flaky := c.prompt("hello"), c.prompt("flaky")
		expect("Reply to: hello", c.prompt("<system-reminder>not a prompt"), hello)
		expect("Reply to: hello", hello, c.said("hi"), hello)
		expect("Reply to: hello", hello) // as from a CLI that dropped the interrupted turn
		expect("scripted failure", flaky)
		expect("scripted failure", flaky)
		expect("Reply to: flaky", flaky)
		expect("Reply to: next", flaky, c.prompt("next"))
		checkTexts(t, s, "hello", "hello", "hello", "flaky", "next")
	})
}

func TestATurnGoesOnAfterAToolResult(t *testing.T) {
	inEachDialect(t, func(t *testing.T, s *Server, c client, expect func(string, ...object) string) {
		const text = "go [[approve touch a]] [[say all done]]"
		id := regexp.MustCompile(`call_[A-Z0-9]{16}`).FindString(expect("touch a", c.prompt(text)))
		history := []object{c.prompt(text), c.said(""), c.result(id, "it ran")}
		expect("all done", history...)
		expect("Reply to: more", append(history, c.said("all done"), c.prompt("more"))...)
		checkTexts(t, s, text, "more")
		if results := s.Results(); len(results) != 1 || results[0].Tool != c.shellTool || results[0].Text != "it ran" {
			t.Errorf("the results are %+v", results)
		}
	})
}

func TestAStallLastsUntilItsRelease(t *testing.T) {
	inEachDialect(t, func(t *testing.T, s *Server, c client, expect func(string, ...object) string) {
		post(t, s, "/control/on", object{"match": "slow", "steps": []Step{Stall("gate"), Tokens(Usage{Output: 777123}), Say("late")}})
		answered := make(chan string)
		go func() { answered <- expect("777123", c.prompt("slow")) }()
		_ = s.Wait(context.Background(), func() bool { return len(s.Prompts()) == 1 })
		expect("Reply to: other", c.prompt("other"))
		if done := s.Prompts()[0].Done; !done.IsZero() {
			t.Errorf("the turn ended at %v, before its release", done)
		}
		post(t, s, "/control/release/gate", nil)
		<-answered
		if prompt := s.Prompts()[0]; !prompt.Done.After(prompt.At) {
			t.Errorf("the turn ran from %v to %v", prompt.At, prompt.Done)
		}
	})
}

func TestSideRequestsAreAnsweredButKeptApart(t *testing.T) {
	inEachDialect(t, func(t *testing.T, s *Server, c client, _ func(string, ...object) string) {
		body := c.request([]object{c.prompt("name this")})
		delete(body, c.side)
		body["metadata"] = object{"thread_source": "thread_title"}
		if status, text := post(t, s, c.path, body); status != http.StatusOK || s.Requests()[0].Side == "" {
			t.Errorf("got %d %s for %+v", status, text, s.Requests())
		}
		checkTexts(t, s)
	})
}

func start(t *testing.T) *Server {
	t.Helper()
	s, err := Start()
	if err != nil {
		t.Fatal(err)
	}
	return s
}
