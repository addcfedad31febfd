package daemon

import (
	"context"
	"slices"
	"strings"

	"agentd/internal/git/gitplace"
	"agentd/internal/git/worktree"
	"agentd/rpc"
	"agentd/store"
)

// openWorktree readies the worktree for an agent that is being started, and shows the client its set-up.
func (d *daemon) openWorktree(c *call, name string, what store.Launch, env rpc.Env, want rpc.Worktree) (dir string, release func(), err error) {
	if err := d.launcher().CheckProgram(what, env); err != nil {
		return "", nil, err
	}
	git, err := clientGit(what.Cwd, env)
	if err != nil {
		return "", nil, err
	}
	c.Detach()
	if want, err = d.withProjectSetup(what.Cwd, want); err != nil {
		return "", nil, err
	}
	if dir, release, err = d.worktrees.Open(c, git, want, c.setupOutput(name, want.Branch)); err == nil {
		note := worktree.NoteOf(gitplace.Of(dir))
		// An empty list, unlike none, replaces the set-up that was noted before.
		note.Setup = append([]string{}, want.Setup...)
		d.logFailure("noting a worktree", d.noteWorktree(note))
	}
	return dir, release, err
}

func (c *call) setupOutput(name, branch string) func(string) {
	return func(text string) {
		if c.Conn != nil {
			c.Conn.Notify(rpc.MethodAgentSetupOutput, rpc.SetupOutput{Name: name, Branch: branch, Text: text})
		}
	}
}

func (d *daemon) noteWorktree(note worktree.Note) error {
	return d.store.PutWorktree(store.Worktree(note))
}

// reopenWorktree makes the worktree that held a directory again, if it has gone. With or without
// one, release must be called once the agent has started.
func (d *daemon) reopenWorktree(c *call, record store.Agent, dir string, env rpc.Env) (release func(), err error) {
	stored, found, err := d.store.WorktreeOf(dir)
	note := worktree.Note(stored)
	if err != nil || !found || !note.Gone() {
		return func() {}, err
	}
	git, err := clientGit(dir, env)
	if err != nil {
		return nil, err
	}
	defer d.places.forget(dir)
	return d.worktrees.Reopen(c, git, note, c.setupOutput(record.Name, note.Branch))
}

// endWithWorktree stops an agent and removes its worktree. It says where it has kept what only the worktree had.
func (d *daemon) endWithWorktree(c *call, r *runner, params rpc.RemoveParams) (kept string, err error) {
	env, err := c.clientEnv(params.Env)
	if err != nil {
		return "", err
	}
	git, err := clientGit(r.snapshot.Load().WorktreeDir, env)
	if err != nil {
		return "", err
	}
	if d.lander.Busy(gitplace.Of(git.Dir).Checkout) {
		return "", rpc.Errorf(rpc.CodeRefused, "busy", "the worktree of %s is being landed; end that first", r.shown().Name)
	}
	user := func(root string) string { return d.otherUser(root, params.Force, r.withPredecessors()...) }
	return d.removeWorktree(c, r, worktree.Removal{Git: git, Force: params.Force, User: user})
}

// removeWorktree stops an agent once nothing stands in the way of a removal, and then carries that out.
func (d *daemon) removeWorktree(ctx context.Context, r *runner, removal worktree.Removal) (kept string, err error) {
	if err = d.worktrees.Check(ctx, removal); err == nil {
		err = r.endHolder(d.ctx)
	}
	if err != nil {
		return "", err
	}
	removed, err := d.worktrees.Remove(d.ctx, removal)
	if err != nil {
		return "", err
	}
	d.logFailure("noting a worktree", r.saver.then(func() error { return d.noteWorktree(removed.Note) }))
	if len(removed.Kept) > 0 {
		kept = "what only the worktree had is kept in " + strings.Join(removed.Kept, " and ")
	}
	return kept, nil
}

// otherUser names an agent that runs under root, or nothing if there is none. Without force, one that could be
// resumed there counts too. The agents whose ids are in but do not count.
func (d *daemon) otherUser(root string, force bool, but ...string) string {
	agents, _ := d.roster(rpc.ListParams{Local: true})
	for _, other := range agents {
		uses := other.PID != 0 || other.Matches("active") || (other.Managed && (!force || other.Process != rpc.ProcessExited))
		if uses && !slices.Contains(but, other.ID) && worktree.Contains(root, other.Cwd) {
			return other.Name
		}
	}
	return ""
}
