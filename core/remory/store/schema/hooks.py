"""What hooks have given and reported, and the episodes that become handoffs. None of it is journalled."""

from remory.base.clock import DAY

STATEMENTS: list[str] = [
    """CREATE TABLE hook_conversation (
        n INTEGER PRIMARY KEY,
        actor TEXT NOT NULL,
        conversation TEXT NOT NULL,
        seen INTEGER NOT NULL,
        prompts INTEGER NOT NULL,
        compacted INTEGER NOT NULL,
        holds_since INTEGER NOT NULL,
        UNIQUE (actor, conversation)
    )""",
    "CREATE TABLE hook_given (conversation INTEGER, memory INTEGER, PRIMARY KEY (conversation, memory)) WITHOUT ROWID",
    "CREATE INDEX hook_given_by_memory ON hook_given (memory)",
    """CREATE TABLE tool_event (
        n INTEGER PRIMARY KEY AUTOINCREMENT,
        time INTEGER NOT NULL,
        client TEXT NOT NULL,
        conversation TEXT NOT NULL,
        scope TEXT NOT NULL,
        kind TEXT NOT NULL,
        subject TEXT NOT NULL,
        detail TEXT
    )""",
    "CREATE INDEX tool_event_by_subject ON tool_event (conversation, scope, kind, subject)",
    "CREATE INDEX tool_event_by_time ON tool_event (time)",
    # `pending` counts the changes since the last summary. Nothing from before `since` is summarised.
    """CREATE TABLE episode (
        n INTEGER PRIMARY KEY,
        conversation TEXT NOT NULL,
        scope TEXT NOT NULL,
        client TEXT NOT NULL,
        active INTEGER NOT NULL,
        ended INTEGER NOT NULL DEFAULT 0,
        since INTEGER NOT NULL DEFAULT 0,
        pending INTEGER NOT NULL DEFAULT 1,
        handoff INTEGER,
        UNIQUE (conversation, scope)
    )""",
    "CREATE INDEX episode_pending ON episode (active) WHERE pending > 0",
    "CREATE INDEX episode_by_handoff ON episode (handoff) WHERE handoff IS NOT NULL",
    "CREATE INDEX memory_handoffs ON memory (scope, time) WHERE kind = 'handoff' AND status = 'active'",
    # A turn that is captured more than a day late is history, not work in hand.
    f"""CREATE TRIGGER episode_goes_on AFTER INSERT ON memory
    WHEN NEW.origin = 'capture' AND NEW.conversation IS NOT NULL AND NEW.time > NEW.created - {DAY}
    BEGIN
        INSERT INTO episode (conversation, scope, client, active)
        VALUES (NEW.conversation, NEW.scope, NEW.source, min(NEW.time, NEW.created))
        ON CONFLICT DO UPDATE SET active = max(active, excluded.active), pending = pending + 1;
    END""",
    """CREATE TRIGGER episode_is_revised AFTER UPDATE ON memory
    WHEN OLD.conversation IS NOT NULL AND (NEW.text, NEW.status, NEW.scope) != (OLD.text, OLD.status, OLD.scope)
    BEGIN
        UPDATE episode SET pending = pending + 1 WHERE conversation = OLD.conversation AND scope = OLD.scope;
    END""",
    # Any event may quote an erased turn, and so may a summary that is being made: raising `pending` discards that.
    # An erased handoff's words may stand in its events and in other turns too, so the next one starts after them all.
    """CREATE TRIGGER hooks_follow_erasing AFTER DELETE ON memory
    BEGIN
        DELETE FROM hook_given WHERE memory = OLD.n;
        DELETE FROM tool_event WHERE conversation = OLD.conversation;
        UPDATE episode SET pending = pending + 1 WHERE conversation = OLD.conversation AND pending > 0;
        DELETE FROM tool_event WHERE (conversation, scope) IN (
            SELECT conversation, scope FROM episode WHERE handoff = OLD.n
        );
        UPDATE episode SET handoff = NULL, since = max(active, OLD.time), pending = 0 WHERE handoff = OLD.n;
    END""",
]
