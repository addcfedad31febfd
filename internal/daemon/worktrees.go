package daemon

import (
	"agentd/internal/worktree"
	"agentd/rpc"
	"agentd/store"
)

// clientGit returns the git on a client's PATH.
func clientGit(dir string, env rpc.Env) (worktree.Git, error) {
	program, err := findProgram("git", env, "/")
	return worktree.Git{Program: program, Dir: dir, Env: env}, err
}

// checkProgram finds a launch's program, before anything is made for it.
func (d *daemon) checkProgram(launch store.Launch, env rpc.Env) error {
	cfg, _ := d.settings.current()
	_, err := findProgram(launch.Command[0], d.agentEnv(env, &store.Agent{Launch: launch}, cfg), launch.Cwd)
	return err
}

// openWorktree readies the worktree for an agent that is being started, and shows the client its set-up.
func (d *daemon) openWorktree(c *call, name string, launch store.Launch, env rpc.Env, want rpc.Worktree) (dir string, release func(), err error) {
	if err := d.checkProgram(launch, env); err != nil {
		return "", nil, err
	}
	git, err := clientGit(launch.Cwd, env)
	if err != nil {
		return "", nil, err
	}
	c.Detach()
	return d.worktrees.Open(c, git, want, func(text string) {
		if c.Conn != nil {
			c.Conn.Notify(rpc.MethodAgentSetupOutput, rpc.SetupOutput{Name: name, Branch: want.Branch, Text: text})
		}
	})
}

// endWithWorktree stops an agent and removes its worktree. It lets go of the lock meanwhile.
func (d *daemon) endWithWorktree(c *call, a *agent, params rpc.RemoveParams) error {
	env, err := c.clientEnv(params.Env)
	if err != nil {
		return err
	}
	git, err := clientGit(a.Launch.Cwd, env)
	if err != nil {
		return err
	}
	id := a.ID
	removal := worktree.Removal{Git: git, Force: params.Force, User: func(root string) string { return d.otherUser(root, id, params.Force) }}
	d.mu.Unlock()
	err = d.worktrees.Check(c, removal)
	d.mu.Lock()
	if err == nil {
		err = d.endHolder(d.ctx, a)
	}
	if err != nil {
		return err
	}
	d.mu.Unlock()
	defer d.mu.Lock()
	return d.worktrees.Remove(d.ctx, removal)
}

// otherUser names an agent but one that runs under root or, short of force, could be resumed there.
func (d *daemon) otherUser(root, but string, force bool) string {
	agents, _ := d.roster(rpc.ListParams{Local: true})
	for _, other := range agents {
		uses := other.PID != 0 || other.Matches("active") || (other.Managed && (!force || other.Process != rpc.ProcessExited))
		if uses && other.ID != but && worktree.Contains(root, other.Cwd) {
			return other.Name
		}
	}
	return ""
}
