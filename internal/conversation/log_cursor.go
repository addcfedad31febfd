package conversation

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/crc32"

	"agentd/rpc"
)

// maxWatched is more entries than are ever pending at once.
const maxWatched = 64

// cursor is a place between two entries. It outlives the daemon. The zero cursor is the conversation's start.
type cursor struct {
	Turn turnID `json:"u"`
	// Next is the index, in that turn, of the entry after the place.
	Next int `json:"n"`
	// Watched has a checksum of each entry before the place that may yet change.
	Watched map[int]uint32 `json:"w,omitempty"`
}

// cursorAfter returns the place after a turn's first entries. The last of them is always watched,
// since a CLI may take back a failure by trying again.
func cursorAfter(t *turn, entries []rpc.LogEntry) cursor {
	c := cursor{Turn: t.id, Next: len(entries), Watched: map[int]uint32{}}
	for i := len(entries) - 1; i >= 0 && len(c.Watched) < maxWatched; i-- {
		if entries[i].Pending || i == len(entries)-1 {
			c.Watched[i] = checksum(&entries[i])
		}
	}
	return c
}

// checksum leaves out Input and Result, so that a cursor serves with and without them.
func checksum(e *rpc.LogEntry) uint32 {
	return crc32.ChecksumIEEE(fmt.Append(nil, e.Role, e.Text, e.Pending, e.Failed))
}

func (c cursor) String() string {
	data, _ := json.Marshal(c) // It has only numbers.
	return base64.RawURLEncoding.EncodeToString(data)
}

func parseCursor(text string) (c cursor, err error) {
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || json.Unmarshal(data, &c) != nil || c.Next < 0 {
		return c, rpc.Errorf(rpc.CodeInvalidParams, "invalidParams", "before and after must be as an earlier page gave them")
	}
	return c, nil
}

// passed reports whether a walk back has come to the cursor's turn, or to one before it.
func (c cursor) passed(t *turn) bool {
	return t.id == c.Turn || t.id.Transcript == c.Turn.Transcript && t.id.Start < c.Turn.Start
}
