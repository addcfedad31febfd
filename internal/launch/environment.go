package launch

import (
	"maps"

	"agentd/holder"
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

// agentEnv is the client's environment, less what marks a parent agent or another terminal.
func (l Launcher) agentEnv(client rpc.Env, record *store.Agent) rpc.Env {
	env := rpc.Env{}
	maps.Copy(env, client)
	for _, name := range terminalEnv {
		delete(env, name)
	}
	for _, cli := range l.CLIs {
		for _, name := range cli.ParentEnv {
			delete(env, name)
		}
	}
	env["TERM"], env["PWD"] = "xterm-256color", record.Launch.Cwd
	maps.Copy(env, l.Config.Agents[record.Launch.Profile].Env)
	env[holder.EnvAgent], env[holder.EnvHolder] = record.ID, l.Files(record.ID).Control()
	return env
}
