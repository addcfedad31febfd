package daemon

import "agentd/rpc"

func (d *daemon) search(*call, rpc.SearchParams) (rpc.SearchResult, error) {
	return rpc.SearchResult{}, rpc.Errorf(rpc.CodeFailed, "failed", "this build cannot search yet")
}
