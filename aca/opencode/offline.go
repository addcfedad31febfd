package opencode

import (
	"agentd/aca"
	"agentd/rpc"
)

func offline(stage aca.Stage) aca.Offline {
	models := aca.Table{}
	for _, name := range []string{"mock-large", "mock-small"} {
		models[name] = aca.Table{"name": name, "limit": aca.Table{"context": 128000, "output": 8000}}
	}
	const settings = ".config/opencode/opencode.json"
	return aca.Offline{
		Settings: settings,
		PlanKey:  "S-Tab", PlanSign: `┃ +Plan `,
		Files: map[string]any{settings: aca.Table{
			"model": "mock/mock-large", "small_model": "mock/mock-small", "enabled_providers": []string{"mock"},
			"autoupdate": false, "share": "disabled", "lsp": false, "formatter": false, "snapshot": false,
			"permission": aca.Table{"edit": "ask", "bash": aca.Table{"*": "ask", stage.Preapproved + " *": "allow"}},
			"provider": aca.Table{"mock": aca.Table{
				"npm": "@ai-sdk/openai-compatible", "name": "Mock", "models": models,
				"options": aca.Table{"baseURL": stage.URL + "/v1", "apiKey": stage.Key},
			}},
		}},
		Env: aca.SwitchedOn(rpc.Env{"npm_config_offline": "true"},
			"OPENCODE_PURE", "OPENCODE_DISABLE_AUTOUPDATE", "OPENCODE_DISABLE_MODELS_FETCH", "OPENCODE_DISABLE_LSP_DOWNLOAD",
			"OPENCODE_DISABLE_DEFAULT_PLUGINS", "OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_EXTERNAL_SKILLS"),
	}
}
