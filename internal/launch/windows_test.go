package launch

import (
	"os"
	"path/filepath"
	"testing"

	"agentd/aca"
	"agentd/rpc"
)

func TestAContextWindowIsKnownOnlyForItsModelAndBuild(t *testing.T) {
	file := filepath.Join(t.TempDir(), "windows.json")
	if err := os.WriteFile(file, []byte(`{"one":{"big":`), 0o600); err != nil {
		t.Fatal(err)
	}
	for i, step := range []struct {
		build, model string
		told, want   int
	}{
		{"one", "big", 0, 0},
		{"one", "big", 1000, 1000},
		{"one", "small", 200, 200},
		{"one", "big", 0, 1000},
		{"one", "other", 0, 0},
		{"one", "big", 500, 500},
		{"one", "big", 0, 500},
		{"two", "big", 0, 0},
	} {
		status := aca.Status{ModelID: step.model, Context: rpc.Context{Limit: step.told}}
		ContextWindows{File: file, Build: step.build}.Complete(&status)
		if status.Context.Limit != step.want {
			t.Errorf("step %d, %+v: the limit is %d", i, step, status.Context.Limit)
		}
	}
}
