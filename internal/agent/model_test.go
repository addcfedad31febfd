package agent

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"agentd/holder"
	"agentd/internal/state"
	"agentd/rpc"
)

var histories = flag.Int("histories", 5000, "how many random histories of the queue to check")

// Whatever clients, the holder, the disk and restarts do, the agent offers exactly the message
// that docs/messages.md says is due, and stores each message as the model has it.
func TestTheQueueFollowsItsModel(t *testing.T) {
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("AGENTD_TEST_SEED"), "1"), 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	for history := range *histories {
		m := &model{world: newWorld(plainCLI()), random: rand.New(rand.NewPCG(seed, uint64(history)))}
		var taken []string
		for range 30 {
			action := actions[m.random.IntN(len(actions))]
			if !action.do(m) {
				continue
			}
			taken = append(taken, action.name)
			if err := m.check(); err != nil {
				t.Fatalf("history %d of seed %d, after %q: %v", history, seed, taken, err)
			}
		}
	}
}

// model plays the holder, and keeps the queue as it should be.
type model struct {
	*world
	random *rand.Rand
	want   []*wanted
	// offered is the message in the holder's hands.
	offered *wanted
	// The next offer is lost on its way, or its answer is.
	loseOffer, loseAnswer bool
}

type wanted struct {
	id              string
	when            rpc.When
	status          rpc.Status
	paused, editing bool
}

func pick[T any](m *model, choices ...T) T { return choices[m.random.IntN(len(choices))] }

// actions each report whether they could be taken.
var actions = []struct {
	name string
	do   func(*model) bool
}{
	{"send", (*model).sendOne}, {"send", (*model).sendOne}, {"cancel", (*model).cancelOne}, {"continue", (*model).continueQueue},
	{"edit or release", (*model).toggleEditing}, {"finish a delivery", (*model).finishDelivery}, {"finish a delivery", (*model).finishDelivery},
	{"end a turn", (*model).endOneTurn}, {"end a turn", (*model).endOneTurn}, {"type or clear", (*model).toggleDraft},
	{"break the link", (*model).breakLink}, {"kill or start the daemon", (*model).toggleDaemon}, {"fill or free the disk", (*model).toggleDisk},
}

func (m *model) sendOne() bool {
	if m.agent == nil || m.diskFull {
		return false
	}
	when := pick(m, rpc.WhenReady, rpc.WhenReady, rpc.WhenNow)
	m.want = append(m.want, &wanted{id: m.send("text", when), when: when, status: rpc.StatusQueued})
	return true
}

func (m *model) anyQueued() *wanted {
	if m.agent == nil || len(m.want) == 0 {
		return nil
	}
	if one := pick(m, m.want...); one.status == rpc.StatusQueued {
		return one
	}
	return nil
}

func (m *model) cancelOne() bool {
	one := m.anyQueued()
	if one != nil {
		one.status = rpc.StatusCancelled
		m.step(Cancelled{one.id})
	}
	return one != nil
}

func (m *model) toggleEditing() bool {
	one := m.anyQueued()
	if one == nil {
		return false
	}
	if one.editing = !one.editing; one.editing {
		m.step(Held{one.id, "an editor"})
	} else {
		m.step(Released{one.id, "an editor"})
	}
	return true
}

func (m *model) continueQueue() bool {
	if m.agent != nil {
		m.setPaused(false)
		m.step(Continued{})
	}
	return m.agent != nil
}

func (m *model) setPaused(paused bool) {
	for _, one := range m.want {
		one.paused = paused && one.status == rpc.StatusQueued
	}
}

func (m *model) finishDelivery() bool {
	if m.offered == nil {
		return false
	}
	report := &m.report
	report.Delivery.Outcome = pick(m, holder.OutcomeSubmitted, holder.OutcomeSubmitted, holder.OutcomeRefused,
		holder.OutcomeFailed, holder.OutcomeWithdrawn, holder.OutcomeUnconfirmed)
	switch report.Delivery.Outcome {
	case holder.OutcomeSubmitted:
		m.offered.status, report.Delivery.Turns, report.Delivery.Joined = rpc.StatusDelivered, report.Turns, report.View.Turn
		if !report.View.Turn {
			report.View.Turn, report.View.Ended = true, ""
			report.Turns++
		}
	case holder.OutcomeRefused:
		m.offered.status, report.View.Box = rpc.StatusQueued, state.BoxDraft
	case holder.OutcomeFailed:
		m.offered.status = rpc.StatusFailed
	case holder.OutcomeWithdrawn:
		m.offered.status = rpc.StatusCancelled
	default:
		m.offered.status = rpc.StatusUnconfirmed
		m.setPaused(true)
	}
	m.offered = nil
	m.tell()
	return true
}

func (m *model) endOneTurn() bool {
	// With a delivery open, a daemon that was away could not know which of the two came first.
	if !m.report.View.Turn || m.offered != nil {
		return false
	}
	how := pick(m, rpc.TurnCompleted, rpc.TurnInterrupted, rpc.TurnError)
	m.setPaused(how != rpc.TurnCompleted)
	m.endTurn(how)
	return true
}

func (m *model) toggleDraft() bool {
	if view := &m.report.View; view.Box == state.BoxEmpty && m.offered == nil {
		view.Box = state.BoxDraft
	} else {
		view.Box = state.BoxEmpty
	}
	m.tell()
	return true
}

func (m *model) breakLink() bool {
	m.loseOffer = pick(m, true, false)
	m.loseAnswer = !m.loseOffer
	return true
}

func (m *model) toggleDaemon() bool {
	if m.agent == nil {
		m.startDaemon()
		return true
	}
	m.agent = nil
	for _, one := range m.want {
		one.editing = false
	}
	return true
}

func (m *model) toggleDisk() bool {
	m.diskFull = !m.diskFull
	return true
}

// nextDue returns the message that should be offered now, if any.
func (m *model) nextDue() *wanted {
	if m.offered != nil || m.diskFull || m.report.View.Box == state.BoxDraft {
		return nil
	}
	for _, when := range []rpc.When{rpc.WhenNow, rpc.WhenReady} {
		i := slices.IndexFunc(m.want, func(one *wanted) bool { return one.status == rpc.StatusQueued && !one.paused && one.when == when })
		if i < 0 {
			continue
		}
		if one := m.want[i]; !one.editing && (when == rpc.WhenNow || !m.report.View.Turn) {
			return one
		}
		break
	}
	return nil
}

// answerOffers takes the offers that the agent makes until it is at rest.
func (m *model) answerOffers() error {
	for m.wait(lastRetryAfter + time.Second); len(m.offers) > 0; m.wait(lastRetryAfter + time.Second) {
		due, offer := m.nextDue(), m.offers[0]
		if due == nil || due.id != offer.ID || m.message(offer.ID).Status != rpc.StatusSending {
			return fmt.Errorf("%s was offered, stored as %s, but due is %+v", offer.ID, m.message(offer.ID).Status, due)
		}
		if !m.loseOffer {
			m.offered, due.status = due, rpc.StatusSending
		}
		if !m.loseOffer && !m.loseAnswer {
			m.takeOffer(holder.OutcomePending)
			continue
		}
		if m.offers = m.offers[1:]; m.loseAnswer {
			m.report.Delivery = holder.Delivery{ID: offer.ID, Outcome: holder.OutcomePending}
		}
		m.loseOffer, m.loseAnswer = false, false
		m.step(OfferAnswered{Broken: true})
		m.step(HolderConnected{Report: m.nextReport()})
	}
	return nil
}

func (m *model) check() error {
	if m.agent == nil {
		return nil
	}
	if err := m.answerOffers(); err != nil {
		return err
	}
	if due := m.nextDue(); due != nil {
		return fmt.Errorf("%s is due, but has not been offered", due.id)
	}
	for i, want := range m.want {
		got := &m.messages[i]
		queued := got.Status == rpc.StatusQueued
		if got.Status != want.status || (queued && (got.Paused != want.paused || (m.holds[got.ID] == rpc.HoldPaused) != want.paused)) {
			return fmt.Errorf("%s is %s and held by %q, want %+v", got.ID, got.Status, m.holds[got.ID], *want)
		}
		if got.Turn == rpc.TurnRunning && !m.report.View.Turn {
			return fmt.Errorf("the turn of %s still runs", got.ID)
		}
	}
	return nil
}
