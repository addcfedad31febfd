package kilo

import "agentd/aca"

func (p parent) offline(stage aca.Stage) aca.Offline {
	setup := p.Offline(stage)
	setup.Env["KILO_TELEMETRY_LEVEL"] = "off"
	aca.SwitchedOn(setup.Env, "KILO_DISABLE_SESSION_INGEST", "KILO_DISABLE_PRESENCE", "KILO_DISABLE_CODEBASE_INDEXING")
	setup.PlanKey = "Tab"
	return setup
}
