"""Dreams and their diaries. A diary holds numbers and no text: its words are made when it is read."""

STATEMENTS: list[str] = [
    # `journal` and `space` say how the vault stood when it began.
    """CREATE TABLE dream (
        batch INTEGER PRIMARY KEY,
        cause TEXT NOT NULL,
        state TEXT NOT NULL,
        finished INTEGER,
        undone INTEGER NOT NULL DEFAULT 0,
        journal INTEGER NOT NULL DEFAULT 0,
        space INTEGER NOT NULL DEFAULT 0,
        counts TEXT NOT NULL DEFAULT '{}'
    )""",
    # `item` is a review item's id, and none if the audit withdrew it. An answered row outlives its diary and its item.
    """CREATE TABLE dream_proposal (
        n INTEGER PRIMARY KEY,
        dream INTEGER NOT NULL,
        kind TEXT NOT NULL,
        item TEXT,
        adopted INTEGER NOT NULL DEFAULT 0,
        by_model INTEGER NOT NULL DEFAULT 0,
        undone INTEGER NOT NULL DEFAULT 0,
        last_answer TEXT
    )""",
    "CREATE INDEX dream_proposal_by_dream ON dream_proposal (dream)",
    "CREATE INDEX dream_proposal_by_item ON dream_proposal (item)",
    "CREATE TABLE dream_source (proposal INTEGER, memory INTEGER, PRIMARY KEY (proposal, memory)) WITHOUT ROWID",
    "CREATE INDEX dream_source_by_memory ON dream_source (memory)",
    # What the rules, or the chat model, have read and found nothing more in.
    """CREATE TABLE dream_seen (
        memory INTEGER NOT NULL,
        reader TEXT NOT NULL,
        stamp TEXT NOT NULL,
        PRIMARY KEY (memory, reader)
    ) WITHOUT ROWID""",
    "CREATE INDEX memory_from_dreams ON memory (scope) WHERE origin = 'dream' AND status = 'active'",
    """CREATE TRIGGER dream_follows_answers AFTER UPDATE OF answer ON review_item WHEN NEW.answer NOT NULL
    BEGIN
        UPDATE dream_proposal SET last_answer = NEW.answer WHERE item = NEW.id;
    END""",
    # An edit makes an item's staleness be worked out afresh, which must not reopen one of an undone dream.
    """CREATE TRIGGER dream_stays_undone AFTER UPDATE OF stale ON review_item
    WHEN NOT NEW.stale AND EXISTS (SELECT 1 FROM dream_proposal WHERE item = NEW.id AND undone AND NOT adopted)
    BEGIN
        UPDATE review_item SET stale = 1 WHERE n = NEW.n;
    END""",
    """CREATE TRIGGER dream_follows_erasing AFTER DELETE ON memory
    BEGIN
        DELETE FROM dream_seen WHERE memory = OLD.n;
        DELETE FROM dream_source WHERE memory = OLD.n;
    END""",
    """CREATE TRIGGER dream_proposal_goes_whole AFTER DELETE ON dream_proposal
    BEGIN
        DELETE FROM dream_source WHERE proposal = OLD.n;
    END""",
]
