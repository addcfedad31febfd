// Command sandbox sets up a test sandbox with the model server and the AI CLIs named as
// arguments (KIND or KIND@VERSION), prints it as one line of JSON, and removes it when stdin closes.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
)

func main() {
	var options clis.Options
	flag.BoolVar(&options.Untrusted, "untrusted", false, "leave the folder untrusted")
	flag.BoolVar(&options.Inline, "inline", false, "use the renderers without the alternate screen")
	flag.Parse()

	ended := make(chan os.Signal, 1)
	signal.Notify(ended, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A closed stdout must not skip the clean-up. The signal also comes when a CLI hangs up on the model.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		ended <- nil
	}()

	var r runner
	r.run(func() {
		s := testrig.New(&r)
		commands := map[string][]string{"practice": {s.Binary, "practice"}}
		for _, arg := range flag.Args() {
			kind, version, given := strings.Cut(arg, "@")
			if given {
				s.UseVersion(kind, version)
			}
			commands[kind] = s.Setup(kind, options).Command
		}
		if err := json.NewEncoder(os.Stdout).Encode(map[string]any{
			"agentd": s.Binary, "root": s.Root, "home": s.Home, "work": s.Work,
			"env": s.Env, "model": s.Model.URL, "commands": commands,
		}); err != nil {
			r.Fatalf("%v", err)
		}
		<-ended
	})
	for _, cleanup := range slices.Backward(r.cleanups) {
		r.run(cleanup)
	}
	if r.failed {
		os.Exit(1)
	}
}

// runner stands in for a test.
type runner struct {
	cleanups []func()
	failed   bool
}

// run returns when the function does, or when it calls Fatalf.
func (r *runner) run(function func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		function()
	}()
	<-done
}

func (r *runner) Helper()                          {}
func (r *runner) Cleanup(cleanup func())           { r.cleanups = append(r.cleanups, cleanup) }
func (r *runner) Skipf(format string, args ...any) { r.Fatalf(format, args...) }

func (r *runner) Errorf(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "sandbox: "+format+"\n", args...)
	r.failed = true
}

func (r *runner) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	runtime.Goexit()
}
