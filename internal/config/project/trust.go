package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"agentd/rpc"
)

// Trust is a folder with a file for each trusted project. That holds the digest of the commands that the person was shown.
type Trust string

func (t Trust) fileOf(p rpc.Project) string { return filepath.Join(string(t), digest(p.File)) }

// Read is the function Read, and also says whether the commands are trusted.
func (t Trust) Read(dir string) (rpc.Project, error) {
	p, err := Read(dir)
	agreed, _ := os.ReadFile(t.fileOf(p))
	p.Trusted = p.Digest == "" || string(agreed) == p.Digest
	return p, err
}

// Grant trusts a project's commands, if they are still those of the digest that was shown.
func (t Trust) Grant(p rpc.Project, shown string) error {
	if shown != p.Digest {
		return rpc.Errorf(rpc.CodeRefused, "staleDigest", "the commands in %s are not those that were shown; look at them again", p.File)
	}
	if err := os.MkdirAll(string(t), 0o700); err != nil {
		return err
	}
	return os.WriteFile(t.fileOf(p), []byte(p.Digest), 0o600)
}

// Revoke forgets that a project was trusted.
func (t Trust) Revoke(p rpc.Project) error {
	if err := os.Remove(t.fileOf(p)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Require refuses a project whose commands are not trusted.
func Require(p rpc.Project) error {
	if p.Trusted {
		return nil
	}
	return rpc.Errorf(rpc.CodeRefused, "untrusted",
		"%s has commands that are new or have changed; to see them and agree, run agentd trust in that project", p.File)
}
