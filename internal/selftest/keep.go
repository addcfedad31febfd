package selftest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"agentd/internal/system/sock"
	"agentd/internal/terminal/attach"
	"agentd/internal/terminal/cast"
	"agentd/rpc"
)

func (s *session) terminal() (net.Conn, error) {
	var terminal rpc.Terminal
	if err := s.call(rpc.MethodAgentTerminal, rpc.AgentParams{Agent: agentName}, &terminal); err != nil {
		return nil, err
	}
	return sock.Dial(terminal.Socket)
}

// record follows the terminal until the CLI exits. One that already has leaves only its evidence.
func (s *session) record() {
	if s.options.Keep == "" {
		return
	}
	if conn, err := s.terminal(); err == nil {
		recording := &bytes.Buffer{}
		s.recordings = append(s.recordings, recording)
		s.recorders.Go(func() { _, _ = attach.Record(context.Background(), conn, recording) })
	}
}

func (s *session) evidence() string {
	var out strings.Builder
	for _, command := range []string{"explain", "messages", "peek"} {
		text, _ := s.agentd(command, agentName)
		fmt.Fprintf(&out, "--- agentd %s\n%s\n", command, text)
	}
	fmt.Fprintf(&out, "--- prompts at the model\n%.200q\n--- tool results at the model\n", s.model.Texts())
	for _, result := range s.model.Results() {
		fmt.Fprintf(&out, "%s: %.300q\n", result.Tool, result.Text)
	}
	return out.String()
}

// extras returns, by their endings, the files that help to mend a failure.
func (s *session) extras() map[string]string {
	files := map[string]string{}
	if !s.options.Mending || s.last.Passed {
		return files
	}
	files[".request.json"] = s.lastRequest()
	var agent rpc.Agent
	if s.call(rpc.MethodAgentGet, rpc.AgentParams{Agent: agentName}, &agent) == nil && agent.Transcript != nil {
		if data, err := os.ReadFile(agent.Transcript.Path); err == nil {
			files[".transcript"+filepath.Ext(agent.Transcript.Path)] = string(data)
		}
	}
	return files
}

// keep saves the session under the name of the CLI and of the check that failed, if one did.
func (s *session) keep(extras map[string]string) error {
	if s.options.Keep == "" || s.last.Name == "" || s.options.Mending && s.last.Passed {
		return nil
	}
	name, mask := s.cli.Kind, maskOf(s.program)
	files := map[string][]byte{}
	if !s.last.Passed {
		name += "-" + strings.ReplaceAll(s.last.Name, " ", "-")
		files[".txt"] = mask([]byte(s.last.Why + "\n" + s.last.Evidence))
	}
	for ending, text := range extras {
		files[ending] = []byte(text)
	}
	errs := []error{os.MkdirAll(s.options.Keep, 0o700)}
	for i, recording := range s.recordings {
		if recording.Len() > 0 {
			data, err := maskRecording(recording.Bytes(), mask)
			files[strings.Repeat(".resumed", i)+".cast"], errs = data, append(errs, err)
		}
	}
	for ending, data := range files {
		errs = append(errs, os.WriteFile(filepath.Join(s.options.Keep, name+ending), data, 0o600))
	}
	return errors.Join(errs...)
}

// maskOf returns a function that hides the person's home, login and machine, which a CLI may
// show in a banner or a stack trace. Letters become x, so that the screen keeps its layout.
func maskOf(p program) func([]byte) []byte {
	host, _ := os.Hostname()
	machine, _, _ := strings.Cut(host, ".")
	private := []string{p.user["HOME"], host, machine, p.user["USER"], p.user["LOGNAME"]}
	if account, err := user.Current(); err == nil {
		private = append(private, account.HomeDir, account.Name, account.Username)
	}
	private = slices.DeleteFunc(private, func(text string) bool { return len(text) < 2 })
	slices.SortFunc(private, func(a, b string) int { return len(b) - len(a) })
	patterns := []string{`[^\s\S]`}
	for _, text := range private {
		pattern := regexp.QuoteMeta(strings.ToValidUTF8(text, "?"))
		// A short name is hidden only as a word, which may come right after a colour.
		if len(text) < 6 {
			pattern = `(?:\b|\B/|\x1b\[[\d;]*m)` + strings.TrimPrefix(pattern, "/") + `\b`
		}
		patterns = append(patterns, pattern)
	}
	anyOf := regexp.MustCompile(strings.Join(patterns, "|"))
	return func(data []byte) []byte {
		return anyOf.ReplaceAllFunc(data, func(match []byte) []byte {
			kept := 0
			if match[0] == '\x1b' {
				kept = bytes.IndexByte(match, 'm') + 1
			}
			return append(slices.Clone(match[:kept]), bytes.Repeat([]byte("x"), len(match)-kept)...)
		})
	}
}

// maskRecording masks the output as one text, since a name may be cut between two events.
func maskRecording(data []byte, mask func([]byte) []byte) ([]byte, error) {
	recording, err := cast.Read(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	var output []byte
	for _, event := range recording.Events {
		if event.Code == cast.Output {
			output = append(output, event.Data...)
		}
	}
	output = mask(output)
	header, _, _ := bytes.Cut(data, []byte("\n"))
	out := bytes.NewBufferString(string(header) + "\n")
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for _, event := range recording.Events {
		if n := len(event.Data); event.Code == cast.Output {
			event.Data, output = string(output[:n]), output[n:]
		}
		if err := encoder.Encode([]any{event.At, event.Code, event.Data}); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}
