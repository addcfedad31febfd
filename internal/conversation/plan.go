package conversation

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/system/regular"
)

// ownPlan returns the text of the plan that a pending call names.
func ownPlan(session *aca.Session) string {
	i := slices.IndexFunc(session.Calls, func(call aca.Call) bool { return call.Plan != "" })
	if i < 0 {
		return ""
	}
	for from := (aca.Session{Cwd: session.Cwd}); filepath.IsAbs(from.Cwd); from.Cwd = filepath.Dir(from.Cwd) {
		text, err := regular.Read(absolute(&from, session.Calls[i].Plan), maxDiff)
		if err == nil {
			return strings.TrimSpace(aca.Clean(string(text)))
		}
		if !errors.Is(err, fs.ErrNotExist) || from.Cwd == filepath.Dir(from.Cwd) {
			break
		}
	}
	return ""
}
