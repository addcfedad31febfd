package daemon

import (
	"cmp"
	"strconv"

	"agentd/internal/agent"
	"agentd/rpc"
	"agentd/store"
)

// retryMessage queues a text again. By its key, a second click on "retry" is harmless.
func (d *daemon) retryMessage(_ *call, params rpc.MessageEditParams) (retry rpc.Message, err error) {
	old, err := d.loadMessage(params.ID)
	if err != nil && rpc.AsError(err).Reason != "noMessage" {
		return retry, err
	}
	byName := err != nil
	if _, unknown := d.find(params.ID); byName && params.Agent == "" && unknown != nil {
		return retry, rpc.Errorf(rpc.CodeNotFound, "noMessage", "there is no message or agent %.40q; agentd messages NAME lists an agent's messages", params.ID)
	}
	r, err := d.managed(cmp.Or(old.Agent, params.Agent, params.ID))
	if err != nil {
		return retry, err
	}
	err = r.ask(func() (err error) {
		if byName {
			old, err = r.latestFailed()
		} else if old, err = d.loadMessage(params.ID); err == nil {
			err = checkRetriable(old)
		}
		if err != nil {
			return err
		}
		retry, err = r.enqueue(rpc.SendParams{
			Text: cmp.Or(params.Text, old.Text), When: cmp.Or(params.When, old.When), Command: old.Command,
			At: params.At, Key: agent.RetryKey + old.ID, From: old.From,
		})
		if err == nil && old.Status != rpc.StatusDelivered {
			// The retry is on disk and will go in, so a failure here must not read as its own.
			d.logFailure("dismissing a retried message", r.dismiss(old))
		}
		return err
	})
	return retry, err
}

func checkRetriable(m store.Message) error {
	if m.Status.Pending() || (m.Status == rpc.StatusDelivered && m.Turn != rpc.TurnError) {
		return rpc.Errorf(rpc.CodeRefused, "notRetriable",
			"message %s is %s; only a failed, cancelled or unconfirmed one, or one whose turn failed, can be retried", m.ID, m.Status)
	}
	return nil
}

// latestFailed returns the agent's latest prompt if that has failed. One that a person typed is no stored message.
func (r *runner) latestFailed() (store.Message, error) {
	changed := r.d.overlay(r)
	history, err := r.d.store.History(r.id, false)
	if err != nil {
		return store.Message{}, err
	}
	var latest store.Message
	for _, stored := range history {
		m := changed.on(stored)
		if m.Status != rpc.StatusQueued && m.Status != rpc.StatusCancelled && !cmp.Or(m.SentAt, m.CreatedAt).Before(cmp.Or(latest.SentAt, latest.CreatedAt)) {
			latest = m
		}
	}
	record := r.agent.Record()
	turn := record.State.Latest
	typed := turn.Number > 0 && turn.Message == "" && turn.StartedAt.After(cmp.Or(latest.SentAt, latest.CreatedAt))
	switch prompt := r.agent.FailedPrompt(); {
	case typed && prompt != "":
		return store.Message{Message: rpc.Message{ID: "turn-" + strconv.Itoa(turn.Number), Text: prompt, Status: rpc.StatusDelivered}}, nil
	case latest.Status == rpc.StatusUnconfirmed:
		return latest, rpc.Errorf(rpc.CodeRefused, "notRetriable",
			"the latest message to %s is unconfirmed and may have gone in; look first, then use agentd retry %s", record.Name, latest.ID)
	case latest.ID == "" || typed || checkRetriable(latest) != nil:
		return latest, rpc.Errorf(rpc.CodeRefused, "notRetriable", "%s has no failed prompt as its latest; agentd messages %[1]s lists earlier ones", record.Name)
	}
	return r.d.loadMessage(latest.ID)
}
