package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"agentd/aca/cursor"
	"agentd/internal/client/display"
	"agentd/rpc"
)

func installCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Set another program up to work with agentd",
		RunE:  needsSubcommand,
	}
	cmd.AddCommand(installStatusLineCommand(), installNeovimCommand())
	return cmd
}

func installStatusLineCommand() *cobra.Command {
	var undo bool
	statusLine := &cobra.Command{
		Use:   "statusline cursor",
		Short: "Let Cursor CLI report its context size and session (experimental)",
		Long: `Adds agentd's hook to the status line in Cursor CLI's settings.
Your own status line keeps working, and no other setting changes.`,
		Example:   "  agentd install statusline cursor\n  agentd install statusline cursor --undo",
		Args:      argsOfUse,
		ValidArgs: []string{"cursor"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if !strings.EqualFold(args[0], "cursor") {
				return usageError("only cursor needs a status line installed, not %q", args[0])
			}
			return installStatusLine(cmd, undo)
		},
	}
	statusLine.Flags().BoolVar(&undo, "undo", false, "put the status line back as it was")
	return statusLine
}

func cursorFooterCommand() *cobra.Command {
	return &cobra.Command{
		Use:    cursor.FooterCommand,
		Short:  "Print a stand-in for Cursor CLI's footer (run by that CLI)",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			input, _ := io.ReadAll(io.LimitReader(os.Stdin, rpc.MaxFrameBytes))
			fmt.Println(cursor.Footer(input))
			return nil
		},
	}
}

func installStatusLine(cmd *cobra.Command, undo bool) (err error) {
	var result struct {
		Path      string `json:"path"`
		Installed bool   `json:"installed"`
		Changed   bool   `json:"changed"`
	}
	result.Path, result.Installed = cursor.SettingsPath(rpc.EnvFrom(os.Environ())), !undo
	if !filepath.IsAbs(result.Path) {
		return fmt.Errorf("cannot tell where %s is; set HOME or CURSOR_CONFIG_DIR to an absolute path", result.Path)
	}
	says := map[bool]string{true: "Added agentd to the status line in %s. Undo that with --undo.\n", false: "agentd is already in the status line in %s.\n"}
	if undo {
		says = map[bool]string{true: "Took agentd out of the status line in %s.\n", false: "agentd is not in the status line in %s.\n"}
		result.Changed, err = cursor.RemoveStatusLine(result.Path)
	} else {
		result.Changed, err = cursor.InstallStatusLine(result.Path, lastingPath())
	}
	if err != nil {
		return err
	}
	return show(cmd, result, func(display.Style) string { return fmt.Sprintf(says[result.Changed], display.Path(result.Path)) })
}

// lastingPath returns the path by which agentd was run. Unlike the file behind a link, it outlasts an upgrade.
func lastingPath() string {
	path, err := exec.LookPath(os.Args[0])
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return "agentd"
	}
	return path
}
