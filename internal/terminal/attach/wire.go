package attach

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"agentd/rpc"
)

// version is the stream's. A holder outlives upgrades, so each side states its own first
// and it is the newer one's job to speak the older's. A new kind of frame or a new field
// needs no new version, as both sides skip what they do not know.
const version = 1

// A frame is a kind, the payload's length in four bytes, and the payload.
type frame struct {
	kind    byte
	payload []byte
}

const (
	frameHeader = 5
	maxPayload  = 1 << 20
)

// The kinds of frame, and their payloads.
const (
	// From both sides.
	kindHello  = 'H' // hello
	kindResize = 'R' // size: the agent's, or the client's window's

	// From the holder.
	kindBegin   = 'B' // size: forget the screen; output that draws it anew follows
	kindPainted = 'P' // that drawing is complete
	kindOutput  = 'O' // bytes
	kindInput   = 'I' // bytes that were written to the agent, for a recorder
	kindExited  = 'X' // the exit code; the last frame
	kindRefused = 'E' // text that says why; the last frame

	// From the client.
	kindKeys   = 'K' // bytes
	kindReport = 'F' // bytes that the terminal sent by itself
	kindTheme  = 'T' // screen.Theme
)

// FirstBytes is how a holder's stream begins: a hello, whose length fits in one byte.
const FirstBytes = string(kindHello) + "\x00\x00\x00"

// What a client has come for.
const (
	roleAttach = "attach"
	rolePeek   = "peek"
	roleRecord = "record"
)

type hello struct {
	Version int `json:"version"`

	// From the client.
	Role    string `json:"role,omitempty"`
	Size    size   `json:"size,omitzero"`
	History bool   `json:"history,omitempty"`
}

// size is in cells. A window's is zero if it is not known.
type size struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
}

func (s size) known() bool { return s.Cols > 0 && s.Rows > 0 }

func (s size) clamped() size { return size{min(s.Cols, rpc.MaxCols), min(s.Rows, rpc.MaxRows)} }

func appendFrame(out []byte, kind byte, payload []byte) []byte {
	return append(binary.BigEndian.AppendUint32(append(out, kind), uint32(len(payload))), payload...)
}

// appendBytes appends as many frames as the bytes need.
func appendBytes(out []byte, kind byte, p []byte) []byte {
	for chunk := range slices.Chunk(p, maxPayload) {
		out = appendFrame(out, kind, chunk)
	}
	return out
}

func appendJSON(out []byte, kind byte, value any) []byte {
	return appendFrame(out, kind, encode(value))
}

func encode(value any) []byte {
	payload, _ := json.Marshal(value) // Only plain structs and numbers come here.
	return payload
}

func readFrame(r io.Reader) (frame, error) {
	var header [frameHeader]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return frame{}, err
	}
	length := binary.BigEndian.Uint32(header[1:])
	if length > maxPayload {
		return frame{}, fmt.Errorf("a frame of %d bytes is over the limit of %d", length, maxPayload)
	}
	f := frame{header[0], make([]byte, length)}
	_, err := io.ReadFull(r, f.payload)
	return f, err
}

func (f frame) decode(value any) error {
	if err := json.Unmarshal(f.payload, value); err != nil {
		return fmt.Errorf("a damaged %q frame: %w", f.kind, err)
	}
	return nil
}

// screenSize decodes the agent's size.
func (f frame) screenSize() (size, error) {
	var s size
	if err := f.decode(&s); err != nil {
		return s, err
	}
	if !s.known() || s != s.clamped() {
		return s, fmt.Errorf("a screen of %dx%d cells is outside the limits", s.Cols, s.Rows)
	}
	return s, nil
}

func readHello(r io.Reader) (hello, error) {
	var h hello
	f, err := readFrame(r)
	if err != nil {
		return h, err
	}
	if f.kind != kindHello {
		return h, fmt.Errorf("the stream starts with a %q frame, not a hello", f.kind)
	}
	return h, f.decode(&h)
}
