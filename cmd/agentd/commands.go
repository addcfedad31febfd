package main

import (
	"github.com/spf13/cobra"

	"agentd/aca/cursor"
)

// subcommand is the name of a command, and the function that makes it.
type subcommand struct {
	name string
	make func() *cobra.Command
}

// setUp is the group that also gets cobra's own commands, completion and help.
const setUp = "Set up:"

// groups has all commands, in the order of --help.
var groups = []struct {
	title    string
	commands []subcommand
}{
	{"Run agents:", []subcommand{
		{"start", startCommand},
		{"run", runCommand},
		{"attach", attachCommand},
		{"interrupt", interruptCommand},
		{"stop", stopCommand},
		{"resume", resumeCommand},
		{"handoff", handoffCommand},
		{"rename", renameCommand},
		{"rm", rmCommand},
		{"land", landCommand},
		{"prune", pruneCommand},
		{"plan", planCommand},
		{"mcp", mcpCommand},
	}},
	{"See their state:", []subcommand{
		{"list", listCommand},
		{"get", getCommand},
		{"watch", watchCommand},
		{"top", topCommand},
		{"wait", waitCommand},
		{"log", logCommand},
		{"turns", turnsCommand},
		{"reply", replyCommand},
		{"peek", peekCommand},
		{"search", searchCommand},
		{"usage", usageCommand},
	}},
	{"Talk to them:", []subcommand{
		{"send", sendCommand},
		{"questions", questionsCommand},
		{"answer", answerCommand},
		{"insert", insertCommand},
		{"messages", messagesCommand},
		{"cancel", cancelCommand},
		{"retry", retryCommand},
		{"continue", continueCommand},
		{"keys", keysCommand},
	}},
	{"Review their work:", []subcommand{
		{"diff", diffCommand},
		{"comment", commentCommand},
		{"review", reviewCommand},
		{"undo", undoCommand},
		{"redo", redoCommand},
	}},
	{"Look into a problem:", []subcommand{
		{"explain", explainCommand},
		{"trace", traceCommand},
		{"doctor", doctorCommand},
		{"selftest", selftestCommand},
		{"record", recordCommand},
		{"replay", replayCommand},
	}},
	{setUp, []subcommand{
		{"demo", demoCommand},
		{"trust", trustCommand},
		{"install", installCommand},
		{"daemon", daemonCommand},
		{"serve", serveCommand},
		{"version", versionCommand},
	}},
	// These are hidden, since other programs run them.
	{"", []subcommand{
		{"holder", holderCommand},
		{"hook", hookCommand},
		{"practice", practiceCommand},
		{cursor.FooterCommand, cursorFooterCommand},
	}},
}

// addCommands gives root what it needs to run with these arguments. If they start with a command's name,
// only that one is made, because making all would slow every command's start and swell every holder.
func addCommands(root *cobra.Command, args []string) {
	cobra.EnableCommandSorting = false
	for _, group := range groups {
		for _, command := range group.commands {
			if len(args) > 0 && args[0] == command.name {
				root.AddCommand(command.make())
				root.CompletionOptions.DisableDefaultCmd = true
				return
			}
		}
	}
	for _, group := range groups {
		if group.title != "" {
			root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		}
		for _, command := range group.commands {
			cmd := command.make()
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	root.SetCompletionCommandGroupID(setUp)
	root.SetHelpCommandGroupID(setUp)
	addCompletion(root)
}
