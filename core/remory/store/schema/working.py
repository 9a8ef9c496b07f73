"""Working memory. Diary entries and references are no memories, so nothing that searches or derives can see them.

`diary_entry` and `reference` are journalled: a row is written only by a `Batch`, or `verify` reports it.
"""

STATEMENTS: list[str] = [
    """CREATE TABLE diary_entry (
        n INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL UNIQUE,
        agent TEXT NOT NULL,
        origin TEXT NOT NULL,
        time INTEGER NOT NULL,
        topic TEXT,
        text TEXT NOT NULL
    )""",
    "CREATE INDEX diary_entry_by_agent ON diary_entry (agent, time)",
    # `follows` is a JSON list of references' ids.
    """CREATE TABLE reference (
        n INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL UNIQUE,
        scope TEXT NOT NULL,
        origin TEXT NOT NULL,
        time INTEGER NOT NULL,
        expires INTEGER NOT NULL,
        title TEXT NOT NULL,
        characters INTEGER NOT NULL,
        lines INTEGER NOT NULL,
        task TEXT,
        follows TEXT,
        text TEXT NOT NULL
    )""",
    "CREATE INDEX reference_by_expiry ON reference (expires)",
    "CREATE INDEX reference_by_task ON reference (task) WHERE task IS NOT NULL",
    # What sets a constraint off. The memory holds its words, and it counts while that memory does.
    """CREATE TABLE constraint_rule (
        memory INTEGER PRIMARY KEY,
        files TEXT,
        tool TEXT,
        command TEXT,
        unless_after TEXT,
        reads INTEGER NOT NULL
    )""",
    """CREATE TRIGGER constraints_follow_erasing AFTER DELETE ON memory
    BEGIN
        DELETE FROM constraint_rule WHERE memory = OLD.n;
    END""",
    "CREATE INDEX memory_by_anchor ON memory (anchor, time) WHERE anchor IS NOT NULL",
]
