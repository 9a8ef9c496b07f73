"""The vault's format. A released migration is never edited: a change of format is a new one at the end."""

from collections.abc import Callable

from remory import __version__
from remory.errors import NewerVault
from remory.store.database import Connection, Database, scalar
from remory.store.schema import (
    capture,
    conversations,
    dream,
    extraction,
    graph,
    hooks,
    imports,
    muting,
    paths,
    review,
    working,
)

_FIRST_SCHEMA = """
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


def _first_schema(connection: Connection) -> None:
    # executescript would commit, and a migration must be all or nothing.
    areas = (capture, conversations, hooks, imports, extraction, graph, review, dream, muting, working, paths)
    for statement in (*_FIRST_SCHEMA.split(";"), *(each for area in areas for each in area.STATEMENTS)):
        connection.execute(statement)


MIGRATIONS: list[Callable[[Connection], None]] = [_first_schema]


def migrate(database: Database, back_up: Callable[[], object] = lambda: None) -> None:
    with database.read() as connection:
        version = scalar(connection, "PRAGMA user_version")
    if version > len(MIGRATIONS):
        raise NewerVault(
            f"This vault was written by a newer Remory: its format is {version}, and Remory {__version__} reads up "
            f"to {len(MIGRATIONS)}.",
            "Upgrade Remory. The vault was not changed.",
        )
    for number, migration in enumerate(MIGRATIONS[version:], version + 1):
        if number > 1:
            back_up()
        with database.write() as connection:
            migration(connection)
            connection.execute(f"PRAGMA user_version = {number}")
