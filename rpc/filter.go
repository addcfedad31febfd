package rpc

import "slices"

// Filters lists the words that agent/list takes as its filter: all, active, and each word that a list shows.
func Filters() []string {
	return []string{
		"all", "active",
		string(AgentWaiting), string(AgentWorking), string(AgentDone), string(AgentFailed), string(AgentInterrupted),
		string(AgentLimited), string(AgentIdle), string(AgentStarting), string(AgentShell), string(AgentExited), string(AgentUnknown),
		string(DoingThinking), string(DoingCompacting), string(DoingReading), string(DoingWriting),
		string(DoingRunning), string(DoingSearching), string(DoingBrowsing), string(DoingSpawning),
		string(DoingBackground), string(DoingRetrying), string(DoingChecking),
		string(EndingStopped), string(EndingQuit), string(EndingKilled), string(EndingCrashed), string(EndingLost),
		"observed", "subagent", "draft", "paused", "stuck",
	}
}

// Matches reports whether the agent passes a word of Filters.
func (a *Agent) Matches(filter string) bool {
	switch filter {
	case "", "all":
		return true
	case "active":
		return a.Word() == AgentWorking || a.Word() == AgentWaiting
	case "observed":
		return !a.Managed
	case "subagent":
		return a.Sidechain
	case "draft":
		return a.Draft
	case "paused":
		return a.Paused
	case "stuck":
		return a.Stuck != ""
	}
	return slices.Contains([]string{string(a.Word()), string(a.Doing), string(a.Ending)}, filter)
}
