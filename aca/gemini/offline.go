package gemini

import (
	"agentd/aca"
	"agentd/rpc"
)

func offline(stage aca.Stage) aca.Offline {
	trusted := aca.Table{}
	if !stage.Untrusted {
		trusted[stage.Work] = "TRUST_FOLDER"
	}
	const settings = ".gemini/settings.json"
	return aca.Offline{
		Settings: settings,
		PlanKey:  "S-Tab", PlanSign: `(?m)^ plan |plan mode`,
		DiffsSince: "0.72.0",
		Files: map[string]any{
			settings: aca.Table{
				"general":   aca.Table{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
				"privacy":   aca.Table{"usageStatisticsEnabled": false},
				"telemetry": aca.Table{"enabled": false},
				"security":  aca.Table{"auth": aca.Table{"selectedType": "gemini-api-key"}, "folderTrust": aca.Table{"enabled": true}},
				"tools":     aca.Table{"useRipgrep": false},
				"model":     aca.Table{"name": "gemini-2.5-pro"},
			},
			".gemini/trustedFolders.json": trusted,
			".gemini/policies/preapproved.toml": aca.Table{"rule": []aca.Table{{
				"toolName": "run_shell_command", "commandPrefix": stage.Preapproved, "decision": "allow", "priority": 100,
				"allowRedirection": true,
			}}},
		},
		Env: rpc.Env{"GEMINI_API_KEY": stage.Key, "GOOGLE_GEMINI_BASE_URL": stage.URL, "GEMINI_TELEMETRY_ENABLED": "false"},
	}
}
