package daemon

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"agentd/internal/conversation"
	"agentd/internal/daemon/brief"
	"agentd/rpc"
	"agentd/store"
)

// writeBrief returns the new agent's first message, or "" if there is nothing to tell.
func (d *daemon) writeBrief(old, next *runner, line []store.Predecessor) (string, error) {
	var work brief.Work
	last := line[len(line)-1]
	for _, earlier := range line[:len(line)-1] {
		// The brief that was made of a transcript stands in for it, if it has gone.
		_, _ = d.readWork(&work, earlier)
		work.Leave(earlier.Unfinished, earlier.Failure)
		work.Instruct(earlier.Note)
	}
	read, err := d.readWork(&work, last)
	if old != nil {
		err = old.addUnrecorded(&work, read)
	}
	if err = cmp.Or(d.ctx.Err(), err); err != nil {
		return "", fmt.Errorf("reading the conversation of %s: %w", last.Name, err)
	}
	if work.Leave(last.Unfinished, last.Failure); work.Empty() {
		return last.Note, nil
	}
	facts := brief.Facts{CLI: d.settings.cli(last.Kind).Name, Name: last.Name, Transcript: last.Transcript.Path, Note: last.Note}
	if facts.Files = d.changedFiles(old, next, work.Written()); old != nil {
		facts.Queued = old.shown().Queued
	}
	return work.Write(facts), nil
}

// readWork adds an agent's last conversation to the work, and reports whether that had anything.
func (d *daemon) readWork(work *brief.Work, of store.Predecessor) (read bool, err error) {
	cli := d.settings.cli(of.Kind)
	if cli.Transcripts == nil || of.Transcript.Path == "" {
		return false, nil
	}
	story := conversation.Story{Agent: of.Transcript.SessionID, Name: of.Name, Sessions: []conversation.Session{{CLI: cli, Transcript: of.Transcript}}}
	for params := (rpc.LogParams{First: true}); ; {
		page, err := d.library.Page(d.ctx, &story, params)
		for _, entry := range page.Entries {
			work.Add(entry)
			read = true
		}
		if err != nil || !page.More {
			return read, err
		}
		params = rpc.LogParams{After: page.After}
	}
}

// addUnrecorded adds the messages that no transcript has. That is the last, where the CLI was stopped
// before it had written that, and all of them for a CLI without a transcript.
func (r *runner) addUnrecorded(work *brief.Work, hasTranscript bool) error {
	latest := r.snapshot.Load().Record.State.Latest
	if hasTranscript && (latest.SessionID != "" || latest.State == rpc.TurnCompleted) {
		return nil
	}
	history, err := r.d.store.History(r.id, false)
	for _, m := range history {
		if m.Status != rpc.StatusDelivered || m.Command || hasTranscript && m.ID != latest.Message {
			continue
		}
		if m, err = r.d.loadMessage(m.ID); err != nil {
			break
		}
		work.Add(rpc.LogEntry{Role: rpc.RoleUser, Text: m.Text, Opens: true})
		if m.Reply != "" {
			work.Add(rpc.LogEntry{Role: rpc.RoleAgent, Text: m.Reply})
		}
	}
	return err
}

// changedFiles lists what the old agent's checkpoints show, or without those how the branch differs from its base.
// It adds the other files that tools have written, as outside git.
func (d *daemon) changedFiles(old, next *runner, written []string) (lines []string) {
	ctx, cancel := context.WithTimeout(d.ctx, settledWithin)
	defer cancel()
	var diff rpc.Diff
	if old != nil {
		diff, _ = d.diff(ownCall(ctx), rpc.DiffParams{Agent: old.id, All: true})
	}
	if old == nil || diff.Files == nil {
		diff, _ = d.diff(ownCall(ctx), rpc.DiffParams{Agent: next.id, Branch: true})
	}
	dir, listed := next.shown().Cwd, map[string]bool{}
	add := func(path, how string) {
		if relative, err := filepath.Rel(dir, path); err == nil && (diff.Root != "" || filepath.IsLocal(relative)) {
			path = relative
		}
		if !listed[path] {
			listed[path], lines = true, append(lines, rpc.PrintablePath(path)+" ("+how+")")
		}
	}
	for _, file := range diff.Files {
		add(filepath.Join(diff.Root, file.Path), fmt.Sprintf("%s, +%d -%d", file.Status, file.Added, file.Removed))
	}
	for _, path := range written {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		add(path, "written by a tool")
	}
	return lines
}
