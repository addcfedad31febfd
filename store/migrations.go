package store

import (
	"database/sql"
	"fmt"
)

// migrations take a store from the version of their index to the next. A released one
// never changes: append another.
var migrations = []string{`
CREATE TABLE agents (
	id         TEXT PRIMARY KEY,
	name       TEXT NOT NULL UNIQUE,
	launch     TEXT NOT NULL,
	created_at INTEGER NOT NULL,
	state      TEXT NOT NULL
) STRICT;

CREATE TABLE bindings (
	agent_id   TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
	kind       TEXT NOT NULL,
	session_id TEXT NOT NULL,
	path       TEXT NOT NULL,
	bound_by   TEXT NOT NULL,
	PRIMARY KEY (agent_id, session_id)
) STRICT;

CREATE TABLE messages (
	seq        INTEGER PRIMARY KEY AUTOINCREMENT,
	id         TEXT NOT NULL UNIQUE,
	agent_id   TEXT NOT NULL,
	kind       TEXT NOT NULL,
	moment     TEXT NOT NULL,
	command    INTEGER NOT NULL,
	key        TEXT NOT NULL,
	status     TEXT NOT NULL,
	paused     INTEGER NOT NULL,
	dismissed  INTEGER NOT NULL,
	reason     TEXT NOT NULL,
	turn       TEXT NOT NULL,
	created_at INTEGER NOT NULL,
	sent_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX messages_by_agent ON messages (agent_id, seq);
CREATE UNIQUE INDEX messages_by_key ON messages (agent_id, key) WHERE key != '';

-- Apart from messages, so that a change of status does not write a long text again.
CREATE TABLE texts (
	message_id TEXT PRIMARY KEY REFERENCES messages (id) ON DELETE CASCADE,
	text       TEXT NOT NULL,
	reply      TEXT NOT NULL
) STRICT;

CREATE TABLE plans (
	id         TEXT PRIMARY KEY,
	file       TEXT NOT NULL,
	cwd        TEXT NOT NULL,
	parallel   INTEGER NOT NULL,
	started_at INTEGER NOT NULL
) STRICT;

CREATE TABLE tasks (
	plan_id  TEXT NOT NULL REFERENCES plans ON DELETE CASCADE,
	position INTEGER NOT NULL,
	spec     TEXT NOT NULL,
	progress TEXT NOT NULL,
	PRIMARY KEY (plan_id, position)
) STRICT;
`, `
CREATE TABLE worktrees (
	root       TEXT PRIMARY KEY,
	repository TEXT NOT NULL,
	branch     TEXT NOT NULL,
	head       TEXT NOT NULL,
	setup      TEXT NOT NULL
) STRICT;

CREATE TABLE reviews (
	agent_id TEXT PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
	review   TEXT NOT NULL
) STRICT;

CREATE TABLE undos (
	agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
	number   INTEGER NOT NULL,
	open     INTEGER NOT NULL,
	undo     TEXT NOT NULL,
	PRIMARY KEY (agent_id, number)
) STRICT;

CREATE TABLE retired (
	kind       TEXT NOT NULL,
	session_id TEXT NOT NULL,
	at         INTEGER NOT NULL,
	name       TEXT NOT NULL,
	PRIMARY KEY (kind, session_id)
) STRICT;

CREATE TABLE turns (
	agent_id    TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
	number      INTEGER NOT NULL,
	state       TEXT NOT NULL,
	message_id  TEXT NOT NULL,
	session_id  TEXT NOT NULL,
	recorded_at INTEGER NOT NULL,
	started_at  INTEGER NOT NULL,
	ended_at    INTEGER NOT NULL,
	PRIMARY KEY (agent_id, number)
) STRICT;

-- These outlive their agent, until its refs have been dropped.
CREATE TABLE checkpoints (
	agent_id    TEXT NOT NULL,
	turn        INTEGER NOT NULL,
	root        TEXT NOT NULL,
	repository  TEXT NOT NULL,
	start_tree  TEXT NOT NULL,
	end_tree    TEXT NOT NULL,
	missing     TEXT NOT NULL,
	approximate INTEGER NOT NULL,
	from_time   INTEGER NOT NULL,
	until_time  INTEGER NOT NULL,
	shared      INTEGER NOT NULL DEFAULT 0,
	changes     TEXT NOT NULL DEFAULT 'null',
	undone      TEXT NOT NULL DEFAULT '{}',
	removed_at  INTEGER NOT NULL DEFAULT 0,
	PRIMARY KEY (agent_id, turn)
) STRICT;
CREATE INDEX checkpoints_by_root ON checkpoints (root, until_time);

ALTER TABLE messages ADD COLUMN turn_number INTEGER NOT NULL DEFAULT 0;
`, `
ALTER TABLE agents ADD COLUMN started_by TEXT NOT NULL DEFAULT '';
ALTER TABLE messages ADD COLUMN sender TEXT NOT NULL DEFAULT '';
ALTER TABLE messages ADD COLUMN not_before INTEGER NOT NULL DEFAULT 0;
ALTER TABLE messages ADD COLUMN at_reset INTEGER NOT NULL DEFAULT 0;
ALTER TABLE turns ADD COLUMN unprompted INTEGER NOT NULL DEFAULT 0;
`}

func migrate(db *sql.DB) error {
	var version int
	if err := db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > len(migrations) {
		return fmt.Errorf("it has format %d, and this build of agentd knows only up to %d; upgrade agentd", version, len(migrations))
	}
	for ; version < len(migrations); version++ {
		script := fmt.Sprintf("%s; PRAGMA user_version = %d", migrations[version], version+1)
		if err := transact(db, func(tx *sql.Tx) error { return run(tx, script) }); err != nil {
			return fmt.Errorf("migrating to format %d: %w", version+1, err)
		}
	}
	return nil
}
