// Package land takes the work in an agent's worktree through the steps of a landing, gives it back
// to the agent where it does not fit, and has the landings onto one branch take turns.
package land

import (
	"context"
	"sync"

	"agentd/internal/git"
	"agentd/internal/git/worktree"
	"agentd/rpc"
)

// MaxFixes is how often a person's landing goes back to the agent.
const MaxFixes = 3

// Agent is what a landing needs of the agent whose work it lands.
type Agent interface {
	// Now returns its state.
	Now() rpc.Agent
	// Worker returns an agent, this one or another, that has or is about to have a turn under root, or nil.
	Worker(root string) *rpc.Agent
	// Ask sends a message, and returns it once it has failed or its turn has ended. If ctx ends first, it withdraws it if it can.
	Ask(ctx context.Context, text string) (rpc.Message, error)
	// AwaitRest returns once it has no turn, and none to come.
	AwaitRest(ctx context.Context) error
	// Remove removes it, with the worktree in which g runs unless g is nil. It says where work was kept.
	Remove(g *worktree.Git, force bool) (kept string, err error)
}

// Request is one landing.
type Request struct {
	// Of the params, Check is the command to run, and Fixes stands in for Fix.
	rpc.LandParams
	Fixes int
	// AtRoot has the check run at the worktree's root, and not in the agent's directory.
	AtRoot bool
	Agent  Agent
	// Git runs in the agent's directory.
	Git git.Git
	// Folder is for this agent's journal, and CheckLog is the file for the check's whole output.
	Folder, CheckLog string
	// Untrusted is the reason why Check may not run, or nil.
	Untrusted error
	// Progress hears of each step, and of the check's output.
	Progress func(rpc.LandProgress)
	// Landed, which may be nil, hears where the target is, before the agent is removed.
	Landed func(commit string)
}

// Lander runs all of a daemon's landings. The zero Lander is ready.
type Lander struct {
	mu sync.Mutex
	// claimed has the ids of the agents and the roots of the worktrees that are being landed.
	claimed map[string]bool
	// turns has, for each target that a landing holds, a channel that closes when it lets go.
	turns map[target]chan struct{}
}

type target struct{ repository, branch string }

// Busy reports whether a worktree is being landed.
func (l *Lander) Busy(root string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.claimed[root]
}

// claim keeps a second landing away from an agent and its worktree. The root is empty if that has gone.
func (l *Lander) claim(agent rpc.Agent, root string) (release func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.claimed[agent.ID] || l.claimed[root] {
		return nil, errBusy(agent.Name)
	}
	if l.claimed == nil {
		l.claimed = map[string]bool{}
	}
	l.claimed[agent.ID], l.claimed[root] = true, root != ""
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.claimed, agent.ID)
		delete(l.claimed, root)
	}, nil
}

func errBusy(name string) error {
	return rpc.Errorf(rpc.CodeRefused, "busy", "the worktree of %s is being landed already", name)
}

// awaitTurn returns once no other landing holds the target. It calls waiting first if one does.
func (l *Lander) awaitTurn(ctx context.Context, t target, waiting func()) (release func(), err error) {
	waiting = sync.OnceFunc(waiting)
	for {
		l.mu.Lock()
		held := l.turns[t]
		if held == nil {
			break
		}
		l.mu.Unlock()
		waiting()
		select {
		case <-held:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	defer l.mu.Unlock()
	if l.turns == nil {
		l.turns = map[target]chan struct{}{}
	}
	mine := make(chan struct{})
	l.turns[t] = mine
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.turns, t)
		close(mine)
	}, nil
}
