package opencode

import (
	"database/sql"

	"agentd/aca"
)

// A session's own row does not change with each step of a turn, so its last messages give its time.
const (
	allSessions = `
		SELECT id, coalesce(parent_id, ''), directory, title, time_created, max(time_updated, coalesce((
			SELECT max(time_updated) FROM (SELECT time_updated FROM message WHERE session_id = s.id ORDER BY time_created DESC, id DESC LIMIT 8)), 0))
		FROM session s`

	allSessionsV2 = `
		SELECT id, coalesce(parent_id, ''), directory, coalesce(title, ''), time_created, max(time_updated, coalesce((
			SELECT max(time_updated) FROM (SELECT time_updated FROM session_message WHERE session_id = s.id ORDER BY seq DESC LIMIT 8)), 0))
		FROM session_v2 s`
)

// querySessions lists each session once, also one that OpenCode 2 has copied from OpenCode 1.
func querySessions(db *sql.DB) (sessions []aca.Session, err error) {
	places := map[string]int{}
	err = eachFormat(db, func(f format) error {
		found, err := collect(db, f.all, nil, func(rows *sql.Rows, s *aca.Session) error {
			var updated int64
			err := scanSessionWith(rows, s, &updated)
			s.Touch(millis(updated))
			return err
		})
		for _, session := range found {
			if i, twice := places[session.ID]; !twice {
				places[session.ID], sessions = len(sessions), append(sessions, session)
			} else if session.LastActivity.After(sessions[i].LastActivity) {
				sessions[i] = session
			}
		}
		return err
	})
	return sessions, err
}
