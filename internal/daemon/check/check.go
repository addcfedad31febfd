// Package check runs the command that an agent's work must pass, keeps its whole output, and words its failure for the agent.
package check

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"agentd/internal/client/display"
	"agentd/internal/system/script"
	"agentd/rpc"
)

const (
	// maxLogged keeps a check that prints without end from filling the disk.
	maxLogged = 256 << 20
	// quotedBytes and quotedLines bound how much of the output's end the agent is sent.
	quotedBytes, quotedLines = 8 << 10, 100
)

// Check is one run of a command.
type Check struct {
	Command, Dir string
	Env          rpc.Env
	// Log is the file for the whole output.
	Log string
	// Show, which may be nil, gets the output as it comes.
	Show func(string)
}

// Failure is a check that did not pass. Its error ends with the last few lines.
type Failure struct {
	cause   error
	command string
	// Log is empty if the output could not be kept.
	Log  string
	tail []byte
}

func (f *Failure) Error() string { return "the check " + f.cause.Error() }

// Run returns nil, a *Failure, or the error of ctx.
func (c Check) Run(ctx context.Context) error {
	out := &record{}
	if out.err = os.MkdirAll(filepath.Dir(c.Log), 0o700); out.err == nil {
		out.file, out.err = os.OpenFile(c.Log, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		defer func() { _ = out.file.Close() }()
	}
	err := script.RunInto(ctx, c.Command, c.Dir, c.Env, c.Show, out)
	if err == nil || ctx.Err() != nil {
		return err
	}
	failure := &Failure{cause: err, command: c.Command, tail: out.tail}
	if out.err == nil {
		failure.Log = c.Log
	}
	return failure
}

// record writes output to a file, and remembers its end. A file that cannot be written does not fail the check.
type record struct {
	file    *os.File
	err     error
	written int
	tail    []byte
}

func (r *record) Write(p []byte) (int, error) {
	r.tail = append(r.tail, p...)
	r.tail = r.tail[max(len(r.tail)-quotedBytes, 0):]
	if r.err == nil && r.written <= maxLogged {
		_, r.err = r.file.Write(p)
		if r.written += len(p); r.written > maxLogged {
			_, _ = r.file.WriteString("\n(output past 256 MiB is not kept)\n")
		}
	}
	return len(p), nil
}

// Message asks the agent to mend its work.
func (f *Failure) Message() string {
	text := "This check failed on your work:\n\n" + Quote(f.command) + "\n\n"
	if output := Quote(string(f.tail)); output != "" {
		text += "The end of its output:\n\n" + output + "\n\n"
		if f.Log != "" {
			text += fmt.Sprintf("The whole output is in %s\n", f.Log)
		}
	}
	return text + "Fix the cause. The check runs again when your turn ends."
}

// Quote returns the last lines of a program's output as an indented block of plain text.
func Quote(output string) string {
	output = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(ansi.Strip(strings.ToValidUTF8(output, "")))
	if strings.TrimSpace(output) == "" {
		return ""
	}
	lines := strings.Split(display.Text(strings.Trim(output, "\n")), "\n")
	return "    " + strings.Join(lines[max(len(lines)-quotedLines, 0):], "\n    ")
}
