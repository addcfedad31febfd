package conversation

import (
	"cmp"
	"strings"
)

// A CLI may move a session's file, pack it, or go on in a new one after a rewind. Of the files
// that it has at one time, only one is the live one.

// compareVersions orders two files of one session, the one that is more current last.
func compareVersions(a, b *entry) int {
	if version := a.cli.Transcripts.Version; version != nil {
		// While a file is packed or unpacked both are there, and the CLI reads the plain one.
		return cmp.Or(strings.Compare(version(a.path), version(b.path)), plainness(a)-plainness(b),
			a.modified.Compare(b.modified), strings.Compare(b.path, a.path))
	}
	return a.modified.Compare(b.modified)
}

func plainness(e *entry) int {
	if strings.HasSuffix(e.path, packedSuffix) {
		return 0
	}
	return 1
}

// live returns the file that has taken the place of an entry's, or else the entry.
func (x *index) live(e *entry) *entry {
	if e.cli.Transcripts.Version == nil {
		return e
	}
	return cmp.Or(x.bySession(e.key), e)
}

// filesChanged moves a session's agents to its live file, after one has come or gone.
func (l *Library) filesChanged(key sessionKey) {
	live := l.bySession(key)
	if live == nil || live.cli.Transcripts.Version == nil {
		return
	}
	for f := range l.followers {
		if f.key() == key && f.entry != live {
			f.entry = nil
			f.findEntry()
			f.notify()
		}
	}
	l.settleSession(key)
}

// wentOnIn reports whether the turns of an agent's session go to another file than the one
// that it is bound to. A CLI may begin a session twice, and leave the first file empty.
func (f *Follower) wentOnIn(e *entry) bool {
	bound := f.entry
	return bound != nil && bound != e && bound.key == e.key && e.key.id != "" && f.l.live(e) == e &&
		bound.session != nil && len(bound.session.Turns) == 0 && len(e.session.Turns) > 0
}
