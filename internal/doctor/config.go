package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/client/display"
	"agentd/internal/config"
)

// checkConfig returns the defaults if the file has mistakes, so that the other checks can go on.
func checkConfig(path string, known func(*config.Config) aca.Set) (*config.Config, []Check) {
	const subject = "config"
	var checks []Check
	cfg, err := config.Load(path)
	if err != nil {
		for mistake := range strings.SplitSeq(err.Error(), "\n") {
			checks = append(checks, Check{subject, Problem, mistake, "correct it in " + display.Path(path)})
		}
		return config.Default(), checks
	}
	if _, err := os.Stat(path); err != nil {
		return cfg, []Check{{subject, Absent, "no " + display.Path(path) + "; the defaults hold", ""}}
	}
	checks = append(checks, Check{subject, OK, display.Path(path), ""})
	if command := cfg.NotifyCommand; len(command) > 0 && !isInstalled(command[0], "") {
		checks = append(checks, Check{subject, Problem, fmt.Sprintf("notify_command runs %q, which is not found", command[0]), "install it, or give its whole path"})
	}
	builtIn := known(config.Default())
	if err := cfg.CheckHandsTo(builtIn.Has); err != nil {
		checks = append(checks, Check{subject, Problem, err.Error(), "correct it in " + display.Path(path)})
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Agents)) {
		checks = append(checks, checkProfile(name, cfg.Agents[name], builtIn))
	}
	return cfg, checks
}

func checkProfile(name string, profile config.Profile, builtIn aca.Set) Check {
	subject := "profile " + name
	hasPatterns := profile.Working+profile.Input+profile.Question != ""
	program := cmp.Or(profile.Command, name)
	if cli := builtIn.ByKind(cmp.Or(profile.Kind, name)); profile.Command == "" && cli != nil && len(cli.Programs) > 0 {
		program = cli.Programs[0]
	}
	// A relative path depends on the agent's directory, and patterns alone are for a command given with --kind.
	checkable := (filepath.IsAbs(program) || !strings.Contains(program, "/")) && (profile.Command != "" || !hasPatterns)
	switch {
	case profile.Kind != "" && builtIn.ByKind(profile.Kind) == nil:
		return Check{subject, Problem, fmt.Sprintf("its kind, %q, is not a built-in CLI", profile.Kind), "name a built-in one, such as claude, or leave kind out"}
	case hasPatterns && builtIn.ByKind(name) != nil:
		return Check{subject, Problem, "its patterns are not used, since a built-in CLI has that name", "give the profile another name, or take the patterns out"}
	case checkable && !isInstalled(program, profile.Env["PATH"]):
		return Check{subject, Problem, fmt.Sprintf("its command, %q, is not found", program), "install it, or give its whole path; arguments go in args"}
	case hasPatterns:
		return Check{subject, OK, "defines a kind with patterns", ""}
	}
	return Check{subject, OK, "launches " + strings.Join(append([]string{display.Path(program)}, profile.Args...), " "), ""}
}

// isInstalled looks in the folders of path or, if that is empty, of our own PATH.
func isInstalled(program, path string) bool {
	if path != "" && !filepath.IsAbs(program) {
		return slices.ContainsFunc(filepath.SplitList(path), func(folder string) bool { return isInstalled(folder+"/"+program, "") })
	}
	_, err := exec.LookPath(program)
	return err == nil
}
