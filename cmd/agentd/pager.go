package main

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"golang.org/x/term"
)

// paged has write's output shown by the person's pager, if it goes to a terminal and there is one.
func paged(out io.Writer, write func(io.Writer) error) error {
	file, _ := out.(*os.File)
	line, chosen := os.LookupEnv("PAGER")
	if !chosen {
		line = "less"
	}
	words := strings.Fields(line)
	if file == nil || !term.IsTerminal(int(file.Fd())) || len(words) == 0 || os.Getenv("TERM") == "dumb" {
		return write(out)
	}
	if _, err := exec.LookPath(words[0]); err != nil && !strings.ContainsAny(words[0], `'"=$~\`) {
		return write(out)
	}
	pager := exec.Command("/bin/sh", "-c", line)
	// These have less show colours, leave at once if all fits, and keep the text on the screen. The person's own come later, and win.
	pager.Env = append(os.Environ(), "LESS=-FRX "+os.Getenv("LESS"))
	pager.Stdout, pager.Stderr = file, os.Stderr
	input, err := pager.StdinPipe()
	if err != nil {
		return err
	}
	// Ctrl+C is the pager's. Were agentd to end first, the shell and the pager would share the terminal.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	if pager.Start() != nil {
		return write(out)
	}
	if err = write(input); errors.Is(err, syscall.EPIPE) {
		err = nil // The person has read enough.
	}
	_ = input.Close()
	_ = pager.Wait() // It has said itself what went wrong.
	return err
}
