// Package project reads a project's .agentd.toml, and remembers whose commands the person has agreed to.
package project

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"agentd/internal/config/tomlfile"
	"agentd/internal/git/gitplace"
	"agentd/rpc"
)

// FileName is that of a project's settings.
const FileName = ".agentd.toml"

type content struct {
	Setup tomlfile.List `toml:"setup"`
	Check string        `toml:"check"`
	Base  string        `toml:"base"`
}

// Root returns the folder whose files speak for the project of a directory. That is the main
// checkout, so that no agent can change its own check. A bare repository has none, and the nearest checkout stands in.
func Root(dir string) string {
	place := gitplace.Of(dir)
	if place.Checkout != "" && gitplace.Of(place.Project).Checkout != place.Project {
		return place.Checkout
	}
	return place.Project
}

// Read returns the settings of the project that holds a directory. It leaves Trusted false.
func Read(dir string) (rpc.Project, error) {
	p := rpc.Project{File: filepath.Join(Root(dir), FileName), Setup: []string{}}
	info, err := os.Stat(p.File)
	if errors.Is(err, fs.ErrNotExist) {
		return p, nil
	}
	// Reading anything but a regular file could block for ever.
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file", p.File)
	}
	var c content
	if err == nil {
		err = c.read(p.File)
	}
	if err != nil {
		return p, rpc.Errorf(rpc.CodeInvalidParams, "badProject", "%v", err)
	}
	p.Setup, p.Check, p.Base = append(p.Setup, c.Setup...), c.Check, c.Base
	if len(p.Setup) > 0 || p.Check != "" {
		p.Digest = digest(fmt.Sprintf("%q %q", p.Setup, p.Check))
	}
	return p, nil
}

func (c *content) read(path string) error {
	file, err := tomlfile.Read(path, c)
	if err != nil {
		return err
	}
	if strings.HasPrefix(c.Base, "-") {
		file.Reject(tomlfile.Key{"base"}, "%.80q is an invalid base; name a branch, a tag or a commit", c.Base)
	}
	return file.Err()
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
