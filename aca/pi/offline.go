package pi

import (
	_ "embed"
	"path/filepath"

	"agentd/aca"
	"agentd/rpc"
)

//go:embed ask.js
var askExtension string

func offline(stage aca.Stage) aca.Offline {
	const settings = ".pi/agent/settings.json"
	setup := aca.Offline{
		Settings:     settings,
		AsksBareText: true,
		Lacks:        []string{"edit", "review", "plan"},
		Files: map[string]any{
			settings: aca.Table{
				"defaultProvider": "mock", "defaultModel": "mock-large", "enableAnalytics": false,
				"compaction": aca.Table{"keepRecentTokens": 20},
			},
			".pi/agent/models.json": aca.Table{"providers": aca.Table{"mock": aca.Table{
				"baseUrl": stage.URL + "/v1", "api": "openai-completions", "apiKey": stage.Key,
				"models": []aca.Table{{"id": "mock-large", "reasoning": true, "contextWindow": 128000, "maxTokens": 8000}},
			}}},
			".pi/agent/extensions/ask.js": askExtension,
		},
		Env: aca.SwitchedOn(rpc.Env{}, "PI_OFFLINE", "PI_SKIP_VERSION_CHECK"),
	}
	if stage.Untrusted {
		// Pi asks only about a folder that has settings of its own.
		setup.Files[filepath.Join(stage.Work, ".pi/settings.json")] = aca.Table{}
	}
	if stage.Inline {
		setup.Args = []string{"--tui-mode", "regular"}
	}
	return setup
}
