"""The memories that are kept out of one project's context."""

STATEMENTS = [
    "CREATE TABLE mute (scope TEXT NOT NULL, memory INTEGER NOT NULL, PRIMARY KEY (scope, memory)) WITHOUT ROWID",
    "CREATE INDEX mute_by_memory ON mute (memory)",
    "CREATE TRIGGER mute_follows_erasing AFTER DELETE ON memory BEGIN DELETE FROM mute WHERE memory = OLD.n; END",
]
