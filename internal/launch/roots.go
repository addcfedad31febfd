package launch

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"agentd/rpc"
	"agentd/store"
)

// looksIn reports whether an agent's CLI would look for a session's file where that lies.
func (l Launcher) looksIn(path string, record store.Agent, env rpc.Env) bool {
	launch := record.Launch
	transcripts := l.cli(launch.Kind).Transcripts
	return transcripts == nil || spelledUnder(path, transcripts.Roots(l.agentEnv(env, &record), launch.Command[1:], launch.Cwd)) != ""
}

// envFor returns the client's environment, changed so that the CLI looks for a session's file
// where that lies. It returns nil if no change does that, short of one to HOME.
func (l Launcher) envFor(path string, record store.Agent, client rpc.Env) rpc.Env {
	variables := l.variablesFor(path, record)
	without := rpc.Env{}
	maps.Copy(without, client)
	with := maps.Clone(without)
	for name, value := range variables {
		if name == "HOME" {
			continue
		}
		delete(without, name)
		if with[name] = value; value == "" {
			delete(with, name)
		}
	}
	// A variable that names the usual folder is not always the same as none.
	for _, env := range []rpc.Env{without, with} {
		if l.looksIn(path, record, env) {
			return env
		}
	}
	return nil
}

func (l Launcher) variablesFor(path string, record store.Agent) rpc.Env {
	if cli := l.cli(record.Launch.Kind); cli.Variables != nil {
		return cli.Variables(cmp.Or(spelledUnder(path, record.State.Roots), path))
	}
	return nil
}

func (l Launcher) otherRoots(path string, record store.Agent) error {
	pairs := slices.DeleteFunc(l.variablesFor(path, record).Pairs(), func(pair string) bool { return strings.HasSuffix(pair, "=") })
	return rpc.Errorf(rpc.CodeRefused, "otherRoots",
		"the conversation of %s is %s, where this environment does not make the CLI look; resume it with %s",
		record.Name, path, cmp.Or(strings.Join(pairs, " "), "the variables that it was started with"))
}

// spelledUnder returns a real path as it is spelled from one of the roots, which may be links, or "" if it lies under none.
func spelledUnder(path string, roots []string) string {
	for _, root := range roots {
		real, _ := filepath.EvalSymlinks(root)
		for _, prefix := range []string{root, cmp.Or(real, root)} {
			if rest, ok := strings.CutPrefix(path, prefix+"/"); ok {
				return filepath.Join(root, rest)
			}
		}
	}
	return ""
}
