package rpc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"reflect"

	"go.lsp.dev/jsonrpc2"
)

// Handler answers a request or takes a notification, whose result and error are ignored.
// A connection's handlers run one at a time, in wire order, until they call Detach; one
// that waits must do so. ctx ends on $/cancelRequest, with the connection, and after the reply.
type Handler func(ctx context.Context, req *Request) (any, error)

// Request is a call or a notification from the peer.
type Request struct {
	Method string
	Params json.RawMessage
	Conn   *Conn

	id         jsonrpc2.ID
	cancel     context.CancelFunc
	detach     func()
	afterReply []func()
}

// Detach lets the connection go on to later messages while this handler runs.
func (r *Request) Detach() {
	if r.detach != nil {
		r.detach()
	}
}

// AfterReply runs f once the reply is queued, so that what f sends follows it.
func (r *Request) AfterReply(f func()) { r.afterReply = append(r.afterReply, f) }

// Decode reads the params into v. Its error has CodeInvalidParams and names the field.
// Absent and null params mean {}, as does [], which is how Lua writes an empty table.
func (r *Request) Decode(v any) error {
	params := bytes.TrimSpace(r.Params)
	if len(params) == 0 || params[0] == '[' && string(bytes.TrimSpace(params[1:])) == "]" {
		return nil
	}
	err := json.Unmarshal(params, v)
	if err == nil {
		return nil
	}
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return Errorf(CodeInvalidParams, "invalidParams", "%s: %v", r.Method, err)
	}
	field := wrong.Field
	if field == "" {
		field = "params"
	}
	return Errorf(CodeInvalidParams, "invalidParams", "%s: in %s, expected %s but got %s", r.Method, field, jsonTypeOf(wrong.Type), wrong.Value)
}

func jsonTypeOf(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "an array"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Float32, reflect.Float64:
		return "a number"
	default:
		return "a whole number"
	}
}
