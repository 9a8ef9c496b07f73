"""Format 1 of the vault. It is released, so its SQL is never edited."""

from remory.base.clock import DAY
from remory.store.database import Connection

_CORE = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

CREATE TABLE memory (
    n INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    scope TEXT NOT NULL,
    origin TEXT NOT NULL,
    time INTEGER NOT NULL,
    created INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    status TEXT NOT NULL,
    reason TEXT,
    retired INTEGER,
    successor INTEGER,
    expires INTEGER,
    importance REAL NOT NULL,
    confidence REAL NOT NULL,
    priority INTEGER NOT NULL,
    occurrences INTEGER NOT NULL,
    source TEXT,
    conversation TEXT,
    source_id TEXT,
    role TEXT,
    speaker TEXT,
    wording TEXT,
    path TEXT,
    title TEXT,
    topic TEXT,
    tags TEXT,
    keywords TEXT,
    cue TEXT,
    anchor TEXT,
    text TEXT NOT NULL
);
CREATE UNIQUE INDEX memory_by_message ON memory (conversation, source, source_id) WHERE conversation IS NOT NULL;
CREATE UNIQUE INDEX memory_by_path ON memory (scope, path) WHERE path IS NOT NULL AND status = 'active';
CREATE INDEX memory_by_wording ON memory (wording) WHERE wording IS NOT NULL;
CREATE INDEX memory_by_successor ON memory (successor) WHERE successor IS NOT NULL;
CREATE INDEX memory_by_state ON memory (status, expires, scope, kind);
CREATE INDEX memory_pinned ON memory (scope, priority) WHERE priority < 2;

CREATE TABLE link (
    n INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL,
    target INTEGER NOT NULL,
    relation TEXT NOT NULL,
    weight REAL NOT NULL,
    note TEXT,
    UNIQUE (source, target, relation)
);
CREATE INDEX link_by_target ON link (target);

CREATE TABLE provenance (
    derived INTEGER NOT NULL,
    source INTEGER NOT NULL,
    PRIMARY KEY (derived, source)
) WITHOUT ROWID;
CREATE INDEX provenance_by_source ON provenance (source);

CREATE TABLE erased_message (digest BLOB PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE setting (n INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, value TEXT NOT NULL);

CREATE TABLE agent (
    n INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    created INTEGER NOT NULL,
    token_digest TEXT UNIQUE,
    read_only INTEGER NOT NULL,
    revoked INTEGER NOT NULL,
    scopes TEXT
);

CREATE TABLE project (n INTEGER PRIMARY KEY AUTOINCREMENT, scope TEXT NOT NULL UNIQUE);
CREATE TABLE project_alias (alias TEXT PRIMARY KEY, project INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE batch (
    n INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    time INTEGER NOT NULL,
    actor TEXT NOT NULL,
    operation TEXT NOT NULL,
    undoes INTEGER,
    parent INTEGER
);
CREATE INDEX batch_by_parent ON batch (parent) WHERE parent IS NOT NULL;
CREATE INDEX batch_by_undoes ON batch (undoes) WHERE undoes IS NOT NULL;

CREATE TABLE journal (
    n INTEGER PRIMARY KEY AUTOINCREMENT,
    batch INTEGER NOT NULL,
    entity TEXT NOT NULL,
    subject INTEGER NOT NULL,
    salt BLOB,
    before_digest BLOB,
    after_digest BLOB,
    seal BLOB NOT NULL,
    before TEXT
);
CREATE INDEX journal_by_subject ON journal (entity, subject);
CREATE INDEX journal_by_batch ON journal (batch);

CREATE TABLE job (
    n INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    memory INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    error TEXT,
    UNIQUE (memory, kind)
);
CREATE INDEX job_failing ON job (attempts) WHERE attempts > 0;

CREATE TABLE vector (
    n INTEGER PRIMARY KEY AUTOINCREMENT,
    memory INTEGER NOT NULL UNIQUE,
    spans BLOB NOT NULL,
    data BLOB NOT NULL
);

CREATE TABLE read (
    n INTEGER PRIMARY KEY AUTOINCREMENT,
    time INTEGER NOT NULL,
    actor TEXT NOT NULL,
    operation TEXT NOT NULL,
    query TEXT,
    conversation TEXT,
    scope TEXT
);
CREATE TABLE read_result (
    read INTEGER NOT NULL,
    rank INTEGER NOT NULL,
    memory INTEGER NOT NULL,
    score REAL,
    opened INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (read, rank)
) WITHOUT ROWID;
CREATE INDEX read_result_by_memory ON read_result (memory);

CREATE TABLE use (memory INTEGER PRIMARY KEY, count INTEGER NOT NULL, last INTEGER NOT NULL)
"""


def _note_pause(event: str, row: str, paused: str) -> str:
    """A trigger, so that a pause counts however the setting was changed: by command, by hand or by undo."""
    return f"""
    CREATE TRIGGER capture_pause_on_{event} AFTER {event} ON setting WHEN {row}.key = 'capture.paused' BEGIN
        UPDATE capture_pause SET until = (SELECT time FROM batch ORDER BY n DESC LIMIT 1) WHERE until IS NULL;
        INSERT INTO capture_pause (start) SELECT time FROM batch WHERE {paused} ORDER BY n DESC LIMIT 1;
    END
    """


# Live capture's tables. None of them holds anything that was said.
_CAPTURE = [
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


# Indexes that list conversations, and find the messages that have expired, without reading any text.
_CONVERSATIONS = [
    "CREATE INDEX memory_by_turn ON memory (conversation, source, time, n, scope, expires, status, kind) "
    "WHERE kind = 'message' AND status = 'active' AND conversation IS NOT NULL",
    "CREATE INDEX memory_captured ON memory (status, max(time, created)) WHERE origin = 'capture' AND kind = 'message'",
]


# What hooks have given and reported, and the episodes that become handoffs. None of it is journalled.
_HOOKS = [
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


# The tables of imports, note files and watched folders.
_IMPORTS = [
    # Imports run one at a time, so an import's batches are those of its name after `after_batch`, up to the next's.
    "CREATE TABLE import_run (n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, after_batch INTEGER NOT NULL, "
    "report TEXT NOT NULL)",
    "CREATE TABLE note_folder (location TEXT PRIMARY KEY, scope TEXT, inode TEXT NOT NULL, import TEXT NOT NULL) "
    "WITHOUT ROWID",
    # `key` is its sections' `conversation`. `place` is a keyed digest of `location`, which outlives an erasure, so
    # that the file is known again. `signature` is null while the file is deleted.
    "CREATE TABLE note_file (n INTEGER PRIMARY KEY, key TEXT NOT NULL, source TEXT NOT NULL, scope TEXT NOT NULL, "
    "place BLOB NOT NULL UNIQUE, location TEXT, signature TEXT)",
    "CREATE INDEX note_file_by_signature ON note_file (signature)",
    "CREATE INDEX note_file_by_location ON note_file (location)",
    "CREATE TABLE note_name (name TEXT NOT NULL, file INTEGER NOT NULL, rank INTEGER NOT NULL, "
    "PRIMARY KEY (name, file)) WITHOUT ROWID",
    "CREATE INDEX note_name_by_file ON note_name (file)",
    "CREATE TABLE note_section (memory INTEGER PRIMARY KEY, file INTEGER NOT NULL, position INTEGER NOT NULL, "
    "body BLOB NOT NULL, version BLOB NOT NULL, unlinked INTEGER NOT NULL)",
    "CREATE INDEX note_section_by_file ON note_section (file, position)",
    "CREATE INDEX note_section_by_body ON note_section (body)",
    "CREATE INDEX note_section_unlinked ON note_section (memory) WHERE unlinked",
    "CREATE TABLE note_reference (memory INTEGER NOT NULL, name TEXT NOT NULL, folder TEXT NOT NULL, "
    "heading TEXT NOT NULL, PRIMARY KEY (memory, name, folder, heading)) WITHOUT ROWID",
    "CREATE INDEX note_reference_by_name ON note_reference (name)",
    "CREATE TABLE note_tag (tag TEXT NOT NULL, file INTEGER NOT NULL, memory INTEGER NOT NULL, "
    "PRIMARY KEY (tag, file, memory)) WITHOUT ROWID",
    "CREATE INDEX note_tag_by_memory ON note_tag (memory)",
    # When, by whom and how the change in a journal entry was made, if that was in another vault or system.
    "CREATE TABLE imported_change (entry INTEGER PRIMARY KEY, time INTEGER NOT NULL, actor TEXT NOT NULL, "
    "operation TEXT NOT NULL)",
    # The id that another vault has for a message or fact that both stored by themselves.
    "CREATE TABLE imported_twin (id TEXT PRIMARY KEY, memory INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE INDEX imported_twin_by_memory ON imported_twin (memory)",
    "CREATE TABLE erased_memory (id TEXT PRIMARY KEY) WITHOUT ROWID",
    """CREATE TRIGGER imports_follow_erasing AFTER DELETE ON memory BEGIN
        INSERT OR IGNORE INTO erased_memory SELECT old.id UNION SELECT id FROM imported_twin WHERE memory = old.n;
        DELETE FROM imported_twin WHERE memory = old.n;
        DELETE FROM imported_change WHERE entry IN (SELECT n FROM journal WHERE entity = 'memory' AND subject = old.n);
    END""",
    """CREATE TRIGGER imports_follow_destroyed_history AFTER UPDATE OF salt ON journal
    WHEN old.entity IN ('diary_entry', 'reference') AND old.before NOT NULL AND new.salt IS NULL BEGIN
        INSERT OR IGNORE INTO erased_memory VALUES (old.before ->> 'id');
    END""",
    """CREATE TRIGGER note_erased AFTER DELETE ON memory BEGIN
        DELETE FROM note_section WHERE memory = old.n;
        DELETE FROM note_reference WHERE memory = old.n;
        DELETE FROM note_tag WHERE memory = old.n;
    END""",
    """CREATE TRIGGER note_file_erased AFTER DELETE ON note_section
    WHEN NOT EXISTS (SELECT 1 FROM note_section WHERE file = old.file) BEGIN
        DELETE FROM note_name WHERE file = old.file;
        UPDATE note_file SET location = NULL WHERE n = old.file;
    END""",
]


# What extraction has drawn from memories, and what it has yet to read.
_EXTRACTION = [
    # Erasing needs the row to take its terms out of the keyword index.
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


_DROP_FINDINGS = "DELETE FROM mention WHERE memory = old.n; DELETE FROM claim WHERE memory = old.n;"

# Entities, relations and states.
# There is no table of entities: one exists while a memory names it. So it goes with the last such memory, and each
# caller gets the entities of the memories that it may see.
_GRAPH = [
    """CREATE TABLE mention (
        entity TEXT NOT NULL,
        memory INTEGER NOT NULL,
        by_model INTEGER NOT NULL,
        name TEXT NOT NULL,
        sort TEXT NOT NULL,
        PRIMARY KEY (entity, memory, by_model)
    ) WITHOUT ROWID""",
    "CREATE INDEX mention_by_memory ON mention (memory)",
    """CREATE TABLE claim (
        n INTEGER PRIMARY KEY,
        memory INTEGER NOT NULL,
        by_model INTEGER NOT NULL,
        subject TEXT NOT NULL,
        attribute TEXT NOT NULL,
        value TEXT NOT NULL,
        object TEXT,
        change TEXT NOT NULL,
        dated INTEGER,
        quote TEXT NOT NULL
    )""",
    "CREATE INDEX claim_by_memory ON claim (memory)",
    "CREATE INDEX claim_by_subject ON claim (subject, attribute)",
    "CREATE INDEX claim_by_object ON claim (object) WHERE object IS NOT NULL",
    "CREATE INDEX claim_of_alias ON claim (memory) WHERE attribute = 'alias'",
    # The owner's word on two names. `was_entity`: the second came from a memory, and so must go with it.
    """CREATE TABLE naming (
        entity TEXT NOT NULL,
        other TEXT NOT NULL,
        name TEXT NOT NULL,
        is_same INTEGER NOT NULL,
        was_entity INTEGER NOT NULL,
        PRIMARY KEY (entity, other)
    ) WITHOUT ROWID""",
    "CREATE TABLE dismissed_link (low INTEGER NOT NULL, high INTEGER NOT NULL, PRIMARY KEY (low, high)) WITHOUT ROWID",
    "CREATE INDEX dismissed_link_by_high ON dismissed_link (high)",
    f"""CREATE TRIGGER graph_after_edit AFTER UPDATE OF text ON memory WHEN old.text != new.text BEGIN
        {_DROP_FINDINGS}
    END""",
    f"""CREATE TRIGGER graph_after_erasure AFTER DELETE ON memory BEGIN
        {_DROP_FINDINGS}
        DELETE FROM dismissed_link WHERE low = old.n OR high = old.n;
        DELETE FROM naming WHERE NOT EXISTS (SELECT 1 FROM mention WHERE mention.entity = naming.entity)
            OR was_entity AND NOT EXISTS (SELECT 1 FROM mention WHERE mention.entity = naming.other);
    END""",
]


SOURCE_STATE = (
    "scope || ' ' || time || ' ' || (priority < 2) || coalesce(anchor, '') || ' ' || coalesce(wording, updated)"
)
"""SQL for what a question took for granted about a memory."""

UNSURE = "confidence < 0.5 AND status = 'active'"
IMPORTANT = "importance >= 0.7 AND status = 'active'"

_ASKED_ABOUT = "review_source CROSS JOIN memory ON memory.n = memory WHERE item = review_item.n AND state NOT NULL"

# Questions for the owner. Triggers keep them in step with their memories, and with undoing.
_REVIEW = [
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


# Dreams and their diaries. A diary holds numbers and no text: its words are made when it is read.
_DREAM = [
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


# The memories that are kept out of one project's context.
_MUTING = [
    "CREATE TABLE mute (scope TEXT NOT NULL, memory INTEGER NOT NULL, PRIMARY KEY (scope, memory)) WITHOUT ROWID",
    "CREATE INDEX mute_by_memory ON mute (memory)",
    "CREATE TRIGGER mute_follows_erasing AFTER DELETE ON memory BEGIN DELETE FROM mute WHERE memory = OLD.n; END",
]


# Working memory. Diary entries and references are no memories, so nothing that searches or derives can see them.
# `diary_entry` and `reference` are journalled: a row is written only by a `Batch`, or `verify` reports it.
_WORKING = [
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


# The index that lists the tree of paths across scopes.
_PATHS = ["CREATE INDEX memory_tree ON memory (path, scope, expires) WHERE path IS NOT NULL AND status = 'active'"]


def apply(connection: Connection) -> None:
    # executescript would commit, and a migration must be all or nothing.
    areas = (
        _CAPTURE,
        _CONVERSATIONS,
        _HOOKS,
        _IMPORTS,
        _EXTRACTION,
        _GRAPH,
        _REVIEW,
        _DREAM,
        _MUTING,
        _WORKING,
        _PATHS,
    )
    for area in (_CORE.split(";"), *areas):
        for statement in area:
            connection.execute(statement)
