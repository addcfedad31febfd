// Package doctor checks agentd's surroundings, and gives a remedy for each fault. It
// starts no daemon.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"agentd/aca"
	"agentd/internal/client"
	"agentd/internal/client/display"
	"agentd/internal/config"
	"agentd/internal/system/home"
	"agentd/internal/system/version"
	"agentd/rpc"
)

// Status is how one check went.
type Status string

// The statuses. Absent is for what is not there and need not be.
const (
	OK      Status = "ok"
	Absent  Status = "absent"
	Warning Status = "warning"
	Problem Status = "problem"
)

// Check is one finding. A warning or a problem has a remedy.
type Check struct {
	Subject string `json:"subject"`
	Status  Status `json:"status"`
	Says    string `json:"says"`
	Remedy  string `json:"remedy,omitempty"`
}

// Report is all the findings.
type Report struct {
	Checks   []Check `json:"checks"`
	Problems int     `json:"problems"`
	Warnings int     `json:"warnings"`
}

// patience is how long the daemon or a CLI may take to answer.
const patience = 10 * time.Second

// Examine runs every check. Known gives the CLIs for a config.
func Examine(ctx context.Context, paths home.Paths, env rpc.Env, known func(*config.Config) aca.Set) Report {
	cfg, configChecks := checkConfig(paths.Config, known)
	clis := known(cfg)
	folderChecks, folders := checkTranscripts(clis, env)
	report := Report{Checks: slices.Concat(
		checkDaemon(ctx, paths, cfg), configChecks, checkCLIs(ctx, clis), folderChecks, checkWatches("/proc/sys/fs/inotify", folders),
	)}
	for _, check := range report.Checks {
		switch check.Status {
		case Problem:
			report.Problems++
		case Warning:
			report.Warnings++
		}
	}
	return report
}

func checkDaemon(ctx context.Context, paths home.Paths, cfg *config.Config) []Check {
	const subject = "daemon"
	conn, err := client.ConnectRunning(paths, nil)
	if errors.Is(err, client.ErrNotRunning) {
		checks := []Check{{subject, Absent, "not running; the first command that needs it starts it", ""}}
		for _, name := range slices.Sorted(maps.Keys(cfg.Hosts)) {
			checks = append(checks, Check{"host " + name, Absent, "not tried, since the daemon is not running", ""})
		}
		return checks
	} else if err != nil {
		return []Check{{subject, Problem, "cannot be reached: " + err.Error(), "see that " + paths.Run + " is a folder of your own, with mode 0700"}}
	}
	defer func() { _ = conn.Close() }()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var status rpc.DaemonStatus
	var hosts rpc.HostList
	if err = conn.Call(ctx, rpc.MethodDaemonStatus, nil, &status); err == nil {
		err = conn.Call(ctx, rpc.MethodHostList, nil, &hosts)
	}
	if err != nil {
		return []Check{{subject, Problem, "does not answer: " + err.Error(), "run agentd daemon restart, which stops no agent, and read " + paths.Log}}
	}
	says := fmt.Sprintf("version %s, pid %d, %s", status.Version, status.PID, display.Count(status.Agents, "agent"))
	checks := []Check{{subject, OK, says, ""}}
	if status.Version != version.String() {
		checks[0] = Check{subject, Warning, says + "; this command is version " + version.String(), "run agentd daemon restart, which stops no agent"}
	}
	for _, problem := range status.Problems {
		// The config and the hosts have checks of their own, and need no restart.
		if !strings.HasPrefix(problem, paths.Config+":") && !strings.HasPrefix(problem, "the host ") {
			checks = append(checks, Check{subject, Problem, problem, "mend that, then run agentd daemon restart; there is more in " + status.Log})
		}
	}
	for _, host := range hosts.Hosts {
		checks = append(checks, checkHost(host))
	}
	return append(checks, checkAccess(ctx, conn)...)
}

func checkHost(host rpc.Host) Check {
	subject := "host " + host.Name
	if host.Connected {
		return Check{subject, OK, "connected", ""}
	}
	return Check{
		subject, Problem, "cannot be reached: " + host.Error,
		"see that its ssh or command connects without a prompt and finds agentd there; the daemon keeps trying",
	}
}
