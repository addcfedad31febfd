package holder

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"reflect"
	"testing"

	"agentd/internal/system/sock"
	"agentd/rpc"
	"agentd/store"
)

// wire is what passes between a daemon and a holder of one version, with every field in use.
type wire struct {
	Spec  json.RawMessage
	Calls map[string]struct{ Params, Result json.RawMessage }
	// Reports are sent as notifications of that method. The last is also left in the exit file.
	ReportMethod string
	Reports      []json.RawMessage
}

// A holder outlives upgrades, so the files in testdata never change: a new version adds one.
func TestAHolderOfEveryVersionIsUnderstood(t *testing.T) {
	for version := 1; version <= protocolVersion; version++ {
		var old wire
		data, err := os.ReadFile(fmt.Sprintf("testdata/protocol-%d.json", version))
		if err = errors.Join(err, json.Unmarshal(data, &old)); err != nil {
			t.Fatal(err)
		}
		// After the binary is replaced, the old daemon still starts holders from it.
		wantKept(t, "the spec", decoded[Spec](t, old.Spec), old.Spec)
		old.check(t)
	}
}

func (old wire) check(t *testing.T) {
	files := Files{Folder: t.TempDir(), Agent: "a-1"}
	old.serve(t, files.Folder+"/a-1.ctl")
	reports := make(chan Report, len(old.Reports))
	client, hello, err := Adopt(t.Context(), files, func(report Report) { reports <- report })
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	wantKept(t, "the hello", hello, old.Calls["holder/hello"].Result)
	wantKept(t, "the record", decoded[store.Agent](t, hello.Record), hello.Record)
	if len(reports) != len(old.Reports) {
		t.Fatalf("%d reports came before the hello, want %d", len(reports), len(old.Reports))
	}
	outcomes := []Outcome{OutcomePending, OutcomeRefused, OutcomeSubmitted, OutcomeWithdrawn, OutcomeFailed, OutcomeUnconfirmed}
	for i, want := range old.Reports {
		report := <-reports
		if wantKept(t, "a report", report, want); report.Delivery.Outcome != outcomes[i] {
			t.Errorf("the outcome %q is now spelled %q", report.Delivery.Outcome, outcomes[i])
		}
	}

	ctx := t.Context()
	params := func(method string) json.RawMessage { return old.Calls[method].Params }
	for method, call := range map[string]func(json.RawMessage) (any, error){
		"holder/offer":     func(p json.RawMessage) (any, error) { return client.Offer(ctx, decoded[Offer](t, p)) },
		"holder/withdraw":  func(json.RawMessage) (any, error) { return client.Withdraw(ctx, "m-1") },
		"holder/insert":    func(p json.RawMessage) (any, error) { return client.Insert(ctx, decoded[rpc.InsertParams](t, p)) },
		"holder/keys":      func(p json.RawMessage) (any, error) { return client.Keys(ctx, decoded[rpc.KeysParams](t, p)) },
		"holder/answer":    func(p json.RawMessage) (any, error) { return client.Answer(ctx, decoded[rpc.AnswerParams](t, p)) },
		"holder/interrupt": func(json.RawMessage) (any, error) { return client.Interrupt(ctx) },
		"holder/stop":      func(json.RawMessage) (any, error) { return client.Stop(ctx) },
		"holder/status": func(p json.RawMessage) (any, error) {
			told := decoded[statusParams](t, p)
			return struct{}{}, TellStatus(ctx, files.Control(), told.Kind, told.Status)
		},
	} {
		result, err := call(params(method))
		if err != nil {
			t.Errorf("%s: %v", method, err)
		}
		wantKept(t, "the result of "+method, result, old.Calls[method].Result)
	}

	last := old.Reports[len(old.Reports)-1]
	if err := os.WriteFile(files.Folder+"/a-1.exit", last, 0o600); err != nil {
		t.Fatal(err)
	}
	report, _ := files.LastReport()
	wantKept(t, "the exit file", report, last)
}

// serve plays the old holder.
func (old wire) serve(t *testing.T, path string) {
	listener, err := sock.Listen(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go sock.AcceptAll(listener, func(socket net.Conn) {
		rpc.Serve(socket, func(_ context.Context, req *rpc.Request) (any, error) {
			call, known := old.Calls[req.Method]
			if !known {
				return nil, errors.New("the old holder has no " + req.Method)
			}
			wantKept(t, "the params of "+req.Method, req.Params, call.Params)
			for i := 0; req.Method == methodHello && i < len(old.Reports); i++ {
				req.Conn.Notify(old.ReportMethod, old.Reports[i])
			}
			return call.Result, nil
		})
	})
}

func decoded[T any](t *testing.T, data []byte) (value T) {
	if err := json.Unmarshal(data, &value); err != nil {
		t.Error(err)
	}
	return value
}

// wantKept checks that a value's JSON has all that the old JSON had. It may have more.
func wantKept(t *testing.T, what string, value any, old json.RawMessage) {
	t.Helper()
	now, err := json.Marshal(value)
	if err != nil || !includes(decoded[any](t, now), decoded[any](t, old)) {
		t.Errorf("%s is now %s (%v), which lacks part of %s", what, now, err, old)
	}
}

func includes(now, old any) bool {
	switch old := old.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range old {
			if !includes(fields[name], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := now.([]any)
		for i := range min(len(items), len(old)) {
			if !includes(items[i], old[i]) {
				return false
			}
		}
		return len(items) == len(old)
	}
	return reflect.DeepEqual(now, old)
}
