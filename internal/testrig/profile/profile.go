// Package profile reads aca/KIND/testdata/profile.toml, which holds what the tests that run every
// CLI must know of one. With it, no such test names a new CLI.
package profile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"agentd/rpc"
)

// Profile is one CLI's file. A test that needs a part which is left out is skipped.
type Profile struct {
	// Quick is true if the CLI starts fast enough for every suite of make test. The others
	// run there only in the conformance suite.
	Quick bool
	// NotOffered names the checks that the pinned version lacks, so that no other can drop out unseen.
	NotOffered []string `toml:"not_offered"`
	// Rewind takes back the latest turn and leaves its prompt in the box. Clear begins a new conversation.
	Rewind, Clear []Step
	// DropsFailures is true if the next prompt deletes a failure from the transcript.
	DropsFailures bool `toml:"drops_failures"`
	// Reopen is the argument before a session's id that opens it again.
	Reopen string
	// Announces is a script that prints something once a running CLI has shown that it has
	// the session $1 open. It is empty for a CLI that does not show that in a file.
	Announces string
	// Moved has the variable that names the CLI's folder, and a script that moves its settings to ~/moved.
	Moved struct{ Variable, Script string }
	// Server has a script that adds the MCP server named $1, with the command "$2 mcp", to the user's own.
	Server struct {
		Add string
		// OnlyFromSettings is true for a CLI that cannot be given a server for one run.
		OnlyFromSettings bool `toml:"only_from_settings"`
	}
	// Session is for e2e/sessions, and Refusals for e2e/limits.
	Session  *Session
	Refusals *Refusals
	// MacOS pairs each text that the CLI draws on Linux with what stands in its place on macOS.
	MacOS [][2]string
}

// Session is how a CLI behaves in two whole sessions side by side.
type Session struct {
	// AsksMore is true if it has edit approvals and checkbox lists.
	AsksMore bool `toml:"asks_more"`
	// Refused are the awkward texts that it cannot take as text.
	Refused []string
	// FilesLongPastes is true if the model gets a long message as the name of a file.
	FilesLongPastes bool `toml:"files_long_pastes"`
	// OneShot is the argument before a prompt that runs it without a terminal.
	OneShot      string `toml:"one_shot"`
	ContextLimit int    `toml:"context_limit"`
	// Settings are added to those of both agents.
	Settings map[string]any
	// NarrowEnv is added for the agent at 40 columns.
	NarrowEnv map[string]string `toml:"narrow_env"`
}

// Refusals is what a CLI makes of its provider's refusals.
type Refusals struct {
	// Outlasts are the kinds of failure that it keeps trying against for a minute or more, or mends by itself.
	Outlasts []rpc.FailureKind
	// HidesRetries is true if nothing shows that it waits after a passing 429.
	HidesRetries bool `toml:"hides_retries"`
	// RecordsRetries is true if its transcript shows that too.
	RecordsRetries bool `toml:"records_retries"`
	// TellsUse is true if it tells how much of the plan is used, and RecordsLimit if its transcript has a limit at once.
	TellsUse     bool `toml:"tells_use"`
	RecordsLimit bool `toml:"records_limit"`
	// Subscribed, Env and Settings vary its set-up, as in clis.Options.
	Subscribed bool
	Env        map[string]string
	Settings   map[string]any
}

// Step is keys to press, or a command that starts with a slash, and what the screen shows next.
type Step struct{ Input, Shows string }

// Of returns a kind's profile, which is empty if it has no file. It panics on a bad one.
func Of(kind string) (profile Profile) {
	path := filepath.Join(Repository(), "aca", kind, "testdata", "profile.toml")
	data, err := os.ReadFile(path)
	if err == nil {
		err = toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&profile)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		panic(fmt.Errorf("%s: %w", path, err))
	}
	return profile
}

// Repository is the nearest folder with a go.mod, from the current one upwards.
func Repository() string {
	folder, _ := os.Getwd()
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
	}
	return folder
}
