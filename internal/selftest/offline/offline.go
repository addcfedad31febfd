// Package offline sets a CLI up in a scratch HOME, to run against the scripted model.
package offline

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"agentd/aca"
	"agentd/internal/selftest/model"
)

// Place is where a CLI runs.
type Place struct {
	// Home is the scratch HOME, Work the folder to work in, and Bin a folder on PATH.
	Home, Work, Bin string
	// ModelURL is the model server's URL.
	ModelURL string
}

// Stage is what a CLI of that kind is told of the place.
func (p Place) Stage(kind string) aca.Stage {
	return aca.Stage{Work: p.Work, URL: p.ModelURL + "/" + kind, Key: "made-up-key-for-the-scripted-model", Preapproved: model.Preapproved}
}

// Install writes a CLI's files, replacing earlier ones.
func (p Place) Install(setup aca.Offline) error {
	errs := []error{os.WriteFile(filepath.Join(p.Bin, model.Preapproved), []byte("#!/bin/sh\nexec sh -c \"$1\"\n"), 0o700)}
	for path, content := range setup.Files {
		if !filepath.IsAbs(path) {
			path = filepath.Join(p.Home, path)
		}
		errs = append(errs, write(path, content))
	}
	return errors.Join(errs...)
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
