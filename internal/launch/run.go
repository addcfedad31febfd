package launch

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"agentd/aca"
	"agentd/holder"
	"agentd/rpc"
	"agentd/store"
)

const defaultCols, defaultRows = 120, 40

// Request asks for an agent's next run.
type Request struct {
	// Env is the client's environment.
	Env rpc.Env
	// Session is the one to resume. It is nil for a run that starts afresh.
	Session *rpc.Transcript
	// HadTurn is false for a session that never had a prompt.
	HadTurn bool
}

// Run is one run of an agent, worked out but not yet started.
type Run struct {
	Record store.Agent
	Spec   holder.Spec
	// Binding is the session that the run is known to have.
	Binding rpc.Transcript
	// AwaitsServer is true if the CLI has agentd's MCP server, and would take a prompt before it has connected that.
	AwaitsServer bool
	// Warning says why an agent that is to delegate has no tools for that.
	Warning string
}

// Prepare works out a run. For a session to resume, it adds the variables that make the CLI find it.
func (l Launcher) Prepare(record store.Agent, next Request) (*Run, error) {
	if next.Session == nil || next.Session.Path == "" || l.looksIn(next.Session.Path, record, next.Env) {
		return l.prepare(record, next)
	}
	path := next.Session.Path
	// The person may have moved the CLI's whole folder, and named its new place.
	if _, gone := os.Stat(path); gone != nil {
		if r, err := l.prepare(record, next); err == nil {
			return r, nil
		}
	}
	if env := l.envFor(path, record, next.Env); env != nil {
		next.Env = env
		return l.prepare(record, next)
	}
	r, err := l.prepare(record, next)
	// A CLI that is given the file's path need not look for it.
	if err == nil && spelledUnder(path, r.Record.State.Roots) == "" && (spelledUnder(path, record.State.Roots) != "" || l.variablesFor(path, record) != nil) {
		return nil, l.otherRoots(path, record)
	}
	return r, err
}

// prepare works out a run in the request's environment as it is.
func (l Launcher) prepare(record store.Agent, next Request) (*Run, error) {
	launch, cli, files := record.Launch, l.cli(record.Launch.Kind), l.Files(record.ID)
	env, resume, state := l.agentEnv(next.Env, &record), next.Session, &record.State
	path, err := FindProgram(launch.Command[0], env, launch.Cwd)
	if err != nil {
		return nil, err
	}
	r := &Run{Spec: holder.Spec{Files: files, Path: path, Args: launch.Command, Cwd: launch.Cwd, Env: env, Cols: defaultCols, Rows: defaultRows}}
	own := l.ownArgs(launch.Command, cli, resume != nil)
	noServer := whyNoServer(cli)
	if cli.Launch != nil && own > 0 {
		windows := ContextWindows{File: filepath.Join(l.State, "context-windows-"+cli.Kind+".json"), Build: buildOf(path)}
		asked := aca.Launch{
			Args: slices.Clone(launch.Command[own:]), Cwd: launch.Cwd, Env: env, Resume: resume, HadTurn: next.HadTurn, Dir: state.Dir,
			Hook:                []string{l.Binary, "hook", "--kind", cli.Kind, "--windows", windows.File, "--build", windows.Build},
			KnowsContextWindows: len(windows.sizes()) > 0, Program: append([]string{path}, launch.Command[1:own]...),
		}
		launched, err := cli.Launch(asked)
		if why, is := errors.AsType[aca.Unresumable](err); is {
			return nil, Unresumable(record, why.Error())
		} else if err != nil {
			return nil, rpc.Errorf(rpc.CodeInvalidParams, "badArguments", "%s cannot be started so: %v", cli.Name, err)
		}
		r.Spec.Additions = cli.Additions(launch.Command[own:], launched.Args)
		if launch.Guarded() && cli.MCP != nil {
			launched, noServer = l.withServer(cli, record.ID, asked, launched)
			r.AwaitsServer = noServer == nil && cli.MCP.ConnectsLate
		}
		r.Spec.Args = slices.Concat(launch.Command[:own], launched.Args)
		maps.Copy(env, launched.Env)
		if launched.Cwd != "" {
			r.Spec.Cwd, env["PWD"] = launched.Cwd, launched.Cwd
		}
		if state.Moves = string(launched.Moves); launched.Dir != "" || resume == nil && launched.Moves != aca.MovesProcess {
			state.Dir = Elsewhere(launched.Dir, launch.Cwd)
		}
		if launched.SessionID != "" {
			r.Binding = rpc.Transcript{SessionID: launched.SessionID, BoundBy: "launch"}
		}
	}
	if launch.Guarded() {
		r.Spec.HelperEnv, r.Warning = next.Env, noToolsWarning(&record, noServer)
	}
	if resume != nil {
		r.Binding = rpc.Transcript{SessionID: resume.SessionID, Path: resume.Path, BoundBy: "resume"}
	}
	state.StartedAt, state.Exited, state.ExitCode, state.Turns, state.Roots = l.Now(), false, nil, 0, nil
	state.TurnEndedAt = state.StartedAt
	if cli.Transcripts != nil {
		state.Roots = cli.Transcripts.Roots(env, r.Spec.Args[1:], launch.Cwd)
	}
	r.Record = record
	if r.Spec.Record, err = json.Marshal(record); err == nil {
		r.Spec.Profiles, err = json.Marshal(l.Config.Agents)
	}
	return r, err
}

// ownArgs returns where the CLI's own arguments start, or 0 if the command may not take its
// flags. A wrapper gets them only when there is no other way to resume.
func (l Launcher) ownArgs(command []string, cli *aca.CLI, resuming bool) int {
	for end := 1; end <= len(command); end++ {
		if l.CLIs.ByCommand(command[:end]) == cli {
			return end
		}
	}
	switch {
	case len(cli.Programs) == 0:
		return 1
	case resuming:
		return len(command)
	}
	return 0
}

// Unresumable is the refusal for a conversation that cannot go on.
func Unresumable(record store.Agent, why string) error {
	return rpc.Errorf(rpc.CodeRefused, "noConversation", "the conversation of %s cannot be resumed: %s", record.Name, why)
}
