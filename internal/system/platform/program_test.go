package platform

import (
	"os"
	"testing"
)

func TestACopyIsReplacedAndNeverWrittenOver(t *testing.T) {
	original, copied := t.TempDir()+"/agentd", t.TempDir()+"/bin/agentd"
	install := func(text string) os.FileInfo {
		t.Helper()
		if text != "" {
			if err := os.WriteFile(original, []byte(text), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		if err := refresh(copied, original); err != nil {
			t.Fatal(err)
		}
		info, _ := os.Stat(copied)
		return info
	}
	first := install("one")
	if !os.SameFile(first, install("")) {
		t.Error("an unchanged program was copied again")
	}
	if os.SameFile(first, install("the second")) {
		t.Error("the copy was written over")
	}
	if got, _ := os.ReadFile(copied); string(got) != "the second" {
		t.Errorf("the copy holds %q", got)
	}
}
