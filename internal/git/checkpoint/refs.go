package checkpoint

import (
	"context"
	"strconv"
	"strings"

	"agentd/internal/git"
)

// Refs returns the folder of an agent's refs. All that is in it goes a week after the agent.
func Refs(agent string) string { return "refs/agentd/agents/" + agent + "/" }

// TurnRef returns the ref that keeps a turn's checkpoints.
func TurnRef(agent string, turn int) string { return Refs(agent) + "turn/" + strconv.Itoa(turn) }

// Keep saves trees from git's gc. The ref names a commit of the last, whose parent is one of the tree before, and so on.
func Keep(ctx context.Context, g git.Git, ref, subject string, trees ...string) error {
	var parents []string
	for _, tree := range trees {
		commit, err := g.CommitTree(ctx, tree, subject, parents...)
		if err != nil {
			return err
		}
		parents = []string{commit}
	}
	_, err := quiet(g).Setting("core.logAllRefUpdates=false").Run(ctx, "update-ref", "--no-deref", ref, parents[0])
	return err
}

// Drop deletes the refs with these names, or in these folders.
func Drop(ctx context.Context, g git.Git, refs ...string) error {
	if len(refs) == 0 {
		return nil
	}
	commands, err := g.Run(ctx, append([]string{"for-each-ref", "--format=delete %(refname)"}, refs...)...)
	if err == nil && strings.TrimSpace(commands) != "" {
		_, err = quiet(g).Reading(commands+"\n").Run(ctx, "update-ref", "--no-deref", "--stdin")
	}
	return err
}
