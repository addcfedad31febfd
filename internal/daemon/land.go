package daemon

import "agentd/rpc"

var errCannotLand error = rpc.Errorf(rpc.CodeUnknownMethod, "unknownMethod", "this build declares the method, but cannot carry it out")

func (d *daemon) land(*call, rpc.LandParams) (rpc.Landing, error) { return rpc.Landing{}, errCannotLand }

func (d *daemon) prune(*call, rpc.PruneParams) (rpc.PruneResult, error) {
	return rpc.PruneResult{}, errCannotLand
}

func (d *daemon) getProject(*call, rpc.ProjectParams) (rpc.Project, error) {
	return rpc.Project{}, errCannotLand
}

func (d *daemon) trustProject(*call, rpc.TrustParams) (rpc.Project, error) {
	return rpc.Project{}, errCannotLand
}
