package conversation

import (
	"database/sql"
	"slices"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

// Turns reads all the turns of a session, oldest first, with those that a rewind has taken back.
// It reads the whole transcript on the caller's goroutine, and keeps nothing.
func (l *Library) Turns(cli *aca.CLI, session rpc.Transcript) (turns []aca.Turn, err error) {
	switch transcripts := cli.Transcripts; {
	case transcripts == nil || session.Path == "":
		return nil, nil
	case transcripts.NewReader != nil:
		return (&tail{path: session.Path, cli: cli, problems: &l.problems}).allTurns()
	case transcripts.QueryTurns != nil:
		err = readStore(session.Path, func(db *sql.DB) (err error) {
			turns, err = transcripts.QueryTurns(db, session.SessionID)
			return err
		})
		return turns, err
	}
	sessions, err := query(cli, session.Path, time.Time{})
	if i := slices.IndexFunc(sessions, func(s aca.Session) bool { return s.ID == session.SessionID }); i >= 0 {
		turns = sessions[i].Turns
	}
	return turns, err
}

// allTurns reads the file, after the file that it goes on from.
func (t *tail) allTurns() (turns []aca.Turn, err error) {
	file, err := openSource(t.path, wholeFile)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if err := t.begin(); err != nil {
		return nil, err
	}
	s := &t.session
	err = eachLine(file, 0, func(l line) bool {
		t.take(l)
		// The session would drop its oldest turn when the next begins.
		if done := len(s.Turns) - aca.KeptTurns/2; done > 0 {
			turns, s.Turns = append(turns, s.Turns[:done]...), slices.Clone(s.Turns[done:])
		}
		return l.end < file.size
	})
	turns = append(turns, s.Turns...)
	if s.Base != nil && t.bases < maxBases {
		base := t.sibling(s.Base.Find())
		base.bases = t.bases + 1
		// The whole of it counts, since the turns that were rewound have had their numbers.
		earlier, _ := base.allTurns()
		turns = append(earlier, turns...)
	}
	return turns, err
}
