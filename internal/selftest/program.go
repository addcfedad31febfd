package selftest

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentd/aca"
	"agentd/internal/system/cliversion"
	"agentd/rpc"
)

// program is an installed CLI, and what it needs to run outside its user's home.
type program struct {
	path string
	// folders are the PATH on which it finds Node.js and the system's programs.
	folders []string
	user    rpc.Env
}

func findProgram(ctx context.Context, name string, user rpc.Env) (program, error) {
	p := program{user: user, folders: slices.DeleteFunc(filepath.SplitList(user["PATH"]), func(folder string) bool { return !filepath.IsAbs(folder) })}
	if p.path = p.resolve(ctx, name); p.path == "" {
		return p, fmt.Errorf("%w: %s is not on PATH", ErrNotInstalled, name)
	}
	if node := p.resolve(ctx, "node"); node != lookPath("node", p.folders) {
		p.folders = slices.Insert(p.folders, 0, filepath.Dir(node))
	}
	p.folders = append(p.folders, "/usr/bin", "/bin")
	return p, nil
}

func lookPath(name string, folders []string) string {
	for _, folder := range folders {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return path
		}
	}
	return ""
}

// resolve finds a program. For a version manager's shim it asks the manager what stands behind
// it, since the shim would look for the person's choice of version in the scratch home.
func (p program) resolve(ctx context.Context, name string) string {
	path := lookPath(name, p.folders)
	folder := filepath.Dir(path)
	target, _ := filepath.EvalSymlinks(path)
	if filepath.Base(folder) != "shims" && filepath.Base(target) != "volta-shim" {
		return path
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	for _, manager := range []string{"mise", "asdf", "nodenv", "volta"} {
		tool := lookPath(manager, append([]string{filepath.Join(folder, "..", "bin")}, p.folders...))
		if filepath.Base(target) == manager {
			tool = target
		}
		if tool == "" || !strings.Contains(folder+"/"+target, manager) {
			continue
		}
		which := exec.CommandContext(ctx, tool, "which", name)
		which.Env, which.WaitDelay = p.user.Pairs(), time.Second
		output, err := which.Output()
		if behind := strings.TrimSpace(string(output)); err == nil && filepath.IsAbs(behind) {
			return behind
		}
	}
	return path
}

// version is empty if the program gives none, which the checks will then show to matter or not.
func (p program) version(ctx context.Context, cli *aca.CLI) (string, error) {
	s, err := newScratch(p)
	if err != nil {
		return "", err
	}
	// The set-up keeps it from looking for updates.
	_, err = s.install(cli, false)
	var version string
	if err == nil {
		version, _ = cliversion.Ask(ctx, p.path, s.Work, s.env.Pairs())
	}
	return version, s.clear(err)
}
