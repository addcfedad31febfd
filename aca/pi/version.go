package pi

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"

	"agentd/aca"
	"agentd/internal/system/cliversion"
	"agentd/rpc"
)

const (
	// sessionIDSince is the first version with --session-id. The oldest ones do not even reject
	// the flag: they send its value to the model as a prompt.
	sessionIDSince = "0.76.0"
	// keySchemaSince is the first version that ignores a binding with a misspelt key.
	keySchemaSince = "1.2.0"
)

// olderThan is false if the program's version is not known.
func olderThan(version, program string) bool {
	installed := installedVersion(program)
	return installed != "" && cliversion.Compare(installed, version) < 0
}

// installedVersion reads a program's package, since asking Pi takes as long as starting it.
// It is empty for a shim or a single binary.
func installedVersion(program string) string {
	script, _ := filepath.EvalSymlinks(program)
	dist := strings.LastIndex(script, "/dist/")
	if dist < 0 {
		return ""
	}
	var manifest struct{ Name, Version string }
	data, _ := aca.ReadSettings(script[:dist] + "/package.json")
	if json.Unmarshal(data, &manifest) != nil || !strings.HasSuffix(manifest.Name, "/pi-coding-agent") {
		return ""
	}
	return manifest.Version
}

// onPath stands in for the program of a running Pi, which overwrites its command line.
func onPath(env rpc.Env) string {
	for _, folder := range filepath.SplitList(env["PATH"]) {
		if program, err := exec.LookPath(filepath.Join(folder, "pi")); err == nil {
			return program
		}
	}
	return ""
}
