package rpc

import "slices"

// Filters lists the words that agent/list takes as its filter.
func Filters() []string {
	return []string{
		"all", "active", "done",
		string(ActivityWaiting), string(ActivityWorking), string(ActivityIdle), string(ActivityUnknown),
		string(DoingThinking), string(DoingCompacting), string(DoingReading), string(DoingWriting),
		string(DoingRunning), string(DoingSearching), string(DoingBrowsing), string(DoingSpawning),
		string(DoingBackground),
	}
}

// Matches reports whether the agent passes a word of Filters.
func (a *Agent) Matches(filter string) bool {
	switch filter {
	case "", "all":
		return true
	case "active":
		return a.Activity == ActivityWorking || a.Activity == ActivityWaiting
	case "done":
		return a.Unseen
	}
	return slices.Contains([]string{string(a.Activity), string(a.Doing)}, filter)
}
