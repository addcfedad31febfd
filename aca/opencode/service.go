package opencode

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"agentd/aca"
	"agentd/internal/system/cliversion"
)

const (
	// standalone gives OpenCode 2 a server of its own. In the shared one, a turn would outlive
	// its agent, and stopping the agent that happened to start that server would end everyone's.
	standalone = "--standalone"

	packageV1, packageV2 = "/opencode-ai/", "/@opencode/cli/"

	versionLimit = 20 * time.Second
)

func launchStandalone(l aca.Launch) (aca.Launched, error) {
	if args, _, subcommand := original().parse(l.Args); !subcommand && !args.Has(standalone, "--server") && hasService(l) {
		l.Args = append([]string{standalone}, l.Args...)
	}
	return original().launch(l)
}

// hasService reports whether the program is OpenCode 2 or later. OpenCode 1 rejects standalone without
// naming it, so it cannot simply be tried. An npm package's path spares the time that asking takes.
func hasService(l aca.Launch) bool {
	if len(l.Program) == 0 {
		return false
	}
	path, _ := filepath.EvalSymlinks(l.Program[len(l.Program)-1])
	if strings.Contains(path, packageV1) || strings.Contains(path, packageV2) {
		return strings.Contains(path, packageV2)
	}
	ctx, cancel := context.WithTimeout(context.Background(), versionLimit)
	defer cancel()
	version, err := cliversion.Ask(ctx, l.Program[0], l.Cwd, l.Env.Pairs(), l.Program[1:]...)
	return err == nil && cliversion.Compare(version, "2") >= 0
}
