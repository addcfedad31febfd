// Package attach connects people's terminals to an agent's.
package attach

import (
	"net"

	"agentd/internal/screen"
)

// Host is the holder, as a Hub sees it.
type Host interface {
	// WithScreen runs a function with output paused.
	WithScreen(func(*screen.Terminal))
	// Type takes a person's keys, paste or mouse. It may hold them back, and never blocks.
	Type(keys []byte)
	// Report takes what a terminal sends by itself, which is not typing.
	Report(p []byte)
	Resize(cols, rows int)
	// Viewers says how many people are attached.
	Viewers(n int)
}

// Hub serves the clients of one agent's terminal. It serves none yet.
type Hub struct{ host Host }

// NewHub returns a hub with no clients.
func NewHub(host Host) *Hub { return &Hub{host: host} }

// Serve serves one client until it leaves.
func (h *Hub) Serve(conn net.Conn) { _ = conn.Close() }

// Output passes on the agent's output.
func (h *Hub) Output(raw, forward []byte) {}

// Input passes on what was written to the agent.
func (h *Hub) Input(p []byte) {}

// Resized passes on a new size.
func (h *Hub) Resized(cols, rows int) {}

// Exited tells clients that the agent has exited.
func (h *Hub) Exited(code int) {}

// Close ends every client.
func (h *Hub) Close() {}
