package daemon

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/config"
	"agentd/internal/system/platform"
	"agentd/internal/system/proc"
	"agentd/rpc"
	"agentd/store"
)

// terminalEnv names the variables that describe the client's terminal, which is not the agent's.
var terminalEnv = []string{
	"ALACRITTY_LOG", "ALACRITTY_SOCKET", "ALACRITTY_WINDOW_ID", "COLUMNS", "GHOSTTY_BIN_DIR", "GHOSTTY_RESOURCES_DIR",
	"GNOME_TERMINAL_SCREEN", "GNOME_TERMINAL_SERVICE", "ITERM_PROFILE", "ITERM_SESSION_ID", "KITTY_LISTEN_ON", "KITTY_PID",
	"KITTY_WINDOW_ID", "KONSOLE_DBUS_SESSION", "KONSOLE_VERSION", "LC_TERMINAL", "LC_TERMINAL_VERSION", "LINES", "SSH_TTY",
	"STY", "TERMCAP", "TERMINAL_EMULATOR", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "TERM_SESSION_ID", "TMUX", "TMUX_PANE",
	"VTE_VERSION", "WEZTERM_PANE", "WEZTERM_UNIX_SOCKET", "WINDOW", "WINDOWID", "WT_SESSION", "ZELLIJ", "ZELLIJ_PANE_ID",
	"ZELLIJ_SESSION_NAME", holder.EnvAgent, holder.EnvHolder,
}

// clientEnv returns the environment that a request gives, or else that of the client's process.
func (c *call) clientEnv(given rpc.Env) (rpc.Env, error) {
	if given != nil {
		return given, nil
	}
	pairs, err := proc.Environ(c.peer)
	if err != nil {
		return nil, rpc.Errorf(rpc.CodeInvalidParams, "noEnv", "the client's environment cannot be read (%v); pass it as env", err)
	}
	return rpc.EnvFrom(pairs), nil
}

// clientDir returns the real path of a directory, which may be relative to the client's.
func (c *call) clientDir(dir string) (string, error) {
	// No shell has expanded it when the client is on another machine.
	if rest, inHome := strings.CutPrefix(dir+"/", "~/"); inHome {
		userHome, _ := os.UserHomeDir()
		dir = filepath.Join(userHome, rest)
	}
	if !filepath.IsAbs(dir) {
		base, err := proc.Cwd(c.peer)
		if err != nil {
			return "", rpc.Errorf(rpc.CodeInvalidParams, "noDirectory", "the client's directory cannot be read (%v); pass an absolute cwd", err)
		}
		dir = filepath.Join(base, dir)
	}
	return realDir(dir)
}

func realDir(dir string) (string, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", rpc.Errorf(rpc.CodeNotFound, "noDirectory", "the directory %s does not exist", dir)
	case err != nil:
		return "", rpc.Errorf(rpc.CodeFailed, "badDirectory", "the directory cannot be used: %v", err)
	case !info.IsDir():
		return "", rpc.Errorf(rpc.CodeInvalidParams, "badDirectory", "%s is not a directory", dir)
	}
	return platform.RealDir(dir)
}

// agentEnv is the client's environment, less what marks a parent agent or another terminal.
func (d *daemon) agentEnv(client rpc.Env, record *store.Agent, cfg *config.Config) rpc.Env {
	env := rpc.Env{}
	maps.Copy(env, client)
	for _, name := range terminalEnv {
		delete(env, name)
	}
	for _, cli := range d.settings.clis() {
		for _, name := range cli.ParentEnv {
			delete(env, name)
		}
	}
	env["TERM"], env["PWD"] = "xterm-256color", record.Launch.Cwd
	maps.Copy(env, cfg.Agents[record.Launch.Profile].Env)
	env[holder.EnvAgent], env[holder.EnvHolder] = record.ID, d.files(record.ID).Control()
	return env
}

// resolveLaunch works out the command and its kind from a command, a kind, or a profile's name as either.
func resolveLaunch(command []string, kind string, cfg *config.Config, clis aca.Set) (store.Launch, error) {
	if _, exact := cfg.Agents[kind]; !exact {
		kind = strings.ToLower(kind)
	}
	launch := store.Launch{Command: command, Kind: kind}
	if _, ok := cfg.Agents[kind]; ok {
		launch.Profile, launch.Kind = kind, ""
	} else if len(command) > 0 {
		if _, ok := cfg.Agents[command[0]]; ok {
			launch.Profile = command[0]
		}
	}
	if profile, ok := cfg.Agents[launch.Profile]; ok {
		if len(command) == 0 || command[0] == launch.Profile {
			launch.Command = slices.Concat(profileCommand(launch.Profile, profile, clis), command[min(1, len(command)):])
		}
		if launch.Kind == "" && clis.ByKind(launch.Profile) != nil {
			launch.Kind = launch.Profile
		}
		launch.Kind = cmp.Or(launch.Kind, profile.Kind)
	}
	if launch.Kind == "" {
		launch.Kind = aca.Generic
		if cli := clis.ByCommand(launch.Command); cli != nil {
			launch.Kind = cli.Kind
		}
	}
	cli := clis.ByKind(launch.Kind)
	if cli == nil {
		return launch, rpc.Errorf(rpc.CodeInvalidParams, "unknownKind", "there is no kind %.40q; use one of %s", launch.Kind, kindNames(clis))
	}
	if len(launch.Command) == 0 && len(cli.Programs) > 0 {
		launch.Command = cli.Programs[:1]
	}
	if len(launch.Command) == 0 || launch.Command[0] == "" {
		return launch, rpc.Errorf(rpc.CodeInvalidParams, "noCommand", "give the command to start, such as claude")
	}
	return launch, nil
}

func profileCommand(name string, profile config.Profile, clis aca.Set) []string {
	program := name
	if cli := clis.ByKind(cmp.Or(profile.Kind, name)); cli != nil && len(cli.Programs) > 0 {
		program = cli.Programs[0]
	}
	return append([]string{cmp.Or(profile.Command, program)}, profile.Args...)
}

func kindNames(clis aca.Set) string {
	var names []string
	for _, cli := range clis {
		names = append(names, cli.Kind)
	}
	return strings.Join(names, ", ")
}

// findProgram is exec.LookPath for the agent's PATH and directory, not the daemon's.
func findProgram(program string, env rpc.Env, cwd string) (string, error) {
	folders := filepath.SplitList(cmp.Or(env["PATH"], "/usr/local/bin:/usr/bin:/bin"))
	where := " on PATH"
	if rest, ok := strings.CutPrefix(program, "~/"); ok {
		program = filepath.Join(env["HOME"], rest)
	}
	if strings.Contains(program, "/") {
		folders, where = []string{""}, ""
	}
	err := rpc.Errorf(rpc.CodeNotFound, "noProgram", "the program %.200q was not found%s; install it, or give its path", program, where)
	for _, folder := range folders {
		path := filepath.Join(folder, program)
		if !filepath.IsAbs(path) {
			path = filepath.Join(cwd, path)
		}
		if info, missing := os.Stat(path); missing != nil {
			continue
		} else if info.Mode().IsRegular() && unix.Access(path, unix.X_OK) == nil {
			return path, nil
		}
		err = rpc.Errorf(rpc.CodeFailed, "notExecutable", "%s is not an executable file", path)
	}
	return "", err
}

func (d *daemon) listKinds(c *call, params rpc.KindListParams) (rpc.KindList, error) {
	env, err := c.clientEnv(params.Env)
	if err != nil {
		return rpc.KindList{}, err
	}
	cfg, _ := d.settings.current()
	clis := d.settings.clis()
	var names []string
	for _, cli := range clis {
		if _, isProfile := cfg.Agents[cli.Kind]; !isProfile {
			names = append(names, cli.Kind)
		}
	}
	list := rpc.KindList{Kinds: []rpc.Kind{}}
	for _, name := range append(names, slices.Sorted(maps.Keys(cfg.Agents))...) {
		launch, err := resolveLaunch(nil, name, cfg, clis)
		if err != nil {
			continue
		}
		cli := clis.ByKind(launch.Kind)
		_, missing := findProgram(launch.Command[0], d.agentEnv(env, &store.Agent{Launch: launch}, cfg), "/")
		kind := rpc.Kind{Kind: name, Name: cli.Name, Command: launch.Command, Installed: missing == nil, SendsInTurn: cli.Input.SendsInTurn}
		if name != cli.Kind {
			kind.Name = name
		}
		list.Kinds = append(list.Kinds, kind)
	}
	return list, nil
}
