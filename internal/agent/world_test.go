package agent

import (
	"fmt"
	"slices"
	"time"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/state"
	"agentd/rpc"
	"agentd/store"
)

// world stands in for the daemon: it steps an agent, and keeps what the effects would store and tell.
type world struct {
	cli      *aca.CLI
	agent    *Agent
	now, due time.Time

	// These are the store. Messages are in the order accepted.
	record      store.Agent
	messages    []store.Message
	turns       map[int]store.Turn
	checkpoints map[int]store.Checkpoint
	// continues is on_limit.
	continues bool
	// diskFull makes MarkSending fail.
	diskFull bool

	// report is the holder's, and offers are those that it has not answered.
	report holder.Report
	offers []holder.Offer
	// shots are the snapshots that git has not ended. Unless inGit, there are none.
	shots []RecordFiles
	inGit bool
	// session is the transcript, and path its file. The agent asked at askedAt to have it read, and gets the answer asOf.
	session       aca.Session
	path          string
	askedAt, asOf time.Time

	shown rpc.Agent
	holds map[string]rpc.Hold
	// watch sees each state that is published.
	watch func(rpc.Agent)
}

func newWorld(cli *aca.CLI) *world {
	w := &world{cli: cli, now: time.Date(2026, 1, 2, 3, 4, 5, 6e6, time.UTC), turns: map[int]store.Turn{}, watch: func(rpc.Agent) {}}
	w.record = store.Agent{ID: "a-1", Name: "api", Launch: store.Launch{Kind: cli.Kind}, State: store.State{StartedAt: w.now, TurnEndedAt: w.now}}
	w.report = holder.Report{Kind: cli.Kind, PID: 100, Process: rpc.ProcessRunning}
	w.report.View.Finished, w.report.View.Box = true, state.BoxEmpty
	w.checkpoints = map[int]store.Checkpoint{}
	w.startDaemon()
	return w
}

func plainCLI() *aca.CLI { return &aca.CLI{Kind: "plain", Input: aca.Input{SendsInTurn: true}} }

func cliWithTranscript() *aca.CLI {
	cli := plainCLI()
	cli.Transcripts = &aca.Transcripts{}
	return cli
}

// startDaemon makes the agent anew from the store.
func (w *world) startDaemon() {
	w.agent, w.holds = New(w.record, func(string) *aca.CLI { return w.cli }), map[string]rpc.Hold{}
	w.shots, w.agent.ContinuesAfterLimit = nil, func() bool { return w.continues }
	unsettled := slices.DeleteFunc(slices.Clone(w.messages), func(m store.Message) bool { return !m.Status.Pending() && m.Turn != rpc.TurnRunning })
	w.step(Restored{Unsettled: unsettled})
	w.step(HolderConnected{Report: w.nextReport()})
	if w.cli.Transcripts != nil {
		w.readTranscript()
	}
}

func (w *world) step(input Input) {
	w.now = w.now.Add(time.Millisecond)
	var effects []Effect
	effects, w.due = w.agent.Step(w.now, input)
	for _, effect := range effects {
		switch e := effect.(type) {
		case SaveState:
			w.record = e.Record
		case SaveMessage:
			w.save(e.Message)
		case SaveTurn:
			w.turns[e.Turn.Number] = e.Turn
		case Publish:
			w.shown = e.Snapshot.Agent
			w.watch(w.shown)
		case PublishMessage:
			w.holds[e.Message.ID] = e.Message.HeldBy
		case RecordFiles:
			w.shots = append(w.shots, e)
		case ReadSession:
			w.askedAt = e.At
		case SaveCheckpoint:
			w.checkpoints[e.Checkpoint.Turn] = e.Checkpoint
		case Offer:
			w.offers = append(w.offers, e.Offer)
		case GoOn:
			m := store.Message{Kind: w.cli.Kind, Message: rpc.Message{
				ID: e.Key, Key: e.Key, Text: GoOnText, When: rpc.WhenReady, Status: rpc.StatusQueued, CreatedAt: w.now,
			}}
			w.messages = append(w.messages, m)
			defer w.step(WentOn{})
			defer w.step(Accepted{m})
		case MarkSending:
			if w.diskFull {
				w.step(NotMarked{})
			} else {
				w.save(e.Message)
				w.step(MarkedSending{e.Message.Text})
			}
		}
	}
	if !w.inGit && len(w.shots) > 0 {
		w.answerShot(FilesRecorded{Missing: "not in git"})
	}
}

// answerShot has git end the oldest snapshot.
func (w *world) answerShot(result FilesRecorded) {
	result.ID, w.shots = w.shots[0].ID, w.shots[1:]
	w.step(result)
}

func (w *world) message(id string) *store.Message {
	return &w.messages[slices.IndexFunc(w.messages, func(m store.Message) bool { return m.ID == id })]
}

func (w *world) save(m store.Message) { *w.message(m.ID) = m }

// wait lets time pass, with the ticks that the agent asks for.
func (w *world) wait(span time.Duration) {
	until := w.now.Add(span)
	for w.agent != nil && !w.due.IsZero() && w.due.Before(until) {
		w.now = w.due
		w.step(Tick{})
	}
	if until.After(w.now) {
		w.now = until
	}
}

func (w *world) send(text string, when rpc.When) (id string) {
	m := store.Message{Kind: w.cli.Kind, Message: rpc.Message{
		ID: fmt.Sprint("m-", len(w.messages)), Text: text, When: when, Status: rpc.StatusQueued, CreatedAt: w.now,
	}}
	w.messages = append(w.messages, m)
	w.step(Accepted{m})
	return m.ID
}

func (w *world) nextReport() holder.Report {
	w.report.Seq++
	return w.report
}

// tell gives the holder's report to the daemon, if one runs.
func (w *world) tell() {
	if report := w.nextReport(); w.agent != nil {
		w.step(HolderReported{report})
	}
}

func (w *world) readTranscript() {
	if w.agent != nil {
		w.step(TranscriptRead{Binding: rpc.Transcript{SessionID: "s-1", Path: w.path}, Why: "a test", Session: w.session.Clone(), AsOf: w.asOf})
	}
}

// takeOffer has the holder answer the latest offer with an outcome.
func (w *world) takeOffer(outcome holder.Outcome) holder.Offer {
	offer := w.offers[0]
	w.offers = w.offers[1:]
	w.report.Delivery = holder.Delivery{ID: offer.ID, Outcome: outcome, Turns: w.report.Turns}
	w.step(OfferAnswered{Report: w.nextReport()})
	return offer
}

func (w *world) beginTurn() {
	w.report.View.Turn, w.report.View.Ended = true, ""
	w.report.Turns++
	w.tell()
}

func (w *world) endTurn(how rpc.Turn) {
	w.report.View.Turn, w.report.View.Ended = false, how
	w.tell()
}

// recordedTurn is a whole turn, on the screen and in the transcript.
func (w *world) recordedTurn(prompt string) {
	w.wait(time.Second)
	w.session.Begin(w.now)
	w.session.Prompted(prompt, w.now)
	w.beginTurn()
	w.readTranscript()
	w.wait(time.Second)
	w.session.Said("re: "+prompt, w.now)
	w.session.End(rpc.TurnCompleted, w.now)
	w.readTranscript()
	w.endTurn(rpc.TurnCompleted)
}
