package holder

import (
	"os"
	"slices"

	"agentd/internal/system/proc"
)

// strays finds the agent's orphans that went to init, as on macOS they all do. A CLI gives each
// command a session of its own, so only a variable that they inherited tells whose they are.
//
// A program can drop that variable, and macOS hides the environment of Apple's own programs. Such
// an orphan is still found if it shares a leaderless session with a process that shows it.
func strays(all []proc.Info, variable string) map[int]bool {
	holder, err := proc.Stat(os.Getpid())
	if err != nil {
		return nil
	}
	runs := map[int]bool{}
	for _, info := range all {
		runs[info.PID] = !info.Zombie
	}
	// What an earlier run of the agent left has the same variable, and is not this run's to end.
	later := slices.DeleteFunc(slices.Clone(all), func(info proc.Info) bool {
		return info.PID == holder.PID || info.Started.Before(holder.Started)
	})
	marked, sessions := map[int]bool{}, map[int]bool{}
	for _, info := range later {
		if env, _ := proc.Environ(info.PID); slices.Contains(env, variable) {
			marked[info.PID], sessions[info.Session] = true, info.Session > 1 && !runs[info.Session]
		}
	}
	found := map[int]bool{}
	for _, info := range later {
		found[info.PID] = info.Parent == 1 && (marked[info.PID] || sessions[info.Session])
	}
	return found
}
