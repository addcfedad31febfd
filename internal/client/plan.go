package client

import (
	"context"

	"agentd/internal/system/home"
	"agentd/rpc"
)

// FollowPlan reports each change to a plan, and returns it once it has ended. It outlives the
// daemon, and gives each new one env, which the plan needs to start anything.
func FollowPlan(ctx context.Context, paths home.Paths, plan rpc.Plan, env rpc.Env, onChange func(rpc.Plan)) (rpc.Plan, error) {
	err := Persist(ctx, paths, func(conn *rpc.Conn) error {
		method, params := rpc.MethodPlanResume, any(rpc.PlanResumeParams{Plan: plan.ID, Env: env})
		for plan.State == rpc.PlanRunning {
			var next rpc.Plan
			if err := conn.Call(ctx, method, params, &next); err != nil {
				return err
			}
			plan = next
			onChange(plan)
			method, params = rpc.MethodPlanWait, rpc.PlanWaitParams{Plan: plan.ID, After: plan.Revision}
		}
		return nil
	})
	return plan, err
}
