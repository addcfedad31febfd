package hosts

import (
	"path/filepath"
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestTheDiffAndFilesOfAnotherMachine(t *testing.T) {
	t.Parallel()
	far, near := testrig.New(t), testrig.New(t)
	configure(t, near, prefixTo(far, "lab"))
	gate := filepath.Join(far.Root, "gate")
	message := far.StartFakeWith(rpc.StartParams{Name: "api"}, fake.Faults{}).Send("hold " + gate)
	message.AwaitDelivered()
	far.WriteFile("menu", "caf\xe9\n")
	far.WriteFile(gate, "")
	message.AwaitReply()
	awaitNames(near, "lab/api")
	near.Eventually("the count", func() bool { return strings.Contains(near.Run("list"), "+1 -0 in 1 file") })

	if patch := near.Run("diff", "lab/api", "--", "menu"); !strings.Contains(patch, "\n+caf\xe9") {
		t.Errorf("the patch is %q", patch)
	}
	var diff rpc.Diff
	near.RunJSON(&diff, "diff", "lab/api")
	for _, params := range []rpc.FileParams{{Agent: "lab/api", Blob: diff.Files[0].NewBlob}, {Agent: "lab/api", Path: "menu"}} {
		var content rpc.Content
		near.MustCall(rpc.MethodAgentFile, params, &content)
		if data, _ := content.Bytes(); string(data) != "caf\xe9\n" {
			t.Errorf("%+v gives %+v", params, content)
		}
	}
}
