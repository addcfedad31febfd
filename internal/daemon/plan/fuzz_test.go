package plan

import (
	"slices"
	"testing"

	"agentd/store"
)

func FuzzEveryPlanThatIsTakenCanFinish(f *testing.F) {
	f.Add("parallel = 2\n" + table("a", "") + table("b", "after = 'a'") + table("c", "after = ['a', 'B']"))
	f.Add(table("a", "after = 'b'") + table("b", "after = 'a'"))
	f.Fuzz(func(t *testing.T, text string) {
		plan, err := Parse("no-such-plan.toml", text, anything)
		if err != nil {
			return
		}
		done := map[string]bool{}
		for range plan.Tasks {
			i := slices.IndexFunc(plan.Tasks, func(task store.Task) bool {
				return !done[task.Spec.Name] && !slices.ContainsFunc(task.Spec.After, func(name string) bool { return !done[name] })
			})
			if i < 0 || plan.Parallel < 1 {
				t.Fatalf("no task can start after %v", done)
			}
			done[plan.Tasks[i].Spec.Name] = true
		}
	})
}
