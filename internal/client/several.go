package client

import (
	"context"
	"errors"
	"time"

	"agentd/internal/system/home"
	"agentd/rpc"
)

// outcome is the end of the wait for the agent at one position.
type outcome struct {
	position int
	agent    rpc.Agent
	err      error
}

// awaitEach waits for all the agents at once, so that it misses no state that does not last.
func awaitEach(ctx context.Context, paths home.Paths, names []string, goal string, deadline time.Time) <-chan outcome {
	outcomes := make(chan outcome, len(names))
	for i, name := range names {
		go func() {
			agent, err := AwaitAgent(ctx, paths, rpc.WaitParams{Agent: name, For: goal}, deadline)
			outcomes <- outcome{i, agent, err}
		}()
	}
	return outcomes
}

// AwaitAll returns the agents, in the order of their names, once each has reached the goal. It fails as soon as one cannot.
func AwaitAll(ctx context.Context, paths home.Paths, names []string, goal string, deadline time.Time) ([]rpc.Agent, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	agents, outcomes := make([]rpc.Agent, len(names)), awaitEach(ctx, paths, names, goal, deadline)
	for range names {
		next := <-outcomes
		if next.err != nil {
			return nil, next.err
		}
		agents[next.position] = next.agent
	}
	return agents, nil
}

// AwaitAny returns only the first agent that reaches the goal. It fails once none can, or at once for a name that is wrong.
func AwaitAny(ctx context.Context, paths home.Paths, names []string, goal string, deadline time.Time) ([]rpc.Agent, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// A first look at all makes the answer the same each time, if some are there already.
	looks, looked := make([]outcome, len(names)), awaitEach(ctx, paths, names, goal, time.Now())
	for range names {
		next := <-looked
		if next.err != nil && rpc.AsError(next.err).Code == rpc.CodeNotFound {
			return nil, next.err
		}
		looks[next.position] = next
	}
	for _, look := range looks {
		if look.err == nil {
			return []rpc.Agent{look.agent}, nil
		}
	}
	var failures []error
	outcomes := awaitEach(ctx, paths, names, goal, deadline)
	for range names {
		next := <-outcomes
		if next.err == nil {
			return []rpc.Agent{next.agent}, nil
		}
		// The last to fail is why the wait ended, and gives the exit code.
		failures = append([]error{next.err}, failures...)
	}
	return nil, errors.Join(failures...)
}
