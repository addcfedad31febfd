package git

import (
	"fmt"
	"strings"
)

// Raw is what git's raw format of a diff says of a file, apart from its paths.
type Raw struct {
	OldMode, NewMode, OldID, NewID string
	// Status is a letter, such as R for a rename.
	Status byte
}

// ParseRaw reads the field that stands before the paths.
func ParseRaw(field string) (Raw, error) {
	words := strings.Fields(strings.TrimPrefix(field, ":"))
	if len(words) != 5 {
		return Raw{}, fmt.Errorf("git's list of changes has the line %.100q", field)
	}
	return Raw{OldMode: words[0], NewMode: words[1], OldID: words[2], NewID: words[3], Status: words[4][0]}, nil
}
