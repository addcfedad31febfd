package launch

import (
	"errors"
	"fmt"
	"time"

	"agentd/aca"
	"agentd/store"
)

// serverName is what a CLI calls agentd's MCP server, and puts before the names of its tools.
const serverName = "agentd"

// answerMargin is how long before a CLI's time limit the server answers a call.
const answerMargin = 10 * time.Second

// withServer adds agentd's MCP server to the run of a guarded agent. If it cannot, the run stays as it is.
func (l Launcher) withServer(cli *aca.CLI, id string, asked aca.Launch, run aca.Launched) (aca.Launched, error) {
	added, err := cli.MCP.Add(asked, run, aca.Server{
		Name: serverName, Env: l.ServerEnv, Folder: l.Files(id).Extras(),
		Command: []string{l.Binary, "mcp", "--wait", (cli.MCP.CallLimit - answerMargin).String()},
	})
	if err != nil {
		return run, err
	}
	return added, nil
}

// whyNoServer is for a run whose arguments agentd leaves alone.
func whyNoServer(cli *aca.CLI) error {
	if cli.MCP == nil {
		return errors.New("it takes no MCP server")
	}
	return errors.New("a wrapper starts it, which may not pass flags on")
}

func noToolsWarning(agent *store.Agent, why error) string {
	if why == nil || !agent.Launch.Delegate {
		return ""
	}
	return fmt.Sprintf("%s runs under the guards, but has no tools to ask other agents: %v", agent.Name, why)
}
