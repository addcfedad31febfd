package claude

import (
	"strings"
	"testing"

	"agentd/aca"
	"agentd/rpc"
)

func announced(t *testing.T, tool, input string) (aca.Call, string) {
	t.Helper()
	status, err := readStatus([]byte(`{"session_id":"s","tool_use_id":"c1","tool_name":"` + tool + `","tool_input":` + input + `}`))
	if err != nil {
		t.Fatal(err)
	}
	return readCall(status.Call), status.Call
}

func TestAnAnnouncedEditIsWhole(t *testing.T) {
	call, _ := announced(t, "Edit", `{"file_path":"/a","old_string":"<b>","new_string":"é\n"}`)
	if call.ID != "c1" || call.Doing != rpc.DoingWriting || len(call.Edits) != 1 {
		t.Fatalf("%+v", call)
	}
	if after, _ := call.Edits[0].Apply("a<b>c"); after != "aé\nc" {
		t.Errorf("after = %q", after)
	}
}

func TestOnlyAnEditOfBoundedSizeKeepsItsInput(t *testing.T) {
	if call, text := announced(t, "Bash", `{"command":"secret"}`); call.Doing != rpc.DoingRunning || strings.Contains(text, "secret") {
		t.Errorf("%+v from %s", call, text)
	}
	call, text := announced(t, "Write", `{"file_path":"/a","content":"`+strings.Repeat("x", maxAnnouncedInput)+`"}`)
	if call.Doing != rpc.DoingWriting || call.Edits != nil || len(text) > 100 {
		t.Errorf("%+v from %.200s", call, text)
	}
}

func TestASubagentsCallIsNotAnnounced(t *testing.T) {
	if status, err := readStatus([]byte(`{"agent_id":"a","tool_use_id":"c1","tool_name":"Read","tool_input":{}}`)); err == nil {
		t.Errorf("%+v", status)
	}
}
