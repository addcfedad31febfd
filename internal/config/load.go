package config

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"agentd/internal/config/tomlfile"
	"agentd/internal/terminal/keys"
	"agentd/rpc"
)

// Load reads the file at path. A missing file gives Default. The error names each
// mistake's file, line and cause.
func Load(path string) (*Config, error) {
	c := Default()
	file, err := tomlfile.Read(path, c)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	if err != nil {
		return nil, err
	}
	c.DefaultFilter = strings.ToLower(c.DefaultFilter)
	// Only a profile's name has a case of its own.
	if _, isProfile := c.Agents[c.OnLimit]; !isProfile {
		c.OnLimit = strings.ToLower(c.OnLimit)
	}
	c.check(file)
	for name, profile := range c.Agents {
		profile.Kind = strings.ToLower(profile.Kind)
		c.Agents[name] = profile
		profile.check(file, tomlfile.Key{"agents", name})
	}
	for name, host := range c.Hosts {
		host.check(file, tomlfile.Key{"hosts", name})
	}
	if err := file.Err(); err != nil {
		return nil, err
	}
	c.expandHome()
	return c, nil
}

// expandHome reads a leading ~/ where a shell would: in a program, and in a variable's value.
func (c *Config) expandHome() {
	home, err := os.UserHomeDir()
	expand := func(path string) string {
		if err == nil && strings.HasPrefix(path, "~/") {
			return home + path[1:]
		}
		return path
	}
	if len(c.NotifyCommand) > 0 {
		c.NotifyCommand[0] = expand(c.NotifyCommand[0])
	}
	for name, profile := range c.Agents {
		profile.Command = expand(profile.Command)
		for variable, value := range profile.Env {
			profile.Env[variable] = expand(value)
		}
		c.Agents[name] = profile
	}
	for _, host := range c.Hosts {
		if len(host.Command) > 0 {
			host.Command[0] = expand(host.Command[0])
		}
	}
}

// FromString makes a command of a line for the shell. An empty line is no command.
func (c *Command) FromString(line string) {
	if strings.TrimSpace(line) != "" {
		*c = Command{"sh", "-c", line}
	}
}

func (c *Config) check(file *tomlfile.File) {
	if !(c.WindowMinutes > 0) || math.IsInf(c.WindowMinutes, 0) {
		file.Reject(tomlfile.Key{"window_minutes"}, "window_minutes must be a number above 0")
	}
	if !slices.Contains(rpc.Filters(), c.DefaultFilter) {
		file.Reject(tomlfile.Key{"default_filter"}, "default_filter cannot be %q; use one of %s", c.DefaultFilter, strings.Join(rpc.Filters(), ", "))
	}
	if c.OnLimit == "" {
		file.Reject(tomlfile.Key{"on_limit"}, badOnLimit, c.OnLimit)
	}
	if len(c.NotifyCommand) > 0 && c.NotifyCommand[0] == "" {
		file.Reject(tomlfile.Key{"notify_command"}, "notify_command must start with a program")
	}
	if sent, err := keys.Parse(c.DetachKey, false); err != nil || len(sent) != 1 || sent[0] >= ' ' || strings.Contains("\r\t\x1b", sent) {
		file.Reject(tomlfile.Key{"detach_key"}, `detach_key cannot be %q; use a control key such as "C-]" or "C-q"`, c.DetachKey)
	}
}

func (p Profile) check(file *tomlfile.File, at tomlfile.Key) {
	checkName(file, at, "profile")
	for key, pattern := range map[string]string{"working": p.Working, "input": p.Input, "question": p.Question} {
		if _, err := regexp.Compile(pattern); err != nil {
			file.Reject(at.With(key), "%s is not a regular expression: %s", key, strings.TrimPrefix(err.Error(), "error parsing regexp: "))
		}
	}
	for name := range p.Env {
		if name == "" || strings.ContainsAny(name, "=\x00") {
			file.Reject(at.With("env", name), "%q cannot be the name of an environment variable", name)
		}
	}
}

func (h Host) check(file *tomlfile.File, at tomlfile.Key) {
	checkName(file, at, "host")
	blank := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	switch {
	case (h.SSH == "") == (len(h.Command) == 0):
		file.Reject(at, "host %q needs either ssh or command", at[1])
	case strings.HasPrefix(h.SSH, "-") || strings.ContainsFunc(h.SSH, blank):
		file.Reject(at.With("ssh"), "ssh must be one destination, such as user@host, not %q; options go in ssh_args", h.SSH)
	case h.SSH == "" && len(h.SSHArgs) > 0:
		file.Reject(at.With("ssh_args"), "ssh_args needs ssh; put the arguments in command")
	case h.SSH == "" && h.Command[0] == "":
		file.Reject(at.With("command"), "command must start with a program")
	}
	if strings.HasPrefix(h.Agentd, "-") {
		file.Reject(at.With("agentd"), "agentd must be a path, not the option %q", h.Agentd)
	}
}

// checkName keeps the name of a table safe as a word on a command line and in HOST/NAME.
func checkName(file *tomlfile.File, at tomlfile.Key, what string) {
	name := at[len(at)-1]
	valid := name != "" && len(name) <= 64
	for i, r := range name {
		valid = valid && (unicode.IsLetter(r) || unicode.IsDigit(r) || i > 0 && strings.ContainsRune("._-", r))
	}
	if !valid {
		file.Reject(at, "%q cannot name a %s; use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit", name, what)
	}
}
