"""Questions for the owner. Triggers keep them in step with their memories, and with undoing."""

SOURCE_STATE = (
    "scope || ' ' || time || ' ' || (priority < 2) || coalesce(anchor, '') || ' ' || coalesce(wording, updated)"
)
"""SQL for what a question took for granted about a memory."""

UNSURE = "confidence < 0.5 AND status = 'active'"
IMPORTANT = "importance >= 0.7 AND status = 'active'"

_ASKED_ABOUT = "review_source CROSS JOIN memory ON memory.n = memory WHERE item = review_item.n AND state NOT NULL"

STATEMENTS: list[str] = [
    # `answer` is an option's id. `read` is the logged search that it asks about: its words are kept there alone,
    # and it is 0 once that has left the log.
    """CREATE TABLE review_item (
        n INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL UNIQUE,
        key TEXT NOT NULL UNIQUE,
        kind TEXT NOT NULL,
        scope TEXT NOT NULL,
        rank REAL NOT NULL,
        created INTEGER NOT NULL,
        dream INTEGER,
        read INTEGER,
        answer TEXT,
        stale INTEGER NOT NULL DEFAULT 0,
        expires INTEGER,
        snoozed INTEGER NOT NULL DEFAULT 0,
        skipped INTEGER NOT NULL DEFAULT 0,
        template TEXT NOT NULL,
        parameters TEXT NOT NULL,
        options TEXT NOT NULL
    )""",
    "CREATE INDEX review_item_open ON review_item (kind, scope, expires, snoozed) WHERE answer IS NULL AND stale = 0",
    "CREATE INDEX review_item_by_dream ON review_item (dream) WHERE dream IS NOT NULL",
    "CREATE INDEX review_item_by_read ON review_item (read) WHERE read IS NOT NULL",
    "CREATE INDEX review_item_by_template ON review_item (template, created)",
    f"CREATE INDEX memory_unsure ON memory (confidence) WHERE {UNSURE}",
    f"CREATE INDEX memory_important ON memory (importance) WHERE {IMPORTANT}",
    # The memories to examine for conflicts and duplicates. One that `waits` has no vector yet.
    "CREATE TABLE review_queue (n INTEGER PRIMARY KEY AUTOINCREMENT, memory INTEGER NOT NULL UNIQUE, waits INTEGER)",
    "CREATE INDEX review_queue_in_order ON review_queue (waits, n DESC)",
    # A memory with no `state` is one that an answer made.
    """CREATE TABLE review_source (
        item INTEGER NOT NULL,
        memory INTEGER NOT NULL,
        place INTEGER,
        state TEXT,
        PRIMARY KEY (item, memory)
    ) WITHOUT ROWID""",
    "CREATE INDEX review_source_by_memory ON review_source (memory)",
    # What each batch did to an item's `answer`: gave it, undid it, or put it back.
    """CREATE TABLE review_turn (
        batch INTEGER NOT NULL,
        item INTEGER NOT NULL,
        before TEXT,
        after TEXT,
        PRIMARY KEY (batch, item)
    ) WITHOUT ROWID""",
    "CREATE INDEX review_turn_by_item ON review_turn (item)",
    f"""CREATE TRIGGER review_follows_edits AFTER UPDATE ON memory
    WHEN EXISTS (SELECT 1 FROM review_source WHERE memory = NEW.n)
    BEGIN
        UPDATE review_item SET
            stale = EXISTS (SELECT 1 FROM {_ASKED_ABOUT} AND (status != 'active' OR state != {SOURCE_STATE}))
                OR read IS 0,
            expires = (SELECT min(memory.expires) FROM {_ASKED_ABOUT})
        WHERE n IN (SELECT item FROM review_source WHERE memory = NEW.n);
    END""",
    """CREATE TRIGGER review_follows_undoing AFTER UPDATE OF undoes ON batch
    BEGIN
        INSERT OR IGNORE INTO review_turn
        SELECT NEW.n, item, after, before FROM review_turn CROSS JOIN review_item ON n = item
        WHERE batch = NEW.undoes AND answer IS after;
        UPDATE review_item SET answer = (SELECT after FROM review_turn WHERE batch = NEW.n AND item = review_item.n)
        WHERE n IN (SELECT item FROM review_turn WHERE batch = NEW.n);
    END""",
    # The memories that remain of a withdrawn question may still repeat or contradict each other.
    """CREATE TRIGGER review_looks_again AFTER UPDATE OF stale ON review_item
    WHEN NEW.stale AND NOT OLD.stale AND NEW.answer IS NULL AND NEW.kind IN ('conflict', 'merge')
    BEGIN
        INSERT OR IGNORE INTO review_queue (memory, waits) SELECT memory, 0 FROM review_source WHERE item = NEW.n;
    END""",
    """CREATE TRIGGER review_follows_erasing AFTER DELETE ON memory
    WHEN EXISTS (SELECT 1 FROM review_source WHERE memory = OLD.n)
    BEGIN
        UPDATE review_item SET stale = 1 WHERE n IN (SELECT item FROM review_source WHERE memory = OLD.n);
        DELETE FROM review_item WHERE n IN (SELECT item FROM review_source WHERE memory = OLD.n);
    END""",
    """CREATE TRIGGER review_follows_the_log AFTER DELETE ON read
    BEGIN
        DELETE FROM review_item WHERE read = OLD.n AND answer IS NULL;
        UPDATE review_item SET stale = 1, read = 0 WHERE read = OLD.n;
    END""",
    """CREATE TRIGGER review_item_goes_whole AFTER DELETE ON review_item
    BEGIN
        DELETE FROM review_source WHERE item = OLD.n;
        DELETE FROM review_turn WHERE item = OLD.n;
    END""",
]
