package daemon

import "agentd/rpc"

func (d *daemon) readLog(*call, rpc.LogParams) (rpc.LogPage, error) {
	return rpc.LogPage{}, rpc.Errorf(rpc.CodeUnknownMethod, "unknownMethod", "this build cannot read a conversation yet")
}
