// Package rpc is agentd's protocol: the wire types, the methods, the error
// codes, a guarded JSON-RPC 2.0 transport and a client.
//
// Ids are strings. An absent value is left out, never null; booleans and
// counts are always present. Times are RFC 3339 in UTC. Clients ignore fields,
// words and notifications that they do not know.
package rpc

// ProtocolVersion is exchanged by initialize.
const ProtocolVersion = 1

// Limits past which a request is refused.
const (
	MaxMessageBytes = 1 << 20
	MaxFrameBytes   = 8 << 20
	MaxQueued       = 1000
	MaxCols         = 1000
	MaxRows         = 500
)
