package qwen

import (
	"agentd/aca"
	"agentd/rpc"
)

func offline(stage aca.Stage) aca.Offline {
	const settings = ".qwen/settings.json"
	files := map[string]any{
		settings: aca.Table{
			"general":  aca.Table{"enableAutoUpdate": false, "preventSystemSleep": false},
			"privacy":  aca.Table{"usageStatisticsEnabled": false},
			"security": aca.Table{"auth": aca.Table{"selectedType": "openai"}, "folderTrust": aca.Table{"enabled": true}},
			// The stock mode has the model judge each call, in place of a person.
			"tools":       aca.Table{"approvalMode": "default", "useRipgrep": false},
			"permissions": aca.Table{"allow": []string{"Bash(" + stage.Preapproved + " *)"}},
			// These would put prompts of their own to the model, or open a socket for other sessions.
			"memory": aca.Table{"enableManagedAutoMemory": false, "enableManagedAutoDream": false, "enableAutoSkill": false},
			"agents": aca.Table{"crossSessionMessaging": false},
		},
		".qwen/trustedFolders.json": aca.Table{stage.Work: "TRUST_FOLDER"},
	}
	if stage.Untrusted {
		files[".qwen/trustedFolders.json"] = aca.Table{}
	}
	if stage.Inline {
		files[settings].(aca.Table)["ui"] = aca.Table{"useTerminalBuffer": false}
	}
	return aca.Offline{
		Files: files, Settings: settings,
		PlanKey: "S-Tab", PlanSign: `plan mode \(`,
		Env: rpc.Env{"OPENAI_API_KEY": stage.Key, "OPENAI_BASE_URL": stage.URL + "/compatible-mode/v1", "OPENAI_MODEL": "qwen3-coder-plus"},
	}
}
