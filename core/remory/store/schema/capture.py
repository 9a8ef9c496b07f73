"""Live capture's tables. None of them holds anything that was said."""


def _note_pause(event: str, row: str, paused: str) -> str:
    """A trigger, so that a pause counts however the setting was changed: by command, by hand or by undo."""
    return f"""
    CREATE TRIGGER capture_pause_on_{event} AFTER {event} ON setting WHEN {row}.key = 'capture.paused' BEGIN
        UPDATE capture_pause SET until = (SELECT time FROM batch ORDER BY n DESC LIMIT 1) WHERE until IS NULL;
        INSERT INTO capture_pause (start) SELECT time FROM batch WHERE {paused} ORDER BY n DESC LIMIT 1;
    END
    """


STATEMENTS: list[str] = [
    """
    CREATE TABLE capture_trail (
        source TEXT NOT NULL,
        path BLOB NOT NULL,
        session TEXT NOT NULL,
        signature TEXT,
        since TEXT NOT NULL,
        position INTEGER,
        state TEXT,
        fingerprint BLOB,
        problems TEXT NOT NULL,
        time INTEGER NOT NULL,
        PRIMARY KEY (source, path, session)
    ) WITHOUT ROWID
    """,
    "CREATE TABLE capture_pause (start INTEGER NOT NULL, until INTEGER)",
    "CREATE TABLE withheld_message (digest BLOB PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE excluded_visit (conversation TEXT, folder BLOB, PRIMARY KEY (conversation, folder)) WITHOUT ROWID",
    _note_pause("insert", "new", "new.value = 'true'"),
    _note_pause("update", "new", "new.value = 'true'"),
    _note_pause("delete", "old", "FALSE"),
]
