package copilot

import (
	"agentd/aca"
	"agentd/rpc"
)

// offline uses the CLI's own way to another provider, which needs no GitHub account.
func offline(stage aca.Stage) aca.Offline {
	trusted := []string{}
	if !stage.Untrusted {
		trusted = append(trusted, stage.Work)
	}
	const settings = ".copilot/settings.json"
	return aca.Offline{
		Settings: settings,
		PlanKey:  "S-Tab", PlanSign: `(?m)(^|· ) ?[Pp]lan ·.*\s*\z`,
		Files: map[string]any{
			settings:               aca.Table{"banner": "never", "autoUpdate": false, "showTipsOnStartup": false},
			".copilot/config.json": aca.Table{"trustedFolders": trusted, "appTipShown": true},
		},
		Args: []string{"--allow-tool=shell(" + stage.Preapproved + ")"},
		Env: rpc.Env{
			"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false", "COPILOT_MODEL": "mock-large",
			"COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "128000", "COPILOT_PROVIDER_MAX_OUTPUT_TOKENS": "8000",
			"COPILOT_PROVIDER_BASE_URL": stage.URL + "/v1", "COPILOT_PROVIDER_API_KEY": stage.Key,
		},
	}
}
