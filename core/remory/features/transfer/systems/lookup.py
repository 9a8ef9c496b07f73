"""Finding what this vault has, or has erased, of the memories, links and projects that are being imported."""

import itertools
from collections.abc import Sequence

from remory.features.capture import ingest
from remory.features.notes.identity import keyed_digest
from remory.features.notes.parser import parse_note
from remory.store.database import Connection, column, get_meta, scalar
from remory.store.journal import JOURNAL_KEY
from remory.store.origins import EXTRACTION
from remory.store.projects import ALIASES
from remory.store.records import MemoryRecord, as_json, select_one

_REMOTE = "remote:"


def number_of(connection: Connection, id: str) -> int | None:
    """Returns the number of the memory with this id, here or in a vault that it was imported from."""
    sql = "SELECT n FROM memory WHERE id = ?1 UNION ALL SELECT memory FROM imported_twin WHERE id = ?1"
    n: int | None = scalar(connection, sql, id)
    return n


def counterpart(connection: Connection, memory: MemoryRecord) -> MemoryRecord | None:
    """Returns this vault's copy of a memory.

    Two vaults that read one transcript or note give its parts different ids.
    """
    if n := number_of(connection, memory.id):
        return select_one(connection, MemoryRecord, "n = ?", n)
    if memory.conversation is not None:
        where = "conversation = ? AND source = ? AND source_id = ?"
        turn = select_one(connection, MemoryRecord, where, memory.conversation, memory.source, memory.source_id)
        return turn or twin_section(connection, memory)
    if memory.origin == EXTRACTION:
        where = "wording = ? AND +scope = ? AND origin = ? AND time = ?"
        return select_one(connection, MemoryRecord, where, memory.wording, memory.scope, EXTRACTION, memory.time)
    return None


def is_erased_id(connection: Connection, id: str) -> bool:
    return bool(scalar(connection, "SELECT 1 FROM erased_memory WHERE id = ?", id))


def was_erased(connection: Connection, key: bytes, memory: MemoryRecord) -> bool:
    if is_erased_id(connection, memory.id):
        return True
    return memory.conversation is not None and ingest.was_erased(
        connection, key, memory.source, memory.conversation, memory.source_id
    )


def removed_links(connection: Connection) -> set[tuple[int, int, str]]:
    """Returns the links that were removed here, other than by undoing an import."""
    return set(
        connection.execute(
            "SELECT before ->> 'source', before ->> 'target', before ->> 'relation' FROM journal "
            "JOIN batch ON batch.n = journal.batch WHERE entity = 'link' AND before NOT NULL AND after_digest IS NULL "
            "AND (SELECT operation FROM batch AS undone WHERE undone.n = batch.undoes) IS NOT 'import'"
        )
    )


def adopt_project(connection: Connection, scope: str, aliases: Sequence[str], given_out: set[str]) -> str:
    """Returns the scope here for an export's project, and registers its aliases.

    A shared alias makes two projects one, and so does a shared name, unless their git remotes differ. `given_out` has
    the scopes of the same export's other projects, which must stay apart.
    """
    sql = f"SELECT scope FROM {ALIASES} WHERE alias IN (SELECT value FROM json_each(?)) ORDER BY scope != ?, alias DESC"
    if not (here := scalar(connection, sql, as_json(aliases), scope)):
        names = itertools.chain([scope], (f"{scope}-{number}" for number in itertools.count(2)))
        here = next(name for name in names if name not in given_out and not _is_another(connection, name, aliases))
    connection.execute("INSERT OR IGNORE INTO project (scope) VALUES (?)", (here,))
    sql = "INSERT OR IGNORE INTO project_alias (alias, project) SELECT ?, n FROM project WHERE scope = ?"
    connection.executemany(sql, [(alias, here) for alias in aliases])
    return str(here)


def _is_another(connection: Connection, scope: str, aliases: Sequence[str]) -> bool:
    ours = column(connection, f"SELECT alias FROM {ALIASES} WHERE scope = ?", scope)
    return all(any(alias.startswith(_REMOTE) for alias in side) for side in (ours, aliases))


def body_digest(key: bytes, text: str) -> bytes:
    """Returns the digest of a section's body under this vault's key."""
    sections = parse_note(text, "").sections
    return keyed_digest(key, sections[0].body if len(sections) == 1 else text)


def twin_section(connection: Connection, memory: MemoryRecord) -> MemoryRecord | None:
    """Returns the same section, if this vault has read its file itself."""
    if memory.kind != "note" or not scalar(connection, "SELECT 1 FROM note_section LIMIT 1"):
        return None
    where = (
        "n IN (SELECT memory FROM note_section WHERE body = ?) "
        "AND (+source, +scope, title, topic) = (?, ?, ?, ?) AND conversation != ?"
    )
    body = body_digest(get_meta(connection, JOURNAL_KEY), memory.text)
    same = (memory.source, memory.scope, memory.title, memory.topic)
    return select_one(connection, MemoryRecord, where, body, *same, memory.conversation)
