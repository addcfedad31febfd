package daemon

import (
	"errors"

	"agentd/rpc"
)

func (d *daemon) getReview(*call, rpc.AgentParams) (result rpc.Review, err error) {
	return result, errors.ErrUnsupported
}

func (d *daemon) addComment(*call, rpc.CommentParams) (result rpc.Comment, err error) {
	return result, errors.ErrUnsupported
}

func (d *daemon) editComment(*call, rpc.CommentEditParams) (result rpc.Comment, err error) {
	return result, errors.ErrUnsupported
}

func (d *daemon) deleteComment(*call, rpc.CommentDeleteParams) (result rpc.Review, err error) {
	return result, errors.ErrUnsupported
}

func (d *daemon) sendReview(*call, rpc.ReviewSendParams) (result rpc.Message, err error) {
	return result, errors.ErrUnsupported
}

func (d *daemon) acceptReview(*call, rpc.ReviewAcceptParams) (result rpc.Agent, err error) {
	return result, errors.ErrUnsupported
}

func (d *daemon) discardReview(*call, rpc.AgentParams) (result rpc.Review, err error) {
	return result, errors.ErrUnsupported
}
