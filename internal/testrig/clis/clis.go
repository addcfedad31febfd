// Package clis sets the real AI CLIs up in a scratch HOME, to run offline against a
// scripted model server with a made-up key.
package clis

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"agentd/internal/testrig/model"
	"agentd/rpc"
)

// Kinds are the CLIs that can be set up. Each is also the name of its program.
var Kinds = []string{"claude", "codex", "pi", "gemini", "opencode"}

const madeUpKey = "made-up-key-for-the-scripted-model"

// Place is where a CLI runs.
type Place struct {
	// Home is the scratch HOME, Work the folder to work in, and Bin a folder on PATH.
	Home, Work, Bin string
	// ModelURL is the model server's URL.
	ModelURL string
}

// Options vary a CLI's set-up. The zero value is a fresh install that trusts the folder
// and asks before commands and edits.
type Options struct {
	// Untrusted brings the trust dialog, in the CLIs that have one.
	Untrusted bool
	// Inline picks the renderer without the alternate screen (Claude Code, Codex, Pi).
	Inline bool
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

type table = map[string]any

// recipe is one CLI's files, by their paths from HOME, with its variables and arguments.
type recipe struct {
	settings string
	files    map[string]any
	env      rpc.Env
	args     []string
}

var recipes = map[string]func(Place, Options, string) recipe{
	"claude": claude, "codex": codex, "pi": pi, "gemini": gemini, "opencode": opencode,
}

// Install writes a CLI's settings, replacing earlier ones.
func Install(kind string, place Place, options Options) (Setup, error) {
	if recipes[kind] == nil {
		return Setup{}, fmt.Errorf("no set-up for %q; there is one for %v", kind, Kinds)
	}
	r := recipes[kind](place, options, place.ModelURL+"/"+kind)
	merge(r.files[r.settings].(table), options.Settings)
	maps.Copy(r.env, options.Env)
	errs := []error{os.WriteFile(filepath.Join(place.Bin, model.Preapproved), []byte("#!/bin/sh\nexec sh -c \"$1\"\n"), 0o700)}
	for path, content := range r.files {
		if !filepath.IsAbs(path) {
			path = filepath.Join(place.Home, path)
		}
		errs = append(errs, write(path, content))
	}
	return Setup{Command: append(append([]string{kind}, r.args...), options.Args...), Env: r.env}, errors.Join(errs...)
}

func merge(into, from table) {
	for key, value := range from {
		old, isTable := into[key].(table)
		if more, ok := value.(table); ok && isTable {
			merge(old, more)
		} else {
			into[key] = value
		}
	}
}

func write(path string, content any) (err error) {
	var data []byte
	if text, ok := content.(string); ok {
		data = []byte(text)
	} else if filepath.Ext(path) == ".toml" {
		data, err = toml.Marshal(content)
	} else {
		data, err = json.Marshal(content)
	}
	return errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
}

// switchedOn returns the variables, each set to 1, with those of env.
func switchedOn(env rpc.Env, names ...string) rpc.Env {
	for _, name := range names {
		env[name] = "1"
	}
	return env
}
