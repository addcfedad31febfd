package daemon

import "agentd/rpc"

var errCannotDiff error = rpc.Errorf(rpc.CodeUnknownMethod, "unknownMethod", "this build declares the method, but cannot carry it out")

func (d *daemon) diff(*call, rpc.DiffParams) (rpc.Diff, error) { return rpc.Diff{}, errCannotDiff }

func (d *daemon) fileContent(*call, rpc.FileParams) (rpc.Content, error) {
	return rpc.Content{}, errCannotDiff
}
