package daemon

import "agentd/rpc"

func (d *daemon) usage(*call, rpc.UsageParams) (rpc.UsageReport, error) {
	return rpc.UsageReport{}, rpc.Errorf(rpc.CodeFailed, "failed", "this build cannot count tokens yet")
}
