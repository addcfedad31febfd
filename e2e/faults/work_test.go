package faults

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"agentd/internal/git/checkpoint"
	"agentd/internal/practice"
	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
	"agentd/store"
)

// These are the limits that docs/review.md and docs/messages.md promise for each agent.
const keptTurns, keptMessages = 200, 1000

// Agents in worktrees of one repository add words to a file, by messages and by reviews, while their turns are
// undone, redone and searched for, timed messages fall due, and the daemon is killed again and again. Adding a
// word twice, or not at all, shows in the file.
func TestNoWorkIsLostOrDoubledAndNothingGrowsWithoutBound(t *testing.T) {
	agentCount, rounds := 2, sized(14, 900)
	s, random := sandbox(t), seeded(t)
	s.WriteFile(ledgerFile, ledgerOf(nil))
	shell(s, "git init -q; git add -A; git -c user.name=Test -c user.email=test@example.com commit -qm first")
	ctx, abort := context.WithCancelCause(t.Context())
	defer abort(nil)
	progress := make(chan struct{}, agentCount*rounds)
	var writers []*writer
	for n := range agentCount {
		folder := filepath.Join(s.Root, fmt.Sprint("tree", n))
		shell(s, "git worktree add -q "+folder)
		agent := s.StartFakeWith(rpc.StartParams{Cwd: folder}, fake.Faults{})
		agent.AwaitReady()
		writers = append(writers, &writer{
			party: &party{agent: agent, socket: pathsOf(s).Socket, random: fork(random)}, folder: folder, done: map[string]int{},
		})
	}

	s.KillDaemon()
	var working sync.WaitGroup
	for n, w := range writers {
		working.Go(func() {
			defer w.hangUp()
			for round := 0; round < rounds && ctx.Err() == nil; round++ {
				// The letter at the end keeps one word from being the start of another.
				if err := w.work(ctx, round, fmt.Sprintf("w%dn%dx", n, round)); err != nil {
					abort(fmt.Errorf("%s, in round %d: %w", w.agent.Name, round, err))
				}
				progress <- struct{}{}
			}
		})
	}
	go func() {
		working.Wait()
		close(progress)
	}()
	kills := killAtAnyPoint(t, s, random, progress)
	if err := context.Cause(ctx); err != nil {
		s.Fatalf("%v", err)
	}
	turns := 0
	for _, w := range writers {
		turns += w.checkTurns(t, s)
		t.Logf("%s: %v", w.agent.Name, w.done)
	}
	t.Logf("%d turns; %d daemons killed", turns, kills)
	checkBounds(t, s, writers, turns)
}

// killAtAnyPoint runs one daemon after another until progress closes. Each lives for a few rounds, and then
// for a random part of as long as one took, so that the kills fall inside snapshots, undos and searches.
func killAtAnyPoint(t *testing.T, s *testrig.Sandbox, random *rand.Rand, progress <-chan struct{}) (kills int) {
	t.Helper()
	for more := true; more; kills++ {
		daemon := s.Command("serve")
		must(t, daemon.Start())
		began, rounds := time.Now(), 1+random.IntN(sized(5, 12))
		for range rounds {
			_, more = <-progress
		}
		dither(random, 1+time.Since(began)/time.Duration(rounds))
		must(t, daemon.Process.Kill())
		if err := daemon.Wait(); daemon.ProcessState.Exited() {
			t.Errorf("a daemon ended by itself: %v", err)
		}
	}
	return kills
}

const ledgerFile = "ledger.txt"

func ledgerOf(words []string) string {
	return "Words:\n" + strings.Join(append(slices.Clip(words), "END"), ",") + "\n"
}

// writer gives one agent its work, and knows what its file must hold.
type writer struct {
	*party
	folder string
	words  []string
	// prompted has the word of each prompt that the agent must get, and timed the messages that were held until a time.
	prompted []string
	timed    []rpc.Message
	// done counts each sort of step.
	done map[string]int
}

// work adds one word, and then does one more thing. The first rounds do each thing in turn.
func (w *writer) work(ctx context.Context, round int, word string) error {
	luck := round
	if round >= 7 {
		luck = w.random.IntN(7)
	}
	add := w.addByMessage
	if luck == 0 {
		add = w.addByReview
	}
	m, err := add(ctx, word, fmt.Sprintf("replace END with %s,END in %s", word, ledgerFile))
	if err == nil {
		err = w.call(ctx, rpc.MethodMessageWait, rpc.MessageWaitParams{ID: m.ID, For: "reply"}, &m)
	}
	if err != nil {
		return err
	}
	if m.Status != rpc.StatusDelivered || m.Turn != rpc.TurnCompleted || !strings.Contains(m.Reply, word) {
		return fmt.Errorf("the message is %+v", m)
	}
	w.words, w.prompted = append(w.words, word), append(w.prompted, word)
	switch err = w.checkFile(); {
	case err != nil:
		return err
	case luck == 1, luck == 2, luck == 3:
		return w.undo(ctx, m.TurnNumber, luck == 1)
	case luck == 4:
		return w.search(ctx, w.prompted[w.random.IntN(len(w.prompted))], word)
	case luck == 5:
		return w.sendLater(ctx, "t"+word)
	}
	return nil
}

func (w *writer) checkFile() error {
	got, err := os.ReadFile(filepath.Join(w.folder, ledgerFile))
	if want := ledgerOf(w.words); err == nil && string(got) != want {
		err = fmt.Errorf("the file ends in %q, not %q", got[max(0, len(got)-60):], want[max(0, len(want)-60):])
	}
	return err
}

func (w *writer) addByMessage(ctx context.Context, word, text string) (m rpc.Message, err error) {
	w.done["messages"]++
	err = w.call(ctx, rpc.MethodAgentSend, rpc.SendParams{Agent: w.agent.ID, Text: text, Key: word}, &m)
	return m, err
}

func (w *writer) addByReview(ctx context.Context, word, text string) (m rpc.Message, err error) {
	w.done["reviews"]++
	hasComments := func(want int) func() (bool, error) {
		return func() (bool, error) {
			var review rpc.Review
			err := w.call(ctx, rpc.MethodReviewGet, rpc.AgentParams{Agent: w.agent.ID}, &review)
			return len(review.Comments) == want, err
		}
	}
	if err := w.until(ctx, hasComments(1), rpc.MethodReviewComment, rpc.CommentParams{Agent: w.agent.ID, Path: ledgerFile, Line: 1, Text: text}); err != nil {
		return m, err
	}
	if err := w.until(ctx, hasComments(0), rpc.MethodReviewSend, rpc.ReviewSendParams{Agent: w.agent.ID}); err != nil {
		return m, err
	}
	var list rpc.MessageList
	err = w.call(ctx, rpc.MethodMessageList, rpc.MessageListParams{Agent: w.agent.ID}, &list)
	found := slices.DeleteFunc(list.Messages, func(m rpc.Message) bool { return !strings.Contains(m.Text, word) })
	if err != nil || len(found) != 1 {
		return m, fmt.Errorf("the review became %d messages: %w", len(found), err)
	}
	return found[0], nil
}

// until makes a request that must not be made twice. When the daemon dies over it, it looks whether it took effect.
func (w *writer) until(ctx context.Context, tookEffect func() (bool, error), method string, params any) error {
	ctx, cancel := context.WithTimeout(ctx, testrig.Patience)
	defer cancel()
	for answered := false; ; {
		if took, err := tookEffect(); took || err != nil {
			return err
		} else if answered {
			return fmt.Errorf("%s was answered, but had no effect", method)
		}
		// The look has left a connection.
		switch err := w.conn.Call(ctx, method, params, new(any)); {
		case err == nil:
			answered = true
		case errors.Is(err, rpc.ErrClosed):
			w.done["cut short"]++
			w.hangUp()
		case rpc.AsError(err).Reason == "turnRunning": // A timed message has fallen due.
			dither(w.random, 20*time.Millisecond)
		default:
			return fmt.Errorf("%s: %w", method, err)
		}
	}
}

func (w *writer) turn(ctx context.Context, number int) (rpc.TurnSummary, error) {
	var list rpc.TurnList
	err := w.call(ctx, rpc.MethodAgentTurns, rpc.AgentParams{Agent: w.agent.ID}, &list)
	if err != nil || number < 1 || number > len(list.Turns) {
		return rpc.TurnSummary{}, fmt.Errorf("there is no turn %d among %d: %w", number, len(list.Turns), err)
	}
	return list.Turns[number-1], nil
}

// countedTurn waits for a turn's count, since a list of turns waits for a slow git only so long.
func (w *writer) countedTurn(ctx context.Context, number int) (turn rpc.TurnSummary, err error) {
	for began := time.Now(); time.Since(began) < testrig.Patience; w.done["late counts"]++ {
		if turn, err = w.turn(ctx, number); err != nil || turn.Changes != nil || turn.NoCheckpoint != "" {
			break
		}
	}
	return turn, err
}

func (w *writer) undo(ctx context.Context, number int, redo bool) error {
	turn, err := w.countedTurn(ctx, number)
	switch {
	case err != nil:
		return err
	case turn.Approximate || turn.NoCheckpoint != "":
		// A kill may cost a turn its exact checkpoints, if that is said.
		w.done["inexact turns"]++
		return nil
	case turn.Changes == nil || *turn.Changes != (rpc.Changes{Files: 1, Added: 1, Removed: 1}):
		return fmt.Errorf("turn %d has the changes %+v", number, turn.Changes)
	}
	isUndone := func(want bool) func() (bool, error) {
		return func() (bool, error) {
			turn, err := w.turn(ctx, number)
			return turn.Undone == want, err
		}
	}
	words := w.words
	w.words = slices.Clip(words[:len(words)-1])
	w.done["undos"]++
	if err := w.until(ctx, isUndone(true), rpc.MethodAgentUndo, rpc.UndoParams{Agent: w.agent.ID, Turn: number}); err != nil {
		return err
	}
	if err := w.checkFile(); err != nil || !redo {
		return err
	}
	w.words = words
	w.done["redos"]++
	if err := w.until(ctx, isUndone(false), rpc.MethodAgentRedo, rpc.RedoParams{Agent: w.agent.ID}); err != nil {
		return err
	}
	return w.checkFile()
}

// search requires one prompt and one reply for each word, however often the index was cut short.
func (w *writer) search(ctx context.Context, words ...string) error {
	w.done["searches"]++
	for _, word := range words {
		var found rpc.SearchResult
		if err := w.call(ctx, rpc.MethodSessionSearch, rpc.SearchParams{Query: word}, &found); err != nil {
			return err
		}
		if len(found.Hits) != 2 || found.Hits[0].Role == found.Hits[1].Role {
			return fmt.Errorf("%s is found in %+v", word, found.Hits)
		}
	}
	return nil
}

func (w *writer) sendLater(ctx context.Context, word string) error {
	w.done["timed messages"]++
	var m rpc.Message
	err := w.call(ctx, rpc.MethodAgentSend, rpc.SendParams{Agent: w.agent.ID, Text: word, Key: word, At: "+1s"}, &m)
	w.timed = append(w.timed, m)
	return err
}

// checkTurns compares what the agent logged with what it was sent, and returns how many turns it had.
func (w *writer) checkTurns(t *testing.T, s *testrig.Sandbox) int {
	t.Helper()
	if n := len(w.timed); n > 0 {
		s.MustCall(rpc.MethodMessageWait, rpc.MessageWaitParams{ID: w.timed[n-1].ID, For: "reply"}, &rpc.Message{})
	}
	w.agent.AwaitReady()
	must(t, w.checkFile())
	var edits, timed, wantTimed []string
	for _, entry := range w.agent.Log() {
		if entry.Type != practice.EntryPrompt {
			continue
		}
		if _, rest, isEdit := strings.Cut(entry.Text, "END with "); isEdit {
			edits = append(edits, rest[:strings.IndexByte(rest, ',')])
			continue
		}
		if n := len(timed); n < len(w.timed) && (w.timed[n].At.IsZero() || entry.At.Before(w.timed[n].At)) {
			t.Errorf("%s arrived at %v, but was for %v", entry.Text, entry.At, w.timed[n].At)
		}
		timed = append(timed, entry.Text)
	}
	for _, m := range w.timed {
		wantTimed = append(wantTimed, m.Text)
	}
	wantSame(t, w.agent.Name+"'s edits", edits, w.prompted)
	wantSame(t, w.agent.Name+"'s timed messages", timed, wantTimed)
	if got := w.agent.Get().TurnNumber; got != len(edits)+len(timed) {
		t.Errorf("%s had %d prompts, but is at turn %d", w.agent.Name, len(edits)+len(timed), got)
	}
	return len(edits) + len(timed)
}

// checkBounds allows a row for each turn and each text of a conversation, and nothing else that grows with them.
func checkBounds(t *testing.T, s *testrig.Sandbox, writers []*writer, turns int) {
	t.Helper()
	atMost := func(what string, got, most int) {
		t.Helper()
		if t.Logf("%s: %d", what, got); got > most {
			t.Errorf("that is over %d", most)
		}
	}
	for _, w := range writers {
		// A daemon drops old refs at a turn's end, so those that the last kill spared need one more.
		w.agent.Send("the last").AwaitReply()
		turns++
		refs := func(folder string) int {
			return strings.Count(shell(s, "git for-each-ref "+checkpoint.Refs(w.agent.ID)+folder), "\n")
		}
		s.Eventually("old turns to lose their refs", func() bool { return refs("turn") <= keptTurns })
		atMost("refs of undos", refs("undo"), store.KeptUndos+1)
		atMost("all refs", refs(""), keptTurns+store.KeptUndos+2)
	}
	s.MustCall(rpc.MethodSessionSearch, rpc.SearchParams{Query: "last"}, &rpc.SearchResult{})
	s.Run("daemon", "stop")
	shell(s, "git fsck --connectivity-only --no-dangling")
	paths := pathsOf(s)
	atMost("messages", count(t, paths.Store, "messages"), min(turns, len(writers)*(keptMessages+1)))
	atMost("turns", count(t, paths.Store, "turns"), turns)
	atMost("checkpoints", count(t, paths.Store, "checkpoints"), turns)
	atMost("undos", count(t, paths.Store, "undos"), len(writers)*store.KeptUndos)
	atMost("passages", count(t, paths.SearchIndex, "passages"), 2*turns)
	const emptyKiB = 512
	atMost("KiB of the store", kibibytes(t, paths.Store+"*"), emptyKiB+2*turns)
	atMost("KiB of the index", kibibytes(t, paths.SearchIndex+"*"), emptyKiB+turns)
	left, _ := filepath.Glob(filepath.Join(paths.State, "undo", "*"))
	atMost("scratch files of undos", len(left), 0)
}

func count(t *testing.T, path, table string) (rows int) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	must(t, err)
	must(t, errors.Join(db.QueryRowContext(t.Context(), "SELECT count(*) FROM "+table).Scan(&rows), db.Close()))
	return rows
}

func kibibytes(t *testing.T, pattern string) (total int) {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		info, err := os.Stat(path)
		must(t, err)
		total += int(info.Size() >> 10)
	}
	return total
}
