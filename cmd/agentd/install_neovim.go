package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"agentd/editors/neovim"
	"agentd/internal/client/display"
)

// neovimMark is the file that tells a folder made by this command from a person's own.
const neovimMark = ".installed-by-agentd"

func installNeovimCommand() *cobra.Command {
	var undo bool
	command := &cobra.Command{
		Use:   "neovim",
		Short: "Put the Neovim plugin on Neovim's package path",
		Long: `Writes the plugin that is built into this binary to Neovim's data folder, in place of
an earlier copy. XDG_DATA_HOME and NVIM_APPNAME are honoured. Run it again after an upgrade.`,
		Example: "  agentd install neovim\n  agentd install neovim --undo",
		Args:    argsOfUse,
		RunE:    func(cmd *cobra.Command, _ []string) error { return installNeovim(cmd, undo) },
	}
	command.Flags().BoolVar(&undo, "undo", false, "remove the plugin")
	return command
}

func installNeovim(cmd *cobra.Command, undo bool) error {
	folder, err := neovimFolder()
	if err != nil {
		return err
	}
	if _, err := os.Lstat(folder); err == nil {
		if _, err := os.Stat(filepath.Join(folder, neovimMark)); err != nil {
			return fmt.Errorf("%s was not made by this command, so it is left alone; move it away first", folder)
		}
	}
	says := "Installed the plugin in %s. Restart Neovim, and run :Agentd.\n"
	if undo {
		says, err = "The plugin is no longer in %s.\n", os.RemoveAll(folder)
	} else {
		err = writeNeovimPlugin(folder)
	}
	if err != nil {
		return err
	}
	if _, err := exec.LookPath("agentd"); err != nil && !undo {
		remark(cmd, "agentd is not on PATH, so give the plugin its place: require(\"agentd\").setup({ binary = %q })", lastingPath())
	}
	result := map[string]any{"path": folder, "installed": !undo}
	return show(cmd, result, func(display.Style) string { return fmt.Sprintf(says, display.Path(folder)) })
}

// neovimFolder returns the plugin's place under Neovim's stdpath("data").
func neovimFolder() (string, error) {
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(os.Getenv("HOME"), ".local", "share"))
	if !filepath.IsAbs(data) {
		return "", errors.New("cannot tell where Neovim's data is; set HOME or XDG_DATA_HOME to an absolute path")
	}
	return filepath.Join(data, cmp.Or(os.Getenv("NVIM_APPNAME"), "nvim"), "site", "pack", "agentd", "start", "agentd"), nil
}

// writeNeovimPlugin replaces the folder only once the new copy is whole.
func writeNeovimPlugin(folder string) error {
	start := filepath.Dir(folder)
	if err := os.MkdirAll(start, 0o755); err != nil {
		return err
	}
	// Beside "start", since Neovim loads all that is in it.
	staging, err := os.MkdirTemp(filepath.Dir(start), "staging")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	fresh := filepath.Join(staging, "new")
	if err := os.CopyFS(fresh, neovim.Plugin); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(fresh, neovimMark), nil, 0o644); err != nil {
		return err
	}
	if err := os.Rename(folder, filepath.Join(staging, "old")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(fresh, folder)
}
