package doctor

import (
	"context"
	"os"

	"agentd/internal/client/display"
	"agentd/internal/system/platform"
	"agentd/rpc"
)

// checkAccess names what this command can reach and the daemon, and so each agent, cannot.
func checkAccess(ctx context.Context, conn *rpc.Conn) (checks []Check) {
	const subject = "access"
	const remedy = "run agentd daemon restart here, then stop and resume the agents that need it"
	dir, err := os.Getwd()
	if err != nil {
		dir = "/"
	}
	var daemon rpc.Access
	if conn.Call(ctx, rpc.MethodDaemonAccess, rpc.AccessParams{Dir: dir}, &daemon) != nil {
		return nil // An older daemon has a warning of its own.
	}
	if !daemon.Dir && platform.CanList(dir) {
		says := "this command can read " + display.Path(dir) + ", but the daemon cannot: it has the permissions of the app that started it"
		checks = append(checks, Check{subject, Problem, says, remedy + "; for a service on macOS, give agentd Full Disk Access"})
	}
	if !daemon.Keychain && platform.HasKeychain(ctx) {
		says := "the keychain is open to this command but not to the daemon, as after a start over ssh, so agents will not be logged in"
		checks = append(checks, Check{subject, Problem, says, remedy})
	}
	return checks
}
