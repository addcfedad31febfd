package clis

import (
	_ "embed"
	"path/filepath"

	"agentd/internal/testrig/model"
	"agentd/rpc"
)

func claude(place Place, options Options, url string) recipe {
	renderer := "fullscreen"
	if options.Inline {
		renderer = "default"
	}
	const settings = ".claude/settings.json"
	return recipe{
		settings: settings,
		files: map[string]any{
			settings: table{
				"tui":         renderer,
				"permissions": table{"defaultMode": "default", "allow": []string{"Bash(" + model.Preapproved + ":*)"}},
			},
			".claude.json": table{
				// Onboarding would call the vendor, whatever the base URL.
				"hasCompletedOnboarding":  true,
				"hasSeenAutoDefaultNudge": true,
				"customApiKeyResponses":   table{"approved": []string{madeUpKey[len(madeUpKey)-20:]}, "rejected": []string{}},
				"projects":                table{place.Work: table{"hasTrustDialogAccepted": !options.Untrusted}},
			},
		},
		env: switchedOn(rpc.Env{"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": madeUpKey},
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
			"DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING", "DISABLE_INSTALLATION_CHECKS"),
	}
}

func codex(place Place, options Options, url string) recipe {
	config := table{
		"model": "gpt-6.3-astra", "model_provider": "mock", "check_for_update_on_startup": false,
		"analytics": table{"enabled": false}, "feedback": table{"enabled": false},
		"features": table{"daemon_auto_start": false, "daemon_updates": false, "in_app_updates": false, "apps": false, "plugins": false},
		// The scratch HOME may lie in /tmp, where Codex would write without asking.
		"sandbox_workspace_write": table{"exclude_slash_tmp": true},
		"model_providers": table{"mock": table{
			"name": "mock", "base_url": url + "/v1", "env_key": "MOCK_API_KEY", "wire_api": "responses",
			"request_max_retries": 0, "stream_max_retries": 3,
		}},
	}
	if !options.Untrusted {
		config["projects"] = table{place.Work: table{"trust_level": "trusted"}}
	}
	const settings = ".codex/config.toml"
	r := recipe{
		settings: settings,
		files: map[string]any{
			settings:                                 config,
			".codex/app-server-daemon/settings.json": table{"updater": table{"autoUpdateEnabled": false}},
		},
		env: rpc.Env{"MOCK_API_KEY": madeUpKey},
	}
	if options.Inline {
		r.args = []string{"--no-alt-screen"}
	}
	return r
}

//go:embed ask.js
var piExtension string

func pi(place Place, options Options, url string) recipe {
	const settings = ".pi/agent/settings.json"
	r := recipe{
		settings: settings,
		files: map[string]any{
			settings: table{
				"defaultProvider": "mock", "defaultModel": "mock-large", "enableAnalytics": false,
				"compaction": table{"keepRecentTokens": 20},
			},
			".pi/agent/models.json": table{"providers": table{"mock": table{
				"baseUrl": url + "/v1", "api": "openai-completions", "apiKey": madeUpKey,
				"models": []table{{"id": "mock-large", "reasoning": true, "contextWindow": 128000, "maxTokens": 8000}},
			}}},
			".pi/agent/extensions/ask.js": piExtension,
		},
		env: switchedOn(rpc.Env{}, "PI_OFFLINE", "PI_SKIP_VERSION_CHECK"),
	}
	if options.Untrusted {
		// Pi asks only about a folder that has settings of its own.
		r.files[filepath.Join(place.Work, ".pi/settings.json")] = table{}
	}
	if options.Inline {
		r.args = []string{"--tui-mode", "regular"}
	}
	return r
}

func gemini(place Place, options Options, url string) recipe {
	trusted := table{}
	if !options.Untrusted {
		trusted[place.Work] = "TRUST_FOLDER"
	}
	const settings = ".gemini/settings.json"
	return recipe{
		settings: settings,
		files: map[string]any{
			settings: table{
				"general":   table{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
				"privacy":   table{"usageStatisticsEnabled": false},
				"telemetry": table{"enabled": false},
				"security":  table{"auth": table{"selectedType": "gemini-api-key"}},
				"tools":     table{"useRipgrep": false},
				"model":     table{"name": "gemini-2.5-pro"},
			},
			".gemini/trustedFolders.json": trusted,
			".gemini/policies/rig.toml": table{"rule": []table{{
				"toolName": "run_shell_command", "commandPrefix": model.Preapproved, "decision": "allow", "priority": 100,
				"allowRedirection": true,
			}}},
		},
		env: rpc.Env{"GEMINI_API_KEY": madeUpKey, "GOOGLE_GEMINI_BASE_URL": url, "GEMINI_TELEMETRY_ENABLED": "false"},
	}
}

func opencode(_ Place, _ Options, url string) recipe {
	models := table{}
	for _, name := range []string{"mock-large", "mock-small"} {
		models[name] = table{"name": name, "limit": table{"context": 128000, "output": 8000}}
	}
	const settings = ".config/opencode/opencode.json"
	return recipe{
		settings: settings,
		files: map[string]any{settings: table{
			"model": "mock/mock-large", "small_model": "mock/mock-small", "enabled_providers": []string{"mock"},
			"autoupdate": false, "share": "disabled", "lsp": false, "formatter": false, "snapshot": false,
			"permission": table{"edit": "ask", "bash": table{"*": "ask", model.Preapproved + " *": "allow"}},
			"provider": table{"mock": table{
				"npm": "@ai-sdk/openai-compatible", "name": "Mock", "models": models,
				"options": table{"baseURL": url + "/v1", "apiKey": madeUpKey},
			}},
		}},
		env: switchedOn(rpc.Env{"npm_config_offline": "true"},
			"OPENCODE_PURE", "OPENCODE_DISABLE_AUTOUPDATE", "OPENCODE_DISABLE_MODELS_FETCH", "OPENCODE_DISABLE_LSP_DOWNLOAD",
			"OPENCODE_DISABLE_DEFAULT_PLUGINS", "OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_EXTERNAL_SKILLS"),
	}
}
