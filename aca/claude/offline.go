package claude

import (
	"agentd/aca"
	"agentd/rpc"
)

func offline(stage aca.Stage) aca.Offline {
	renderer := "fullscreen"
	if stage.Inline {
		renderer = "default"
	}
	const settings = ".claude/settings.json"
	setup := aca.Offline{
		Settings: settings,
		PlanKey:  "S-Tab", PlanSign: "plan mode on",
		Files: map[string]any{
			settings: aca.Table{
				"tui":         renderer,
				"permissions": aca.Table{"defaultMode": "default", "allow": []string{"Bash(" + stage.Preapproved + ":*)"}},
			},
			".claude.json": aca.Table{
				// Onboarding would call the vendor, whatever the base URL.
				"hasCompletedOnboarding":  true,
				"hasSeenAutoDefaultNudge": true,
				"customApiKeyResponses":   aca.Table{"approved": []string{stage.Key[max(0, len(stage.Key)-20):]}, "rejected": []string{}},
				"projects":                aca.Table{stage.Work: aca.Table{"hasTrustDialogAccepted": !stage.Untrusted}},
			},
		},
		Env: aca.SwitchedOn(rpc.Env{"ANTHROPIC_BASE_URL": stage.URL, "ANTHROPIC_API_KEY": stage.Key},
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
			"DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING", "DISABLE_INSTALLATION_CHECKS"),
	}
	if stage.Subscribed {
		delete(setup.Env, "ANTHROPIC_API_KEY")
		setup.Files[".claude/.credentials.json"] = aca.Table{"claudeAiOauth": aca.Table{
			"accessToken": stage.Key, "refreshToken": stage.Key, "expiresAt": 4102444800000,
			"scopes": []string{"user:inference", "user:profile"}, "subscriptionType": "pro",
		}}
	}
	return setup
}
