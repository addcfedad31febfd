package rpc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"strings"

	fastjson "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"
)

// encode writes v on one line. Invalid UTF-8 becomes U+FFFD, and nil becomes nothing.
func encode(v any) (jsonrpc2.RawMessage, error) {
	if v == nil {
		return nil, nil
	}
	if content, ok := v.(Content); ok {
		// A file may have many megabytes, over which encoding/json would take nearly twice as long.
		return fastjson.Marshal(content, jsontext.AllowInvalidUTF8(true), jsontext.EscapeForJS(true))
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// decode reads a result. A list of agents is long and often asked for, so it gets the faster
// decoder, which is told to accept all that the other one does.
func decode(encoded []byte, result any) error {
	if list, ok := result.(*AgentList); ok {
		return fastjson.Unmarshal(encoded, list,
			fastjson.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	}
	return json.Unmarshal(encoded, result)
}

type errorData struct {
	Reason string `json:"reason"`
}

func errorReply(id jsonrpc2.ID, err error) []byte {
	known, ok := errors.AsType[*Error](err)
	switch {
	case ok:
	case errors.Is(err, context.Canceled):
		known = Errorf(CodeCancelled, "cancelled", "the request was cancelled")
	case errors.Is(err, context.DeadlineExceeded):
		known = Errorf(CodeTimeout, "timeout", "the request timed out")
	default:
		known = AsError(err)
	}
	data, _ := encode(errorData{known.Reason})
	return jsonrpc2.AppendResponse(nil, id, nil, &jsonrpc2.Error{
		Code: jsonrpc2.Code(known.Code), Message: strings.ToValidUTF8(known.Message, "\ufffd"), Data: data,
	})
}

func fromWire(err error) error {
	wire, ok := errors.AsType[*jsonrpc2.Error](err)
	if !ok {
		return err
	}
	var data errorData
	_ = json.Unmarshal(wire.Data, &data) // another server's error may have no reason
	return &Error{Code: Code(wire.Code), Reason: data.Reason, Message: wire.Message}
}

// idIn returns the "id" of a JSON object, or the null id if it has no usable one.
func idIn(object []byte) jsonrpc2.ID {
	var numbered struct{ ID *int64 }
	if json.Unmarshal(object, &numbered) == nil && numbered.ID != nil {
		return jsonrpc2.NewNumberID(*numbered.ID)
	}
	var named struct{ ID *string }
	if json.Unmarshal(object, &named) == nil && named.ID != nil {
		return jsonrpc2.NewStringID(*named.ID)
	}
	return jsonrpc2.ID{}
}
