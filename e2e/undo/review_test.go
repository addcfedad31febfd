package undo

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"agentd/internal/testrig"
	"agentd/rpc"
)

// followReviews subscribes, and returns what waits until an agent's review has comments at these places.
func followReviews(s *testrig.Sandbox, agent string) (await func(places string)) {
	var mu sync.Mutex
	latest := "nothing"
	conn := s.Connect(func(_ context.Context, req *rpc.Request) (any, error) {
		var change rpc.ReviewChange
		if req.Method == rpc.MethodReviewDidChange && req.Decode(&change) == nil && change.Review.Agent == agent {
			var places []string
			for _, c := range change.Review.Comments {
				places = append(places, c.Place())
			}
			mu.Lock()
			defer mu.Unlock()
			latest = strings.Join(places, " ")
		}
		return nil, nil
	})
	if err := conn.Call(context.Background(), rpc.MethodAgentSubscribe, rpc.SubscribeParams{Reviews: true}, nil); err != nil {
		s.Fatalf("%v", err)
	}
	return func(places string) {
		s.Eventually("comments at "+places, func() bool {
			mu.Lock()
			defer mu.Unlock()
			return latest == places
		})
	}
}

func TestAReviewIsKeptFollowedAndSent(t *testing.T) {
	p := newProject(t)
	p.turn("sub f s/^5$/five/; echo new > g")
	p.want(5, "review api --send", "no comments")
	p.want(0, "comment api g:1 second", "#1 g:1", "| new")
	p.want(0, "comment api "+p.Path("f")+":5-6 first")
	p.want(0, "comment api f:1 dropped")
	p.want(0, "review api --delete 3")
	p.want(4, "review api --delete 3")
	p.want(4, "comment api none:1 text")
	for _, bad := range []string{"comment api f text", "comment api f:2-0 text", "comment api f:21 text", "comment api ../f:1 text", "review api --text t"} {
		p.want(2, bad)
	}

	p.KillDaemon()
	await := followReviews(p.Sandbox, p.api.ID)
	await("f:5-6 g:1")
	p.turn("sub f 1,2d; echo newer > g")
	await("f:3-4 g:1")
	p.want(0, "review api", "g:1 (outdated)")

	p.want(0, "review api --send --text Nearly.")
	p.KillDaemon()
	p.api.WantPrompts("hold gate1", "hold gate2", "Nearly.\n\nPlease address these 2 review comments.\n\n"+
		"1. f:3-4\n```\nfive\n6\n```\nfirst\n\n2. g:1 (these lines have changed since)\n```\nnew\n```\nsecond")
	p.want(0, "review api --json", "[]")
	p.wantToReview()

	p.turn("echo a > a")
	p.turn("echo b > b")
	p.want(0, "comment api a:1 stays", "#4")
	p.MustCall(rpc.MethodReviewAccept, rpc.ReviewAcceptParams{Agent: "api", Through: 4}, nil)
	p.wantToReview("b")

	// A send that is refused leaves the comments and the mark.
	p.Run("stop", "api")
	p.want(5, "review api --send", "has exited")
	p.want(0, "review api", "stays")
	p.want(0, "review api --discard")
	p.wantToReview("b")
	p.want(0, "review api --accept")
	p.wantToReview()
}

func TestOnAnotherMachine(t *testing.T) {
	far := newProject(t)
	far.turn("sub f 1d")
	far.want(0, "comment api f:3 there")
	near := &project{Sandbox: testrig.New(t), t: t}
	command, _ := json.Marshal(append([]string{"env", "-i"}, far.Env.Pairs()...))
	config := near.AgentdHome + "/config.toml"
	near.WriteFile(config, fmt.Sprintf("[hosts.lab]\ncommand = %s\n", command))
	t.Cleanup(func() {
		// The connection would start the far daemon again after its end.
		near.must(os.Remove(config))
		near.Run("list")
	})

	await := followReviews(near.Sandbox, "lab/"+far.api.ID)
	await("f:3")
	near.want(0, "comment lab/api f:7 here")
	await("f:3 f:7")
	near.want(0, "undo lab/api --tell -- f", "Message lab/m-")
	await("f:4 f:8")
	near.want(0, "review lab/api --send", "lab/m-")
	await("")
}
