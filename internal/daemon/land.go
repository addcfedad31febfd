package daemon

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"agentd/internal/config/project"
	"agentd/internal/daemon/land"
	"agentd/internal/git"
	"agentd/internal/git/worktree"
	"agentd/rpc"
)

func (d *daemon) land(c *call, params rpc.LandParams) (rpc.Landing, error) {
	request, err := d.landRequest(c, params)
	if err != nil {
		return rpc.Landing{}, err
	}
	if params.Fix {
		request.Fixes = land.MaxFixes
	}
	request.Progress = func(progress rpc.LandProgress) { c.Conn.Notify(rpc.MethodAgentLandProgress, progress) }
	return d.lander.Land(c, request)
}

func (d *daemon) landRequest(c *call, params rpc.LandParams) (request land.Request, err error) {
	switch params.Message = strings.TrimSpace(params.Message); {
	case params.NoCheck && params.Check != "":
		return request, rpc.Errorf(rpc.CodeInvalidParams, "invalidParams", "give a check or ask for none, but not both")
	case strings.ContainsRune(params.Message+params.Check+params.Into, 0):
		return request, rpc.Errorf(rpc.CodeInvalidParams, "invalidParams", "the message, the check and the target cannot hold a NUL character")
	}
	r, err := d.managed(params.Agent)
	if err != nil {
		return request, err
	}
	if err := r.checkNotHandedOver(); err != nil {
		return request, err
	}
	env, err := c.clientEnv(params.Env)
	if err != nil {
		return request, err
	}
	g, err := clientGit(r.snapshot.Load().WorktreeDir, env)
	if err != nil {
		return request, err
	}
	folder := d.landingFolder(r.id)
	request = land.Request{LandParams: params, Agent: landedAgent{r}, Git: git.Git(g), Folder: folder, CheckLog: filepath.Join(folder, "check.log")}
	if params.Check != "" || params.NoCheck {
		return request, nil
	}
	settings, err := d.trust().Read(g.Dir)
	if settings.Check != "" {
		request.Check, request.AtRoot, request.Untrusted = settings.Check, true, project.Require(settings)
	}
	return request, err
}

// landingFolder holds the journal of an agent's landing, and the output of its check.
func (d *daemon) landingFolder(id string) string { return filepath.Join(d.Paths.State, "landings", id) }

func (d *daemon) forgetLanding(id string) {
	d.logFailure("deleting the record of a landing", os.RemoveAll(d.landingFolder(id)))
}

// landedAgent lets a landing do what a client could.
type landedAgent struct{ r *runner }

func (a landedAgent) Now() rpc.Agent { return a.r.shown() }

func (a landedAgent) Worker(root string) *rpc.Agent {
	agents, _ := a.r.d.roster(rpc.ListParams{Local: true})
	for _, other := range agents {
		if atWork(&other) && worktree.Contains(root, other.Cwd) {
			return &other
		}
	}
	return nil
}

// atWork reports whether an agent has a turn, or a message that will start one.
func atWork(a *rpc.Agent) bool {
	inTurn := a.Activity == rpc.ActivityWorking || a.Activity == rpc.ActivityWaiting || a.Managed && a.Turn == rpc.TurnRunning
	return a.Process != rpc.ProcessExited && (inTurn || a.Queued > 0 && !a.Paused)
}

func (a landedAgent) Ask(ctx context.Context, text string) (rpc.Message, error) {
	host := planHost{a.r.d}
	sent, err := host.Send(rpc.SendParams{Agent: a.r.id, Text: text})
	if err != nil {
		return sent, err
	}
	// Left in the queue, it would go in when it is no longer true.
	defer host.Cancel(sent.ID)
	return host.AwaitTurn(ctx, sent.ID)
}

func (a landedAgent) AwaitRest(ctx context.Context) error {
	_, err := planHost{a.r.d}.AwaitAgent(ctx, a.r.id, func(agent *rpc.Agent) bool { return !atWork(agent) })
	return cmp.Or(ctx.Err(), err)
}

func (a landedAgent) Remove(g *worktree.Git, force bool) (kept string, err error) {
	r := a.r
	_, err = r.remove(func() (err error) {
		if g != nil {
			removal := worktree.Removal{Git: *g, Force: force, User: func(root string) string { return r.d.otherUser(root, false, r.withPredecessors()...) }}
			kept, err = r.d.removeWorktree(r.d.ctx, r, removal)
		}
		return err
	})
	if err == nil {
		r.removePredecessors()
	}
	return kept, err
}
