package aca

import (
	"strconv"
	"testing"
	"time"

	"agentd/rpc"
)

func TestAnAnnouncedCallCountsOnceAndUntilItsResult(t *testing.T) {
	var session Session
	var at time.Time
	for n := range 3 * keptResults {
		call := Call{ID: strconv.Itoa(n), Doing: rpc.DoingReading}
		before := session.Clone()
		want := func(when string, of *Session, calls int) {
			t.Helper()
			if got := of.With(call).Calls; len(got) != calls {
				t.Fatalf("call %d, %s: %+v", n, when, got)
			}
		}
		want("not written", &session, 1)
		session.Called(call, at)
		want("written", &session, 1)
		session.Returned(call.ID, at)
		want("returned", &session, 0)
		want("in an earlier clone", &before, 1)
	}
	if len(session.Results) != keptResults {
		t.Errorf("%d results are kept", len(session.Results))
	}
}
