package display

import (
	"fmt"
	"strings"

	"agentd/rpc"
)

// Landing returns what a landing did or, for a dry run, would do.
func (s Style) Landing(l *rpc.Landing) string {
	const shortID = 8
	var out strings.Builder
	if l.Commit == "" {
		fmt.Fprintf(&out, "%s  would land on %s\n", s.Paint(Bold, Line(l.Name)), Line(l.Into))
	} else {
		fate := "it and its worktree stay"
		if l.Removed {
			fate = "removed with its worktree; the branch " + Line(l.Branch) + " stays"
		}
		fmt.Fprintf(&out, "%s  %s %s on %s; %s\n", s.Paint(Bold, Line(l.Name)), s.Paint(Green, "landed"), Count(len(l.Commits), "commit"), Line(l.Into), fate)
	}
	for _, commit := range l.Commits {
		fmt.Fprintf(&out, "  %s  %s\n", s.Paint(Faint, Line(commit.ID[:min(len(commit.ID), shortID)])), Line(commit.Subject))
	}
	for i, step := range l.Steps {
		fmt.Fprintf(&out, "%d. %s\n", i+1, Text(step))
	}
	for _, path := range l.Conflicts {
		fmt.Fprintf(&out, "%s  %s\n", s.Paint(Red, "conflict"), Line(path))
	}
	if l.Untrusted {
		out.WriteString("The check is the project's, and is not trusted yet: see agentd trust.\n")
	}
	return out.String()
}

// Pruning returns a line for each agent that went or stays.
func (s Style) Pruning(result *rpc.PruneResult, dryRun bool) string {
	var out strings.Builder
	verb := "removed"
	if dryRun {
		verb = "would be removed"
	}
	for _, p := range result.Removed {
		about := strings.TrimSuffix(fmt.Sprintf("%s with %s; %s", verb, Path(p.Worktree), p.Why), "; ")
		out.WriteString(s.Paint(Bold, Line(p.Name)) + "  " + Line(about) + "\n")
	}
	for _, p := range result.Kept {
		out.WriteString(s.Paint(Bold, Line(p.Name)) + "  " + s.Paint(Faint, "stays: "+Line(p.Why)) + "\n")
	}
	return out.String()
}

// Commands returns all that a project would run, whole.
func (s Style) Commands(p *rpc.Project) string {
	out := Line(Path(p.File)) + " has these commands:\n"
	add := func(key, command string) {
		out += "  " + s.Paint(Bold, key) + "  " + strings.ReplaceAll(Text(command), "\n", "\n       │ ") + "\n"
	}
	for _, command := range p.Setup {
		add("setup", command)
	}
	if p.Check != "" {
		add("check", p.Check)
	}
	return out
}

// Trust says whether a project's commands may run.
func (s Style) Trust(p *rpc.Project) string {
	switch file := Line(Path(p.File)); {
	case p.Digest == "":
		return "There are no commands in " + file + ".\n"
	case p.Trusted:
		return "The commands in " + file + " are " + s.Paint(Green, "trusted") + ", until they change.\n"
	default:
		return "The commands in " + file + " are not trusted.\n"
	}
}
