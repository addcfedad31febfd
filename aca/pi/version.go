package pi

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"

	"agentd/aca"
	"agentd/internal/cliversion"
)

// sessionIDSince is the first version with --session-id. The oldest ones do not even reject
// the flag: they send its value to the model as a prompt.
const sessionIDSince = "0.76.0"

func lacksSessionID(l aca.Launch) bool {
	version := installedVersion(l)
	return version != "" && cliversion.Compare(version, sessionIDSince) < 0
}

// installedVersion reads the package of the pi on PATH, since asking Pi takes as long as
// starting it. It is empty for a shim or a single binary.
func installedVersion(l aca.Launch) string {
	for _, folder := range filepath.SplitList(l.Env["PATH"]) {
		program, err := exec.LookPath(l.Path(filepath.Join(folder, "pi")))
		if err != nil {
			continue
		}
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
	return ""
}
