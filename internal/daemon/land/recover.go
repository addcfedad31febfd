package land

import (
	"context"
	"fmt"
	"strings"

	"agentd/rpc"
)

// recoverEarlier finishes or rolls back a landing that was cut short, and says which. Unless that leaves nothing to do, this one follows.
func (r *run) recoverEarlier(ctx context.Context) (finished bool, err error) {
	step := r.work.Step
	report := func(format string, args ...any) {
		r.result.Recovered = fmt.Sprintf("An earlier landing was cut short at its %s step. ", step) + fmt.Sprintf(format, args...)
		r.say(rpc.LandRecover, "%s", r.result.Recovered)
	}
	switch {
	case step == "":
		return false, nil
	case step == rpc.LandFix:
		report("It is finished from there, once %s has ended its turn.", r.result.Name)
		r.edited = true
		return false, r.Agent.AwaitRest(ctx)
	case r.work.Landed(ctx):
		return r.finishEarlier(ctx, report)
	}
	release, err := r.awaitTurn(ctx)
	if err != nil {
		return false, err
	}
	defer release()
	if err := r.vetRest(); err != nil {
		return false, err
	}
	kept, err := r.work.RollBack(ctx, true)
	if err != nil {
		return false, fmt.Errorf("an earlier landing was cut short, and cannot be rolled back yet: %w", err)
	}
	var where string
	if len(kept) > 0 {
		where = " The files of its rebase are kept in " + strings.Join(kept, " and ") + "."
	}
	report("It had not moved %s, and is rolled back.%s", r.work.Into, where)
	return false, nil
}

func (r *run) finishEarlier(ctx context.Context, report func(string, ...any)) (finished bool, err error) {
	there, err := r.work.Relink()
	if err != nil {
		return false, err
	}
	// Files that are missing may be the work of a removal that was cut short. Their deletion must never be landed.
	if there && !r.work.Spent(ctx, !r.work.Keep) {
		report("It had already moved %s, and is finished. There is newer work to land.", r.work.Into)
		return false, r.work.End()
	}
	report("It had already moved %s, and is now finished.", r.work.Into)
	r.describeSite()
	if r.result.Commits, err = r.work.Commits(ctx, r.work.Onto, r.work.Tip); err != nil {
		return false, err
	}
	r.finish(ctx, true)
	return true, nil
}
