package daemon

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"time"

	"agentd/holder"
	"agentd/internal/agent"
	"agentd/rpc"
	"agentd/store"
)

// adoptWithin is how long a starting daemon lets a stuck holder keep its clients waiting.
const adoptWithin = 2 * time.Second

// restore loads the stored agents and adopts all running holders.
func (d *daemon) restore() error {
	d.logFailure("pruning messages", d.store.PruneOrphans(now()))
	records, err := d.store.Agents()
	if err != nil {
		return err
	}
	var adoptions []<-chan struct{}
	all := append(records, d.strays(records)...)
	handoffs := openHandoffs(all)
	for i, record := range all {
		restored, err := d.loadAgent(record.ID)
		if err != nil {
			return err
		}
		r := d.newRunner(record)
		if i >= len(records) {
			r.saver.add(write{key: "agent", do: func() error { return d.store.PutAgent(&record) }})
		}
		_ = r.ask(func() error {
			if r.step(restored); handoffs[r.id] != "" {
				r.step(agent.Changing{On: true})
			}
			adoptions = append(adoptions, r.connect(func() {}))
			return nil
		})
		go r.restoreReview()
	}
	ctx, cancel := context.WithTimeout(d.ctx, adoptWithin)
	defer cancel()
	for _, adopted := range adoptions {
		_ = waitFor(ctx, 0, adopted, nil)
	}
	for from, to := range handoffs {
		d.resumeHandoff(from, to)
	}
	return nil
}

func (d *daemon) loadAgent(id string) (restored agent.Restored, err error) {
	if restored.Bindings, err = d.store.Bindings(id); err != nil {
		return restored, err
	}
	restored.Unsettled, err = d.store.Unsettled(id)
	for i := 0; i < len(restored.Unsettled) && err == nil; i++ {
		if m := &restored.Unsettled[i]; m.Status != rpc.StatusQueued {
			*m, err = d.store.Message(m.ID)
		}
	}
	return restored, err
}

// strays returns the agents of running holders that the store does not know, as after its loss.
func (d *daemon) strays(known []store.Agent) (found []store.Agent) {
	ids, names := map[string]bool{}, map[string]bool{}
	for _, record := range known {
		ids[record.ID], names[record.Name] = true, true
	}
	entries, _ := os.ReadDir(d.Paths.Run)
	for _, entry := range entries {
		id, isHolder := strings.CutSuffix(entry.Name(), holder.ControlSuffix)
		if !isHolder || ids[id] {
			continue
		}
		record, err := d.askForRecord(id)
		if isGone(err) {
			d.files(id).Remove()
		}
		if err != nil {
			continue
		}
		record.Name = freeName(record.Name, func(name string) bool { return names[name] })
		names[record.Name] = true
		found = append(found, record)
	}
	return found
}

func (d *daemon) askForRecord(id string) (record store.Agent, err error) {
	ctx, cancel := context.WithTimeout(d.ctx, adoptWithin)
	defer cancel()
	client, hello, err := holder.Adopt(ctx, d.files(id), func(holder.Report) {})
	if err != nil {
		return record, err
	}
	client.Close()
	err = json.Unmarshal(hello.Record, &record)
	return record, err
}
