package launch

import (
	"encoding/json"
	"fmt"
	"os"

	"agentd/aca"
)

// ContextWindows is a file with the size of each model's context, as one CLI's hooks have told it.
// A CLI that tells the size only at a cost in every turn need then be asked only in its first run.
type ContextWindows struct {
	File string
	// Build names the installed program. Sizes that another build told may no longer hold.
	Build string
}

// buildOf changes when a program is updated.
func buildOf(program string) string {
	info, err := os.Stat(program)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%x-%x", info.Size(), info.ModTime().UnixNano())
}

// sizes returns tokens by model. A file that is missing or damaged has none, and is written anew.
func (w ContextWindows) sizes() map[string]int {
	var byBuild map[string]map[string]int
	data, _ := os.ReadFile(w.File)
	if json.Unmarshal(data, &byBuild) != nil || byBuild[w.Build] == nil {
		return map[string]int{}
	}
	return byBuild[w.Build]
}

// Complete notes the size that a status tells, or fills it in if the status names only the model.
func (w ContextWindows) Complete(status *aca.Status) {
	if w.File == "" || status.ModelID == "" {
		return
	}
	sizes := w.sizes()
	switch noted := sizes[status.ModelID]; status.Context.Limit {
	case 0:
		status.Context.Limit = noted
	case noted:
	default:
		sizes[status.ModelID] = status.Context.Limit
		data, _ := json.Marshal(map[string]map[string]int{w.Build: sizes})
		// If it cannot be noted, the next run only asks again.
		_ = os.WriteFile(w.File, data, 0o600)
	}
}
