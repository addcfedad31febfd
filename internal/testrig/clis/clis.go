// Package clis sets the real AI CLIs up in a scratch HOME, to run offline against a
// scripted model server with a made-up key.
package clis

import (
	"fmt"
	"maps"
	"slices"

	"agentd/aca"
	"agentd/aca/all"
	"agentd/internal/config"
	"agentd/internal/selftest/offline"
	"agentd/rpc"
)

// Kinds are the CLIs that can be set up. Each is also the name of its program.
var Kinds = func() (kinds []string) {
	for _, cli := range all.CLIs(&config.Config{}) {
		if cli.Offline != nil {
			kinds = append(kinds, cli.Kind)
		}
	}
	return kinds
}()

// Place is where a CLI runs.
type Place = offline.Place

// Options vary a CLI's set-up. The zero value is a fresh install that trusts the folder
// and asks before commands and edits.
type Options struct {
	// Untrusted brings the trust dialog, in the CLIs that have one.
	Untrusted bool
	// Inline picks the renderer without the alternate screen (Claude Code, Codex, Pi, Qwen Code).
	Inline bool
	// Subscribed signs in to a made-up plan in place of the key (Claude Code).
	Subscribed bool
	// Settings are merged, table by table, into the CLI's main settings file.
	Settings map[string]any
	// Env is added to the environment.
	Env rpc.Env
	// Args are added to the command.
	Args []string
}

// Setup is how to run a CLI that has been set up.
type Setup struct {
	// Command starts with the program's bare name.
	Command []string
	// Env is what the CLI needs beyond HOME and PATH.
	Env rpc.Env
}

// Install writes a CLI's settings, replacing earlier ones.
func Install(kind string, place Place, options Options) (Setup, error) {
	cli := all.CLIs(&config.Config{}).ByKind(kind)
	if cli == nil || cli.Offline == nil {
		return Setup{}, fmt.Errorf("no set-up for %q; there is one for %v", kind, Kinds)
	}
	stage := place.Stage(kind)
	stage.Untrusted, stage.Inline, stage.Subscribed = options.Untrusted, options.Inline, options.Subscribed
	setup := cli.Offline(stage)
	merge(setup.Files[setup.Settings].(aca.Table), options.Settings)
	maps.Copy(setup.Env, options.Env)
	return Setup{Command: slices.Concat([]string{kind}, setup.Args, options.Args), Env: setup.Env}, place.Install(setup)
}

func merge(into, from aca.Table) {
	for key, value := range from {
		old, isTable := into[key].(aca.Table)
		if more, ok := value.(aca.Table); ok && isTable {
			merge(old, more)
		} else {
			into[key] = value
		}
	}
}
