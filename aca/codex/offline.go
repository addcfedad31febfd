package codex

import (
	"agentd/aca"
	"agentd/rpc"
)

func offline(stage aca.Stage) aca.Offline {
	config := aca.Table{
		// No model is named, so that each version uses its own default, with the tools that go with it.
		"model_provider": "mock", "check_for_update_on_startup": false,
		"analytics": aca.Table{"enabled": false}, "feedback": aca.Table{"enabled": false},
		"features": aca.Table{"daemon_auto_start": false, "daemon_updates": false, "in_app_updates": false, "apps": false, "plugins": false},
		// The scratch HOME may lie in /tmp, where Codex would write without asking.
		"sandbox_workspace_write": aca.Table{"exclude_slash_tmp": true},
		"model_providers": aca.Table{"mock": aca.Table{
			"name": "mock", "base_url": stage.URL + "/v1", "env_key": "MOCK_API_KEY", "wire_api": "responses",
			"request_max_retries": 0, "stream_max_retries": 3,
		}},
	}
	if !stage.Untrusted {
		config["projects"] = aca.Table{stage.Work: aca.Table{"trust_level": "trusted"}}
	}
	const settings = ".codex/config.toml"
	setup := aca.Offline{
		Settings: settings,
		PlanKey:  "S-Tab",
		// Only the footer counts, since the conversation keeps a line about each change of mode.
		PlanSign:       `Plan mode.*(\n.*)?\s*\z`,
		AsksInPlanMode: true, SkipKey: "Right", EditsFreely: true,
		Files: map[string]any{
			settings:                                 config,
			".codex/app-server-daemon/settings.json": aca.Table{"updater": aca.Table{"autoUpdateEnabled": false}},
		},
		Env: rpc.Env{"MOCK_API_KEY": stage.Key},
	}
	if stage.Inline {
		setup.Args = []string{"--no-alt-screen"}
	}
	return setup
}
