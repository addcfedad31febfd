package proc

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

func TestParseProcArgs(t *testing.T) {
	for name, c := range map[string]struct {
		strings   string // with | for NUL
		args, env []string
	}{
		"plain":          {"node|pi.js|-c|A=1|B=|||ptr_munge=|", []string{"node", "pi.js", "-c"}, []string{"A=1", "B="}},
		"empty argument": {"node||-c|A=1|", []string{"node", "", "-c"}, []string{"A=1"}},
		"title":          {"pi||||||||||||A=1|B=|||ptr_munge=|", []string{"pi", "", ""}, []string{"A=1", "B="}},
		"hidden":         {"node|pi.js|-c|", []string{"node", "pi.js", "-c"}, nil},
		"cut":            {"node|pi", []string{"node", "pi"}, nil},
	} {
		data := append(binary.NativeEndian.AppendUint32(nil, 3), strings.ReplaceAll("/bin/node|||"+c.strings, "|", "\x00")...)
		if args, env, err := parseProcArgs(data); err != nil || !slices.Equal(args, c.args) || !slices.Equal(env, c.env) {
			t.Errorf("%s: got %q and %q, %v", name, args, env, err)
		}
	}
	if _, _, err := parseProcArgs(nil); err == nil {
		t.Error("nothing was read as a process")
	}
}
