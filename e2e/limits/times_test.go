package limits

import (
	"encoding/binary"
	"path/filepath"
	"testing"
	"time"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

// zoneFile describes a zone that is UTC until a moment, and so far ahead from then on. See RFC 8536.
func zoneFile(t *testing.T, change time.Time, ahead time.Duration) string {
	type offset struct {
		Seconds       int32
		IsDST, NameAt byte
	}
	data, err := binary.Append([]byte("TZif"), binary.BigEndian, struct {
		_                       [16 + 3*4]byte
		Changes, Offsets, Chars int32
		At                      int32
		To                      byte
		Before, After           offset
		Name                    [2]byte
	}{Changes: 1, Offsets: 2, Chars: 2, At: int32(change.Unix()), To: 1, After: offset{int32(ahead.Seconds()), 1, 0}, Name: [2]byte{'X'}})
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestATimeOfDayIsTheClientsAcrossAChangeOfItsClocks(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	now := time.Now().UTC().Truncate(time.Minute)
	want := map[string]time.Time{}
	for name, ahead := range map[string]time.Duration{"forward": time.Hour, "back": -time.Hour} {
		s.Env["TZ"] = filepath.Join(s.Root, name)
		s.WriteFile(s.Env["TZ"], zoneFile(t, now.Add(2*time.Hour), ahead))
		var sent rpc.Message
		s.RunJSON(&sent, "send", agent.Name, name, "--at", now.Add(5*time.Hour).Format("15:04"))
		want[sent.ID] = now.Add(5*time.Hour - ahead)
	}
	soon := agent.SendWith(rpc.SendParams{Text: "soon", At: "+1s"})

	s.Env["TZ"] = "UTC"
	s.KillDaemon()
	if got := soon.AwaitReply(); got.SentAt.Before(got.At) {
		t.Errorf("a message for %v went in at %v", got.At, got.SentAt)
	}
	for id, at := range want {
		var got rpc.Message
		if s.MustCall(rpc.MethodMessageGet, rpc.MessageParams{ID: id}, &got); !got.At.Equal(at) || got.HeldBy != rpc.HoldTime {
			t.Errorf("with the clocks going %s, it is held by %q until %v, want %v", got.Text, got.HeldBy, got.At, at)
		}
	}
	agent.WantPrompts("soon")
}
