package plan

import (
	"slices"

	"agentd/rpc"
	"agentd/store"
)

// sameWork reports whether two readings of a file ask for the same.
func sameWork(a, b *store.Plan) bool {
	return a.Parallel == b.Parallel && slices.EqualFunc(a.Tasks, b.Tasks, func(a, b store.Task) bool {
		return a.Spec.Name == b.Spec.Name && samePrompt(a.Spec, b.Spec) && sameEnd(a.Spec, b.Spec) &&
			a.Spec.Retries == b.Spec.Retries && a.Spec.Timeout == b.Spec.Timeout
	})
}

// sameEnd reports whether two tasks do the same after their turn.
func sameEnd(a, b store.TaskSpec) bool {
	return a.Check == b.Check && a.Land == b.Land && a.Into == b.Into && a.Squash == b.Squash
}

func samePrompt(a, b store.TaskSpec) bool {
	return sameAgent(a, b) && a.Prompt == b.Prompt && slices.Equal(a.After, b.After)
}

func sameAgent(a, b store.TaskSpec) bool {
	return a.Kind == b.Kind && a.Worktree.Branch == b.Worktree.Branch && a.Worktree.Base == b.Worktree.Base &&
		slices.Equal(a.Worktree.Setup, b.Worktree.Setup)
}

// carryOver gives the tasks of a new run what still holds of an earlier run's progress.
func carryOver(earlier, tasks []store.Task) {
	before, after := byName(earlier), byName(tasks)
	visited := map[string]bool{}
	var visit func(*store.Task)
	visit = func(task *store.Task) {
		old := before[task.Spec.Name]
		if visited[task.Spec.Name] || old == nil || !sameAgent(old.Spec, task.Spec) {
			return
		}
		visited[task.Spec.Name] = true
		holds := old.Worked && samePrompt(old.Spec, task.Spec)
		for _, name := range task.Spec.After {
			visit(after[name])
			holds = holds && after[name].State == rpc.TaskDone
		}
		if holds && old.State == rpc.TaskDone && (old.Landed != "" || sameEnd(old.Spec, task.Spec)) {
			task.Progress = old.Progress
			return
		}
		task.Agent, task.AgentName, task.Dir = old.Agent, old.AgentName, old.Dir
		task.Worked, task.Recheck = holds, holds
	}
	for i := range tasks {
		visit(&tasks[i])
	}
}

func byName(tasks []store.Task) map[string]*store.Task {
	named := make(map[string]*store.Task, len(tasks))
	for i := range tasks {
		named[tasks[i].Spec.Name] = &tasks[i]
	}
	return named
}
