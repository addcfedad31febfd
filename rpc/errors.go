package rpc

import (
	"errors"
	"fmt"
)

// Code is a stable JSON-RPC error code.
type Code int

// The codes. The first five are JSON-RPC's own.
const (
	CodeParse          Code = -32700
	CodeInvalidRequest Code = -32600
	CodeUnknownMethod  Code = -32601
	CodeInvalidParams  Code = -32602
	CodeInternal       Code = -32603
	CodeCancelled      Code = -32800

	CodeFailed   Code = 1001
	CodeTimeout  Code = 1003
	CodeNotFound Code = 1004
	CodeRefused  Code = 1005
	CodeVersion  Code = 1006
)

// Error is a refusal or a failure. On the wire, Reason is data.reason.
type Error struct {
	Code Code
	// Reason is one stable lowerCamelCase word.
	Reason string
	// Message names the cause and says what to do next.
	Message string
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an Error.
func Errorf(code Code, reason, format string, args ...any) *Error {
	return &Error{Code: code, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// AsError returns the Error in err's chain, or else one with CodeFailed.
func AsError(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return &Error{Code: CodeFailed, Reason: "failed", Message: err.Error()}
}
