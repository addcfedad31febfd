package daemon

import (
	"cmp"
	"slices"
	"strings"

	"agentd/aca"
	"agentd/rpc"
	"agentd/store"
)

func (d *daemon) listTurns(c *call, params rpc.AgentParams) (rpc.TurnList, error) {
	turns, err := d.turnsOf(c, params.Agent, 0)
	for i := range turns {
		turn := &turns[i]
		for _, text := range [...]*string{&turn.Prompt, &turn.Reply} {
			if len(*text) > rpc.PreviewBytes {
				*text, turn.Truncated = strings.ToValidUTF8((*text)[:rpc.PreviewBytes], ""), true
			}
		}
	}
	if err == nil {
		err = d.addCheckpoints(c, params.Agent, turns)
	}
	d.addUsage(params.Agent, turns)
	return rpc.TurnList{Turns: turns}, err
}

// turnsOf returns an agent's turns with their whole texts: all of them, or only the one with that number.
func (d *daemon) turnsOf(c *call, nameOrID string, only int) ([]rpc.TurnSummary, error) {
	turns := []rpc.TurnSummary{}
	stored, records, err := d.storedTurns(c, nameOrID)
	for _, turn := range stored {
		if only == 0 || turn.Number == only {
			turns = append(turns, d.summarize(turn, records(turn)))
		}
	}
	return turns, err
}

// storedTurns returns an agent's turns, and a function that finds each in its transcript.
func (d *daemon) storedTurns(c *call, nameOrID string) (turns []store.Turn, records func(store.Turn) aca.Turn, err error) {
	r, err := d.managed(nameOrID)
	if err != nil {
		return d.observedTurns(nameOrID)
	}
	r.awaitTranscript(c)
	// A store that cannot be written only makes the list less than up to date.
	_ = r.saver.flush()
	bindings, err := d.store.Bindings(r.id)
	if err != nil {
		return nil, nil, err
	}
	// A transcript that has gone leaves its turns without their texts.
	sessions := map[string]map[int64]aca.Turn{}
	records = func(turn store.Turn) aca.Turn {
		i := slices.IndexFunc(bindings, func(b store.Binding) bool { return b.SessionID == turn.SessionID })
		if i >= 0 && sessions[turn.SessionID] == nil {
			sessions[turn.SessionID] = map[int64]aca.Turn{}
			recorded, _ := d.library.Turns(d.settings.cli(bindings[i].Kind), bindings[i].Transcript)
			for _, record := range recorded {
				sessions[turn.SessionID][record.StartedAt.UnixMicro()] = record
			}
		}
		return sessions[turn.SessionID][turn.RecordedAt.UnixMicro()]
	}
	turns, err = d.store.Turns(r.id)
	return turns, records, err
}

// observedTurns numbers the turns of a session that agentd knows only from its transcript.
func (d *daemon) observedTurns(nameOrID string) (turns []store.Turn, records func(store.Turn) aca.Turn, err error) {
	observed, err := d.find(nameOrID)
	if err != nil || observed.Transcript == nil {
		return nil, nil, err
	}
	recorded, err := d.library.Turns(d.settings.cli(observed.Kind), *observed.Transcript)
	for i, record := range recorded {
		turns = append(turns, store.Turn{Number: i + 1, State: record.State, StartedAt: record.StartedAt, EndedAt: record.EndedAt})
	}
	return turns, func(turn store.Turn) aca.Turn { return recorded[turn.Number-1] }, err
}

func (d *daemon) summarize(turn store.Turn, record aca.Turn) rpc.TurnSummary {
	summary := rpc.TurnSummary{
		Number: turn.Number, State: turn.State, Prompt: strings.Join(record.Prompts, "\n\n"), Reply: record.Reply, Message: turn.Message,
		StartedAt: cmp.Or(record.StartedAt, turn.StartedAt).UTC(), EndedAt: turn.EndedAt.UTC(),
	}
	if turn.State == rpc.TurnError {
		summary.Failure = cmp.Or(record.Why(), &rpc.Failure{Kind: rpc.FailureOther})
	}
	if summary.Prompt == "" && turn.Message != "" {
		// No transcript has the turn, but its message may still be kept.
		message, _ := d.store.Message(turn.Message)
		summary.Prompt, summary.Reply = message.Text, cmp.Or(summary.Reply, message.Reply)
	}
	return summary
}
