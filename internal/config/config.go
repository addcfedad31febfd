// Package config reads config.toml.
package config

import "fmt"

// Config is the content of config.toml, with defaults filled in.
type Config struct {
	WindowMinutes float64 `toml:"window_minutes"`
	DefaultFilter string  `toml:"default_filter"`
	// NotifyCommand is a program and its arguments. A string in the file becomes sh -c STRING.
	NotifyCommand Command `toml:"notify_command"`
	DetachKey     string  `toml:"detach_key"`
	// SearchIndex is false where no copy of the conversations may be kept, which turns search off.
	SearchIndex bool `toml:"search_index"`
	// Checkpoints has the files of a git work tree recorded at each turn's start and end.
	Checkpoints bool `toml:"checkpoints"`
	// OnLimit is what to do for an agent that a usage limit has stopped.
	OnLimit string `toml:"on_limit"`

	Agents map[string]Profile `toml:"agents"`
	Hosts  map[string]Host    `toml:"hosts"`
}

// The values of OnLimit.
const (
	OnLimitWait     = "wait"
	OnLimitContinue = "continue"
)

// HandsTo returns the kind or profile that OnLimit names, if it names one.
func (c *Config) HandsTo() string {
	if c.OnLimit == OnLimitWait || c.OnLimit == OnLimitContinue {
		return ""
	}
	return c.OnLimit
}

// CheckHandsTo refuses an OnLimit that names neither a profile nor a kind that isKind knows.
func (c *Config) CheckHandsTo(isKind func(string) bool) error {
	to := c.HandsTo()
	if _, isProfile := c.Agents[to]; to == "" || isProfile || isKind(to) {
		return nil
	}
	return fmt.Errorf(badOnLimit, to)
}

const badOnLimit = `on_limit cannot be %q; use "wait", "continue", or the kind or profile to hand over to, such as "codex"`

// Command is a program and its arguments.
type Command []string

// Profile is a way to launch a CLI. With patterns it also defines a new kind.
type Profile struct {
	// Kind is the built-in CLI that the command runs, where its name does not say.
	Kind    string            `toml:"kind"`
	Command string            `toml:"command"`
	Args    []string          `toml:"args"`
	Env     map[string]string `toml:"env"`
	// Delegate starts it as --delegate does.
	Delegate bool `toml:"delegate"`

	// Working, Input and Question are regular expressions for rows of the screen.
	Working  string `toml:"working"`
	Input    string `toml:"input"`
	Question string `toml:"question"`
}

// Host is another machine: an ssh destination, or a command prefix that runs a command there.
type Host struct {
	SSH     string   `toml:"ssh"`
	SSHArgs []string `toml:"ssh_args"`
	Command []string `toml:"command"`
	// Agentd is the path of the binary on that machine.
	Agentd string `toml:"agentd"`
}

// Default returns the settings that hold when there is no file.
func Default() *Config {
	return &Config{WindowMinutes: 30, SearchIndex: true, DefaultFilter: "all", Checkpoints: true, OnLimit: OnLimitWait, DetachKey: `C-\`}
}
