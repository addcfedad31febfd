package daemon

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/agent"
	"agentd/internal/git/worktree"
	"agentd/rpc"
	"agentd/store"
)

const defaultCols, defaultRows = 120, 40

// run is one run of an agent, worked out but not yet started.
type run struct {
	record store.Agent
	spec   holder.Spec
	// binding is the session that the run is known to have.
	binding rpc.Transcript
}

func (d *daemon) start(c *call, params rpc.StartParams) (rpc.Agent, error) {
	return d.startAs(c, newID("a-"), params)
}

func (d *daemon) startAs(c *call, id string, params rpc.StartParams) (rpc.Agent, error) {
	cfg, err := d.settings.current()
	if err != nil {
		return rpc.Agent{}, err
	}
	launch, err := resolveLaunch(params.Command, params.Kind, cfg, d.settings.clis())
	if err != nil {
		return rpc.Agent{}, err
	}
	if launch.Cwd, err = c.clientDir(params.Cwd); err != nil {
		return rpc.Agent{}, err
	}
	env, err := c.clientEnv(params.Env)
	if err != nil {
		return rpc.Agent{}, err
	}
	if err := checkStart(d.settings.cli(launch.Kind), params); err != nil {
		return rpc.Agent{}, err
	}
	name, release, err := d.reserveName(params.Name, launch)
	if err != nil {
		return rpc.Agent{}, err
	}
	defer release()
	if params.Worktree != nil {
		dir, leave, err := d.openWorktree(c, name, launch, env, *params.Worktree)
		if err != nil {
			return rpc.Agent{}, err
		}
		defer leave()
		launch.Cwd, env = dir, worktree.Env(env)
	}
	r, err := d.prepare(store.Agent{ID: id, Name: name, Launch: launch, CreatedAt: now()}, resumption{env: env})
	if err != nil {
		return rpc.Agent{}, err
	}
	r.spec.Cols, r.spec.Rows = cmp.Or(params.Cols, defaultCols), cmp.Or(params.Rows, defaultRows)
	return d.spawn(r, params.Prompt)
}

func checkStart(cli *aca.CLI, params rpc.StartParams) error {
	if params.Cols < 0 || params.Cols > rpc.MaxCols || params.Rows < 0 || params.Rows > rpc.MaxRows {
		return rpc.Errorf(rpc.CodeInvalidParams, "badSize",
			"a terminal of %d by %d cells is past the limit of 1,000 by 500", params.Cols, params.Rows)
	}
	if params.Prompt == "" {
		return nil
	}
	return agent.CheckMessage(cli, rpc.SendParams{Text: params.Prompt, When: rpc.WhenReady})
}

// prepare works out a first run, or with a session to resume, a later one.
func (d *daemon) prepare(record store.Agent, next resumption) (*run, error) {
	cfg, _ := d.settings.current()
	launch, cli, files := record.Launch, d.settings.cli(record.Launch.Kind), d.files(record.ID)
	env, resume, state := d.agentEnv(next.env, &record, cfg), next.session, &record.State
	path, err := findProgram(launch.Command[0], env, launch.Cwd)
	if err != nil {
		return nil, err
	}
	r := &run{spec: holder.Spec{Files: files, Path: path, Args: launch.Command, Cwd: launch.Cwd, Env: env, Cols: defaultCols, Rows: defaultRows}}
	own := ownArgs(launch.Command, cli, d.settings.clis(), resume != nil)
	if cli.Launch != nil && own > 0 {
		launched, err := cli.Launch(aca.Launch{
			Args: slices.Clone(launch.Command[own:]), Cwd: launch.Cwd, Env: env, Resume: resume, HadTurn: next.hadTurn, Dir: state.Dir,
			Hook: []string{d.Binary, "hook", "--kind", cli.Kind}, Program: append([]string{path}, launch.Command[1:own]...),
		})
		if why, is := errors.AsType[aca.Unresumable](err); is {
			return nil, unresumable(record, why.Error())
		} else if err != nil {
			return nil, rpc.Errorf(rpc.CodeInvalidParams, "badArguments", "%s cannot be started so: %v", cli.Name, err)
		}
		r.spec.Args = slices.Concat(launch.Command[:own], launched.Args)
		r.spec.Additions = cli.Additions(launch.Command[own:], launched.Args)
		maps.Copy(env, launched.Env)
		if launched.Cwd != "" {
			r.spec.Cwd, env["PWD"] = launched.Cwd, launched.Cwd
		}
		if state.Moves = string(launched.Moves); launched.Dir != "" || resume == nil && launched.Moves != aca.MovesProcess {
			state.Dir = elsewhere(launched.Dir, launch.Cwd)
		}
		if launched.SessionID != "" {
			r.binding = rpc.Transcript{SessionID: launched.SessionID, BoundBy: "launch"}
		}
	}
	if resume != nil {
		r.binding = rpc.Transcript{SessionID: resume.SessionID, Path: resume.Path, BoundBy: "resume"}
	}
	state.StartedAt, state.Exited, state.ExitCode, state.Turns, state.Roots = now(), false, nil, 0, nil
	state.TurnEndedAt = state.StartedAt
	if cli.Transcripts != nil {
		state.Roots = cli.Transcripts.Roots(env, r.spec.Args[1:], launch.Cwd)
	}
	r.record = record
	if r.spec.Record, err = json.Marshal(record); err == nil {
		r.spec.Profiles, err = json.Marshal(cfg.Agents)
	}
	return r, err
}

// ownArgs returns where the CLI's own arguments start, or 0 if the command may not take its
// flags. A wrapper gets them only when there is no other way to resume.
func ownArgs(command []string, cli *aca.CLI, clis aca.Set, resuming bool) int {
	for end := 1; end <= len(command); end++ {
		if clis.ByCommand(command[:end]) == cli {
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
