package opencode

import (
	"agentd/aca"
	"agentd/rpc"
)

func (b Brand) offline(stage aca.Stage) aca.Offline {
	models := aca.Table{}
	for _, name := range []string{"mock-large", "mock-small"} {
		models[name] = aca.Table{"name": name, "limit": aca.Table{"context": 128000, "output": 8000}}
	}
	env := rpc.Env{"npm_config_offline": "true", b.variable("PURE"): "1"}
	for _, name := range []string{"AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "CLAUDE_CODE", "EXTERNAL_SKILLS"} {
		env[b.variable("DISABLE_"+name)] = "1"
	}
	settings := ".config/" + b.Kind + "/" + b.Kind + ".json"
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
		Env: env,
	}
}
