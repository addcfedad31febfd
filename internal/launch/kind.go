package launch

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/config"
	"agentd/rpc"
	"agentd/store"
)

// Resolve works out the command and its kind from a command, a kind, or a profile's name as either.
func (l Launcher) Resolve(command []string, kind string) (store.Launch, error) {
	if _, exact := l.Config.Agents[kind]; !exact {
		kind = strings.ToLower(kind)
	}
	launch := store.Launch{Command: command, Kind: kind}
	if _, ok := l.Config.Agents[kind]; ok {
		launch.Profile, launch.Kind = kind, ""
	} else if len(command) > 0 {
		if _, ok := l.Config.Agents[command[0]]; ok {
			launch.Profile = command[0]
		}
	}
	if profile, ok := l.Config.Agents[launch.Profile]; ok {
		if len(command) == 0 || command[0] == launch.Profile {
			launch.Command = slices.Concat(l.profileCommand(launch.Profile, profile), command[min(1, len(command)):])
		}
		if launch.Kind == "" && l.CLIs.ByKind(launch.Profile) != nil {
			launch.Kind = launch.Profile
		}
		launch.Kind, launch.Delegate = cmp.Or(launch.Kind, profile.Kind), profile.Delegate
	}
	if launch.Kind == "" {
		launch.Kind = aca.Generic
		if cli := l.CLIs.ByCommand(launch.Command); cli != nil {
			launch.Kind = cli.Kind
		}
	}
	cli := l.CLIs.ByKind(launch.Kind)
	if cli == nil {
		return launch, rpc.Errorf(rpc.CodeInvalidParams, "unknownKind", "there is no kind %.40q; use one of %s", launch.Kind, l.CLIs.Kinds())
	}
	if len(launch.Command) == 0 && len(cli.Programs) > 0 {
		launch.Command = cli.Programs[:1]
	}
	if len(launch.Command) == 0 || launch.Command[0] == "" {
		return launch, rpc.Errorf(rpc.CodeInvalidParams, "noCommand", "give the command to start, such as claude")
	}
	return launch, nil
}

func (l Launcher) profileCommand(name string, profile config.Profile) []string {
	program := name
	if cli := l.CLIs.ByKind(cmp.Or(profile.Kind, name)); cli != nil && len(cli.Programs) > 0 {
		program = cli.Programs[0]
	}
	return append([]string{cmp.Or(profile.Command, program)}, profile.Args...)
}

// Kinds lists what can be started, and whether a client with this environment has it installed.
func (l Launcher) Kinds(env rpc.Env) rpc.KindList {
	var names []string
	for _, cli := range l.CLIs {
		if _, isProfile := l.Config.Agents[cli.Kind]; !isProfile {
			names = append(names, cli.Kind)
		}
	}
	list := rpc.KindList{Kinds: []rpc.Kind{}}
	for _, name := range append(names, slices.Sorted(maps.Keys(l.Config.Agents))...) {
		launch, err := l.Resolve(nil, name)
		if err != nil {
			continue
		}
		cli := l.CLIs.ByKind(launch.Kind)
		_, missing := FindProgram(launch.Command[0], l.agentEnv(env, &store.Agent{Launch: launch}), "/")
		kind := rpc.Kind{
			Kind: name, Name: cli.Name, Command: launch.Command, Installed: missing == nil,
			SendsInTurn: cli.Input.SendsInTurn, Experimental: cli.Experimental,
		}
		kind.TakesMCP, kind.Delegate = cli.MCP != nil, launch.Delegate
		if name != cli.Kind {
			kind.Name = name
		}
		list.Kinds = append(list.Kinds, kind)
	}
	return list
}
