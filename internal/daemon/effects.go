package daemon

import (
	"strconv"
	"time"

	"agentd/internal/agent"
)

// step gives the agent an input, carries out the effects, and goes on with their results until there are none.
func (r *runner) step(first agent.Input) {
	for inputs := []agent.Input{first}; len(inputs) > 0; inputs = inputs[1:] {
		effects, due := r.agent.Step(time.Now(), inputs[0])
		if r.timer.Stop(); !due.IsZero() {
			r.timer.Reset(time.Until(due))
		}
		r.setAlarm(r.agent.Alarm())
		// What clients are told is in the store by then, unless the store is slow.
		for _, effect := range effects {
			r.save(effect)
		}
		r.saver.keepUp()
		for _, effect := range effects {
			if _, marks := effect.(agent.MarkSending); marks {
				// Its result goes first, because no other step may come between.
				inputs = append([]agent.Input{inputs[0], r.carryOut(effect)}, inputs[1:]...)
			} else if result := r.carryOut(effect); result != nil {
				inputs = append(inputs, result)
			}
		}
	}
}

// save hands an effect to the saver, if it is a write.
func (r *runner) save(effect agent.Effect) {
	db := r.d.store
	switch e := effect.(type) {
	case agent.SaveState:
		r.saver.add(write{key: "state", do: func() error { return db.SaveState(&e.Record) }})
	case agent.SaveTurn:
		r.saver.add(write{key: "turn " + strconv.Itoa(e.Turn.Number), do: func() error { return db.SaveTurn(r.id, e.Turn) }})
	case agent.SaveCheckpoint:
		r.saver.add(write{key: "checkpoint " + strconv.Itoa(e.Checkpoint.Turn), do: func() error { return db.SaveCheckpoint(r.id, e.Checkpoint) }})
	case agent.SaveBinding:
		r.saver.add(write{key: "binding " + e.Binding.SessionID, do: func() error { return db.Bind(r.id, e.Binding) }})
	case agent.SaveMessage:
		r.saver.add(write{key: e.Message.ID, message: &e.Message, do: func() error { return db.SaveMessage(&e.Message) }})
		if e.Settled {
			r.saver.add(write{key: "prune", do: func() error { return db.Prune(r.id) }})
			r.d.Log.Info("message settled", "agent", r.id, "message", e.Message.ID, "status", e.Message.Status)
		}
	}
}

// carryOut does any other effect, and returns its result if it has one at once.
func (r *runner) carryOut(effect agent.Effect) agent.Input {
	switch e := effect.(type) {
	case agent.Publish:
		r.publish(e.Snapshot)
	case agent.PublishMessage:
		r.publishMessage(e)
	case agent.MarkSending:
		return r.markSending(e)
	case agent.Offer:
		r.transcript.expect(e.Offer.Text)
		r.offer(e.Offer)
	case agent.GoOn:
		r.post(func() { r.goOn(e) })
	case agent.RecordFiles:
		return r.recordFiles(e)
	case agent.CountChanges:
		// The count reads what this step publishes.
		r.post(r.recountInBackground)
	case agent.FollowSession:
		r.follow(e)
	case agent.HintSession, agent.RecheckSession, agent.ReadSession, agent.LeaveSession:
		r.transcript.pass(effect)
	case agent.InspectProgram:
		return r.inspectProgram(e)
	case agent.FindDirectory:
		return findDirectory(e)
	}
	return nil
}

// markSending stores a message as sending, and reads its whole text, of which the agent keeps only a preview.
func (r *runner) markSending(e agent.MarkSending) agent.Input {
	whole, err := r.d.store.Message(e.Message.ID)
	if err == nil {
		// The holder remembers one outcome, so the last must be in the store before it gets another offer.
		err = r.write(func() error { return r.d.store.CommitMessage(&e.Message) })
	}
	if err != nil {
		r.d.logFailure("marking a message as sending", err)
		return agent.NotMarked{}
	}
	return agent.MarkedSending{Text: whole.Text}
}
