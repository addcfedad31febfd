package daemon

import (
	"cmp"
	"errors"
	"fmt"

	"agentd/internal/git"
	"agentd/internal/git/gitplace"
	"agentd/internal/git/worktree"
	"agentd/rpc"
)

// leftover is a worktree, which may have gone, with the agents that have exited in it.
type leftover struct {
	note   worktree.Note
	agents []*runner
}

func (d *daemon) prune(c *call, params rpc.PruneParams) (rpc.PruneResult, error) {
	result := rpc.PruneResult{Removed: []rpc.Pruned{}, Kept: []rpc.Pruned{}}
	env, err := c.clientEnv(params.Env)
	if err != nil {
		return result, err
	}
	for _, tree := range d.leftovers() {
		removal, refusal := d.vetLeftover(c, tree, env)
		for i, r := range tree.agents {
			if c.Err() != nil {
				return result, c.Err()
			}
			pruned := rpc.Pruned{Agent: r.id, Name: r.shown().Name, Branch: tree.note.Branch, Worktree: tree.note.Root}
			if refusal == nil && !params.DryRun {
				_, refusal = r.remove(func() (err error) {
					// It may have been resumed meanwhile. The worktree goes with the last of its agents.
					if err = vetExited(r); err == nil && i == len(tree.agents)-1 && !tree.note.Gone() {
						pruned.Why, err = d.removeWorktree(c, r, removal)
					}
					return err
				})
			}
			if refusal == nil {
				result.Removed = append(result.Removed, pruned)
			} else {
				pruned.Why = refusal.Error()
				result.Kept = append(result.Kept, pruned)
			}
		}
	}
	return result, nil
}

// leftovers returns the worktrees in which agents have exited.
func (d *daemon) leftovers() (all []*leftover) {
	byRoot := map[string]*leftover{}
	for _, r := range d.runners() {
		s := r.snapshot.Load()
		if s.Agent.Process != rpc.ProcessExited {
			continue
		}
		place := gitplace.Of(s.WorktreeDir)
		note := worktree.NoteOf(place)
		if !place.Linked {
			stored, found, _ := d.store.WorktreeOf(s.WorktreeDir)
			if note = worktree.Note(stored); !found {
				continue
			}
		}
		if byRoot[note.Root] == nil {
			byRoot[note.Root] = &leftover{note: note}
			all = append(all, byRoot[note.Root])
		}
		byRoot[note.Root].agents = append(byRoot[note.Root].agents, r)
	}
	return all
}

// vetLeftover says why a worktree and its agents are to stay, or else returns how to remove it.
func (d *daemon) vetLeftover(c *call, tree *leftover, env rpc.Env) (removal worktree.Removal, err error) {
	var ids []string
	for _, r := range tree.agents {
		if err := vetExited(r); err != nil {
			return removal, err
		}
		ids = append(ids, r.id)
	}
	note, dir := tree.note, tree.note.Root
	if note.Gone() {
		dir = note.Repository
	}
	g, err := clientGit(dir, env)
	if err != nil {
		return removal, err
	}
	tip := git.Git(g).Commit(c, cmp.Or(note.Commit, "HEAD"))
	if note.Branch != "" {
		tip = git.Git(g).Commit(c, "refs/heads/"+note.Branch)
	}
	switch {
	case d.lander.Busy(note.Root):
		return removal, errors.New("it is being landed")
	case tip == "":
		return removal, errors.New("its branch has gone, so nothing tells whether its work was merged")
	case !g.Merged(c, tip, note.Branch):
		return removal, fmt.Errorf("its work is not merged into %s", cmp.Or(g.Target(c, note.Branch), "another branch"))
	case note.Gone():
		return removal, nil
	}
	removal = worktree.Removal{Git: g, User: func(root string) string { return d.otherUser(root, false, ids...) }}
	if err = d.worktrees.Check(c, removal); err != nil && rpc.AsError(err).Reason == "uncommitted" {
		err = errors.New("its worktree has uncommitted work")
	}
	return removal, err
}

func vetExited(r *runner) error {
	switch shown := r.shown(); {
	case shown.Process != rpc.ProcessExited:
		return fmt.Errorf("%s runs again", shown.Name)
	case shown.Queued > 0:
		return fmt.Errorf("%s has messages that wait for agentd resume", shown.Name)
	}
	return nil
}
