package daemon

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"agentd/internal/git/undo"
	"agentd/rpc"
	"agentd/store"
)

// onlyFiles is said with every undo and redo.
const onlyFiles = "This changes only files: it does not rewind the conversation, remove commits or unstage anything."

// undoing is one undo or redo on its way.
type undoing struct {
	*call
	r      *runner
	params rpc.UndoParams
	redo   bool
	// turns are the agent's checkpoints.
	turns []store.CheckpointRecord
	// entry is what the journal is to say of it.
	entry store.Undo
	tree  undo.WorkTree
	// held has a function for each work tree whose agents are held back, which lets them go on.
	held map[string]func()
}

func (d *daemon) undo(c *call, params rpc.UndoParams) (rpc.Undo, error) {
	if params.Turn < 0 {
		return rpc.Undo{}, rpc.Errorf(rpc.CodeInvalidParams, "badTurn", "turns count from 1")
	}
	return d.runUndoing(&undoing{call: c, params: params})
}

func (d *daemon) redo(c *call, params rpc.RedoParams) (rpc.Undo, error) {
	return d.runUndoing(&undoing{call: c, redo: true, params: rpc.UndoParams{
		Agent: params.Agent, DryRun: params.DryRun, Tell: params.Tell, Expect: params.Expect,
	}})
}

// runUndoing first settles an earlier undo that was cut short, and passes on the notice of how that went.
func (d *daemon) runUndoing(u *undoing) (result rpc.Undo, err error) {
	if u.r, err = d.managed(u.params.Agent); err != nil {
		return result, err
	}
	u.held = map[string]func(){}
	defer u.release()
	if err := u.hold(u.r.shown().Checkout); err != nil {
		return result, err
	}
	latest, err := u.r.settleUndos(u)
	if err != nil {
		return result, err
	}
	if u.repeats(latest) {
		// Going on would undo another turn than the one that the person means.
		result, err = u.conclude(rpc.Undo{Turn: latest.Turn, Files: []rpc.UndoFile{}, Notes: []string{"Nothing more was changed."}})
	} else {
		u.entry = store.Undo{Agent: u.r.id, Number: latest.Number + 1, LatestTurn: u.r.shown().TurnNumber}
		result, err = u.run()
	}
	if latest.Notice == "" {
		return result, err
	}
	if !u.params.DryRun {
		d.forgetNotice(latest)
	}
	if err != nil {
		refusal := rpc.AsError(err)
		return result, rpc.Errorf(refusal.Code, refusal.Reason, "%s\n%s", refusal.Message, latest.Notice)
	}
	result.Notes = slices.Insert(result.Notes, 0, latest.Notice)
	return result, nil
}

// repeats reports whether the request is a second try of one that was interrupted, and had in fact finished.
func (u *undoing) repeats(latest store.Undo) bool {
	return latest.Notice != "" && latest.Finished && u.redo == (latest.Redoes != 0) && latest.LatestTurn == u.r.shown().TurnNumber &&
		(u.params.Turn == 0 || u.params.Turn == latest.Turn)
}

// run makes the plan, checks that it is still the one that the person was shown, and carries it out.
func (u *undoing) run() (result rpc.Undo, err error) {
	if _, u.turns, err = u.r.d.checkpointed(u.call, u.r.id); err != nil {
		return result, err
	}
	planner := u.planUndo
	if u.redo {
		planner = u.planRedo
	}
	plan, err := planner()
	if err != nil {
		return result, u.explain(err)
	}
	if u.entry.Files, err = json.Marshal(plan.Files); err != nil {
		return result, err
	}
	token := sha256.Sum256(fmt.Appendf(nil, "%d %d %s", u.entry.Number, u.entry.Turn, u.entry.Files))
	result = rpc.Undo{Turn: u.entry.Turn, Files: append([]rpc.UndoFile{}, plan.Shown...), Token: fmt.Sprintf("%x", token[:12]), Notes: plan.Notes}
	if len(plan.Files) == 0 {
		result.Notes = append(result.Notes, "No file needs a change.")
	}
	if u.params.Expect != "" && u.params.Expect != result.Token {
		return rpc.Undo{}, u.explain(rpc.Errorf(rpc.CodeRefused, "changed", "it would no longer do what was shown, so no file was changed; look again"))
	}
	if !u.params.DryRun {
		if err := u.apply(plan); err != nil {
			return rpc.Undo{}, u.explain(err)
		}
	}
	return u.conclude(result)
}

// explain puts before an error what was being tried.
func (u *undoing) explain(err error) error {
	if u.entry.Turn == 0 {
		return err
	}
	cause := rpc.AsError(err)
	return rpc.Errorf(cause.Code, cause.Reason, "cannot %s turn %d of %s: %s", verbOf(u.entry), u.entry.Turn, u.r.shown().Name, cause.Message)
}

func verbOf(entry store.Undo) string {
	if entry.Redoes != 0 {
		return "redo"
	}
	return "undo"
}

// conclude completes a result, and tells the agent if that was asked for.
func (u *undoing) conclude(result rpc.Undo) (rpc.Undo, error) {
	result.DryRun, result.Notes, result.Tell = u.params.DryRun, append(result.Notes, onlyFiles), undoMessage(result, u.redo)
	if !u.params.Tell || u.params.DryRun {
		return result, nil
	}
	message, err := u.r.d.send(u.call, rpc.SendParams{Agent: u.r.id, Text: result.Tell})
	if result.Message = message.ID; err != nil {
		// The files have changed, so this is no failure of the whole.
		result.Notes = append(result.Notes, "The agent was not told: "+err.Error()+".")
	}
	return result, nil
}

// undoMessage words an undo for the agent, which knows nothing of agentd's numbers for turns.
func undoMessage(result rpc.Undo, redo bool) string {
	const mostFiles = 50
	var text strings.Builder
	if redo {
		text.WriteString("I have put back changes of yours that I had undone.")
	} else {
		text.WriteString("I have undone changes that you made earlier. Do not make them again unless I ask.")
	}
	text.WriteString(" Read the files again before you rely on them. There is nothing else to do now.")
	what := map[string]string{"added": "is back", "deleted": "is gone", "modified": "has changed"}
	for i, file := range result.Files {
		if i == mostFiles {
			fmt.Fprintf(&text, "\n- and %d more", len(result.Files)-i)
			break
		}
		text.WriteString("\n- " + rpc.PrintablePath(file.Path) + " " + what[file.Status])
	}
	return text.String()
}
