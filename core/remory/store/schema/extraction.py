"""What extraction has drawn from memories, and what it has yet to read."""

STATEMENTS: list[str] = [
    # Deleted by `derived.remove`, which needs the row to take its terms out of the keyword index.
    """
    CREATE TABLE description (
        memory INTEGER PRIMARY KEY,
        topic TEXT,
        importance REAL NOT NULL,
        findings TEXT NOT NULL
    )
    """,
    "CREATE INDEX description_by_topic ON description (topic) WHERE topic IS NOT NULL",
    # `day` is set on the statement that made the fact, and not on its repeats: it counts towards that day's cap.
    """
    CREATE TABLE lifted (
        fact INTEGER NOT NULL,
        message INTEGER NOT NULL,
        scope TEXT NOT NULL,
        day INTEGER,
        quote TEXT NOT NULL,
        PRIMARY KEY (fact, message)
    ) WITHOUT ROWID
    """,
    "CREATE INDEX lifted_by_message ON lifted (message)",
    "CREATE INDEX lifted_by_day ON lifted (day) WHERE day IS NOT NULL",
    # The messages of an erased fact. Nothing of its words is kept, so nothing here confirms a guess.
    "CREATE TABLE spent_message (message INTEGER PRIMARY KEY)",
    """
    CREATE TABLE extraction_job (
        n INTEGER PRIMARY KEY AUTOINCREMENT,
        reader TEXT NOT NULL,
        memory INTEGER NOT NULL,
        lane INTEGER NOT NULL,
        attempts INTEGER NOT NULL DEFAULT 0,
        error TEXT,
        UNIQUE (memory, reader)
    )
    """,
    "CREATE INDEX extraction_job_in_turn ON extraction_job (reader, lane, n)",
    "CREATE INDEX extraction_job_failing ON extraction_job (attempts) WHERE attempts > 0",
    """CREATE TRIGGER extraction_erased AFTER DELETE ON memory BEGIN
        INSERT OR IGNORE INTO spent_message SELECT message FROM lifted WHERE fact = old.n;
        DELETE FROM spent_message WHERE message = old.n;
        DELETE FROM lifted WHERE fact = old.n;
        DELETE FROM lifted WHERE message = old.n;
        DELETE FROM extraction_job WHERE memory = old.n;
    END""",
]
