package daemon

import (
	"testing"

	"agentd/rpc"
)

func TestEveryRequestHasAHandlerOfItsTypes(t *testing.T) {
	for _, method := range rpc.Requests() {
		if h := handlers()[method.Name]; h.params != method.Params || h.result != method.Result {
			t.Errorf("%s is handled as %v → %v, but declared as %v → %v", method.Name, h.params, h.result, method.Params, method.Result)
		}
	}
	if len(handlers()) != len(rpc.Requests()) {
		t.Errorf("there are %d handlers for %d requests", len(handlers()), len(rpc.Requests()))
	}
}
