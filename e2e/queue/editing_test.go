package queue

import (
	"context"
	"testing"

	"agentd/internal/testrig"
	"agentd/rpc"
)

func TestAMessageStaysWhileItIsEdited(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(editor *rpc.Conn, id string) error
		want string
	}{
		"saved": {func(editor *rpc.Conn, id string) error {
			return editor.Call(context.Background(), rpc.MethodMessageEdit, rpc.MessageEditParams{ID: id, Text: "new"}, nil)
		}, "new"},
		"released": {func(editor *rpc.Conn, id string) error {
			return editor.Call(context.Background(), rpc.MethodMessageRelease, rpc.MessageParams{ID: id}, nil)
		}, "old"},
		"the editor goes away": {func(editor *rpc.Conn, _ string) error { return editor.Close() }, "old"},
	} {
		t.Run(name, func(t *testing.T) {
			s, agent := testrig.WithBusyFake(t)
			edited, behind, editor := agent.Send("old"), agent.Send("behind"), s.Connect(nil)
			if err := editor.Call(context.Background(), rpc.MethodMessageHold, rpc.MessageParams{ID: edited.ID}, nil); err != nil {
				t.Fatal(err)
			}
			s.Release("gate")
			agent.Await("ready", func(a rpc.Agent) bool { return a.Ready })
			// Another client's release is not the editor's.
			s.MustCall(rpc.MethodMessageRelease, rpc.MessageParams{ID: edited.ID}, nil)
			edited.AwaitHeld(rpc.HoldEditing)
			behind.AwaitHeld(rpc.HoldQueue)
			if err := c.end(editor, edited.ID); err != nil {
				t.Fatal(err)
			}
			agent.WantPrompts("hold gate", c.want, "behind")
			testrig.WantReason(t, s.Call(rpc.MethodMessageHold, rpc.MessageParams{ID: edited.ID}, nil), "tooLate")
		})
	}
}
