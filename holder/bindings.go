package holder

import (
	"agentd/aca"
	"agentd/internal/system/proc"
	"agentd/rpc"
)

// bindings is how to type into the foreground program, with its user's own keys.
type bindings struct {
	aca.Input
	// unsendable says why these keys cannot submit a message.
	unsendable error
	// of is the program for which they were read.
	of program
}

// keys returns the bindings for a guarded step. There must be a CLI in the foreground.
func (h *holder) keys() *bindings {
	if !h.knowsBindings() || h.keyboard.bindings.RebindsLive {
		input, err := h.watch.cli.InputFor(h.user())
		h.keyboard.bindings = &bindings{Input: input, unsendable: err, of: h.foreground.program}
	}
	return h.keyboard.bindings
}

// noteBindings reads the keys once a program has started, so that they are the ones it read.
func (h *holder) noteBindings() {
	if h.watch.cli != nil && h.watch.started && !h.knowsBindings() {
		h.keys()
	}
}

func (h *holder) knowsBindings() bool {
	return h.keyboard.bindings != nil && h.keyboard.bindings.of == h.foreground.program
}

// user asks the process, because a shell or a shim may have changed what it was started with.
func (h *holder) user() aca.User {
	user := aca.User{Args: h.spec.Args, Cwd: h.spec.Cwd, Env: h.spec.Env}
	if h.watch.cli.Input.Rebind == nil {
		return user
	}
	pid := h.foreground.pid
	if args, _ := proc.Args(pid); len(args) > 1 {
		user.Args = args
	}
	if cwd, err := proc.Cwd(pid); err == nil {
		user.Cwd = cwd
	}
	if pairs, _ := proc.Environ(pid); rpc.EnvFrom(pairs)["HOME"] != "" {
		user.Env = rpc.EnvFrom(pairs)
	}
	return user
}

// submitKey is the key with which a person sends what is in the box.
func (h *holder) submitKey() string {
	if !h.knowsBindings() {
		return aca.Enter
	}
	return h.keyboard.bindings.Submit
}
