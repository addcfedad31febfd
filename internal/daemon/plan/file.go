package plan

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"agentd/internal/config/tomlfile"
	"agentd/rpc"
	"agentd/store"
)

const (
	defaultParallel = 8
	maxTasks        = 500
	maxRetries      = 10
	maxTimeout      = 365 * 24 * time.Hour
)

type planFile struct {
	Parallel int        `toml:"parallel"`
	Tasks    []taskFile `toml:"task"`
}

type taskFile struct {
	Name     string        `toml:"name"`
	Agent    string        `toml:"agent"`
	Prompt   string        `toml:"prompt"`
	After    tomlfile.List `toml:"after"`
	Worktree string        `toml:"worktree"`
	Base     string        `toml:"base"`
	Setup    tomlfile.List `toml:"setup"`
	Check    string        `toml:"check"`
	Retries  int           `toml:"retries"`
	Timeout  seconds       `toml:"timeout"`
	Land     bool          `toml:"land"`
	Into     string        `toml:"into"`
	Squash   bool          `toml:"squash"`
}

// seconds may also be written as in "1h30m". It is negative for a text that is no length of time.
type seconds float64

func (s *seconds) FromString(text string) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	*s = -1
	if length, err := time.ParseDuration(strings.ToLower(text)); err == nil {
		*s = seconds(length.Seconds())
	}
}

// Vetter says which key of a task keeps it from ever starting, and why.
type Vetter func(store.TaskSpec) (key string, err error)

// Parse reads a plan from text or, if that is empty, from path. Its error names the line of each mistake.
func Parse(path, text string, vet Vetter) (store.Plan, error) {
	content := planFile{Parallel: defaultParallel}
	var file *tomlfile.File
	var err error
	if text == "" {
		file, err = tomlfile.Read(path, &content)
	} else {
		file, err = tomlfile.Decode(path, []byte(text), &content)
	}
	if err != nil {
		return store.Plan{}, badPlan(err)
	}
	if content.Parallel < 1 {
		file.Reject(tomlfile.Key{"parallel"}, "parallel must be 1 or more")
	}
	if len(content.Tasks) == 0 {
		file.Reject(nil, "the plan has no tasks; add a [[task]] with a name, an agent and a prompt")
	}
	if len(content.Tasks) > maxTasks {
		file.Reject(taskKey(maxTasks), "the plan is over the limit of %d tasks", maxTasks)
		return store.Plan{}, badPlan(file.Err())
	}
	needs := resolveNames(file, content.Tasks)
	rejectCycle(file, content.Tasks, needs)

	plan := store.Plan{File: path, Parallel: content.Parallel}
	for i, task := range content.Tasks {
		spec := store.TaskSpec{
			Name: task.Name, Kind: task.Agent, Prompt: task.Prompt, After: task.After, Check: task.Check,
			Worktree: rpc.Worktree{Branch: task.Worktree, Base: task.Base, Setup: task.Setup},
			Retries:  task.Retries, Timeout: time.Duration(float64(task.Timeout) * float64(time.Second)), Land: task.Land, Into: task.Into, Squash: task.Squash,
		}
		rejectIdleKeys(file, i, task)
		if isComplete(file, i, task) {
			if key, err := vet(spec); err != nil {
				file.Reject(taskKey(i, key), "%v", err)
			}
		}
		plan.Tasks = append(plan.Tasks, store.Task{Spec: spec, Progress: store.Progress{State: rpc.TaskPending}})
	}
	if err := file.Err(); err != nil {
		return store.Plan{}, badPlan(err)
	}
	return plan, nil
}

func badPlan(err error) error { return rpc.Errorf(rpc.CodeInvalidParams, "badPlan", "%v", err) }

func taskKey(i int, parts ...string) tomlfile.Key {
	return tomlfile.Key{"task", strconv.Itoa(i)}.With(parts...)
}

func isComplete(file *tomlfile.File, i int, task taskFile) bool {
	complete := true
	for key, value := range map[string]string{"name": task.Name, "agent": task.Agent, "prompt": task.Prompt} {
		if strings.TrimSpace(value) == "" {
			file.Reject(taskKey(i, key), "this task has no %s", key)
			complete = false
		}
	}
	return complete
}

// rejectIdleKeys reports the keys that could have no effect, or not the one that was meant.
func rejectIdleKeys(file *tomlfile.File, i int, task taskFile) {
	for key, given := range map[string]bool{"base": task.Base != "", "setup": len(task.Setup) > 0, "land": task.Land} {
		if given && task.Worktree == "" {
			file.Reject(taskKey(i, key), "%s needs a worktree", key)
		}
	}
	for key, given := range map[string]bool{"into": task.Into != "", "squash": task.Squash} {
		if given && !task.Land {
			file.Reject(taskKey(i, key), "%s needs land = true", key)
		}
	}
	if task.Retries < 0 || task.Retries > maxRetries {
		file.Reject(taskKey(i, "retries"), "retries must be from 0 to %d", maxRetries)
	} else if task.Retries > 0 && task.Check == "" && !task.Land {
		file.Reject(taskKey(i, "retries"), "retries needs a check, or land = true")
	}
	if inRange := task.Timeout >= 0 && float64(task.Timeout) <= maxTimeout.Seconds(); !inRange {
		file.Reject(taskKey(i, "timeout"), `timeout must be a length of time of up to a year, such as 90, "90s" or "1h30m"`)
	}
}

// resolveNames spells each name in after as its task does, and returns the positions of the
// tasks that each task needs, with -1 for an unknown one.
func resolveNames(file *tomlfile.File, tasks []taskFile) [][]int {
	positions := map[string]int{}
	for i, task := range tasks {
		if _, taken := positions[strings.ToLower(task.Name)]; !taken {
			positions[strings.ToLower(task.Name)] = i
		} else if task.Name != "" {
			file.Reject(taskKey(i, "name"), "there is already a task named %.80q", task.Name)
		}
	}
	needs := make([][]int, len(tasks))
	for i, task := range tasks {
		for j, name := range task.After {
			position, known := positions[strings.ToLower(name)]
			if known {
				task.After[j] = tasks[position].Name
			} else {
				position = -1
				file.Reject(taskKey(i, "after", strconv.Itoa(j)), "after names the unknown task %.80q", name)
			}
			needs[i] = append(needs[i], position)
		}
	}
	return needs
}

// rejectCycle reports the first cycle, at the line that closes it.
func rejectCycle(file *tomlfile.File, tasks []taskFile, needs [][]int) {
	cleared := make([]bool, len(tasks))
	var path []string
	var leadsToCycle func(int) bool
	leadsToCycle = func(i int) bool {
		path = append(path, tasks[i].Name)
		for j, need := range needs[i] {
			if need < 0 || cleared[need] {
				continue
			}
			if from := slices.Index(path, tasks[need].Name); from >= 0 {
				file.Reject(taskKey(i, "after", strconv.Itoa(j)), "these tasks form a cycle, so none could start: %s after %.400s",
					tasks[i].Name, strings.Join(path[from:], " after "))
				return true
			}
			if leadsToCycle(need) {
				return true
			}
		}
		path, cleared[i] = path[:len(path)-1], true
		return false
	}
	for i := range tasks {
		if leadsToCycle(i) {
			return
		}
	}
}
