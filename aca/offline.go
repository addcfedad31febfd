package aca

import "agentd/rpc"

// Stage is a scratch place in which a CLI runs against the scripted model.
type Stage struct {
	// Work is the folder to work in.
	Work string
	// URL is the model's base URL, and Key a made-up key for it.
	URL, Key string
	// Preapproved is the one program that the CLI must run without asking.
	Preapproved string
	// Untrusted brings the trust dialog, in a CLI that has one.
	Untrusted bool
	// Subscribed signs in to a made-up plan in place of the key, in a CLI that knows a plan's limits only then.
	Subscribed bool
	// Inline picks the renderer without the alternate screen, in a CLI that has two.
	Inline bool
}

// Table is an object of a JSON or TOML file.
type Table = map[string]any

// Offline is how a CLI runs on a Stage, with no account and no network: as a fresh install
// that asks before commands and edits.
type Offline struct {
	// Files are texts or Tables, by their paths from HOME. Settings names the main one.
	Files    map[string]any
	Settings string
	Env      rpc.Env
	Args     []string

	// PlanKey is the named key that cycles through the CLI's modes, and PlanSign a regular
	// expression for what the screen shows in the one that plans.
	PlanKey, PlanSign string
	// AsksInPlanMode is true if the model may put questions only in that mode.
	AsksInPlanMode bool
	// AsksBareText is true if only a question without options takes free text.
	AsksBareText bool
	// SkipKey leaves a question unanswered, in a CLI that has a review only then.
	SkipKey string
	// EditsFreely is true if only an edit outside the working folder needs an approval.
	EditsFreely bool
	// DiffsSince is the version from which on the transcript has an edit before its approval, if not every one.
	DiffsSince string
	// Lacks names the checks of questions that no version of the CLI asks.
	Lacks []string
}

// SwitchedOn returns env with each of the named variables set to 1.
func SwitchedOn(env rpc.Env, names ...string) rpc.Env {
	for _, name := range names {
		env[name] = "1"
	}
	return env
}
