package daemon

import (
	"errors"

	"agentd/rpc"
)

func (d *daemon) undo(*call, rpc.UndoParams) (result rpc.Undo, err error) {
	return result, errors.ErrUnsupported
}

func (d *daemon) redo(*call, rpc.RedoParams) (result rpc.Undo, err error) {
	return result, errors.ErrUnsupported
}
