"""Erasing: finding all that holds the words of a memory, a diary entry or a reference, and destroying it."""

import hmac
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from remory.errors import InvalidInput, StorageError
from remory.store.database import Connection, Database, column, scalar
from remory.store.journal import Batch
from remory.store.reads import LoggedQueries
from remory.store.records import (
    TABLES,
    DiaryRecord,
    LinkRecord,
    MemoryRecord,
    ReferenceRecord,
    as_json,
    memories_by_number,
    select,
)
from remory.store.table import ERASED, Table
from remory.text.terms import forget_cached_words

_AMONG = f"IN {ERASED}"
_UNIQUE_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?:#part\d+)?", re.IGNORECASE)

Erasable = type[DiaryRecord] | type[ReferenceRecord]


@dataclass(frozen=True)
class Erasure:
    memories: list[MemoryRecord]
    spared_sources: list[MemoryRecord]
    links: int
    versions: int


def message_digest(journal_key: bytes, source: str | None, conversation: str | None, source_id: str | None) -> bytes:
    """Returns all that is kept of an erased message, so that reading its source again does not bring it back."""
    return hmac.digest(journal_key, as_json((source, conversation, source_id)).encode(), "sha256")


def erasure_digests(key: bytes, source: str | None, conversation: str, source_id: str | None) -> list[bytes]:
    """Returns the digests that mark a message as erased. A UUID marks it in every fork of its conversation."""
    conversations = (conversation, None) if _UNIQUE_ID.fullmatch(source_id or "") else (conversation,)
    return [message_digest(key, source, each, source_id) for each in conversations]


def spent_digests(key: bytes, source: str | None, conversation: str, source_id: str | None) -> list[bytes]:
    """Returns the digests by which a message that a restore left out is known to have had a note withdrawn."""
    return erasure_digests(key + b"spent", source, conversation, source_id)


def mark_spent(batch: Batch, memories: Iterable[MemoryRecord]) -> None:
    """Marks those that `spent_digests` were kept of, so that no note is taken from them and no agent gets them."""
    connection = batch.connection
    if not scalar(connection, "SELECT 1 FROM erased_message LIMIT 1"):
        return
    for memory in memories:
        if memory.kind == "message" and memory.conversation is not None:
            for digest in spent_digests(batch.key, memory.source, memory.conversation, memory.source_id):
                sql = "INSERT OR IGNORE INTO spent_message SELECT ? FROM erased_message WHERE digest = ?"
                connection.execute(sql, (memory.n, digest))


def plan(
    connection: Connection,
    tables: Sequence[Table],
    memory: MemoryRecord,
    *,
    with_sources: bool,
    others: Sequence[int] = (),
) -> Erasure:
    """Finds all that erasing this memory, and `others`, would destroy, and the sources that it would spare."""
    # What was merged into a memory is an earlier version of it.
    merged_in = f"SELECT n FROM memory WHERE reason = 'merged' AND successor {_AMONG}"
    sources_of = f"SELECT source FROM provenance WHERE derived {_AMONG}"
    start = [
        memory.n,
        *others,
        *_copies_in_forks(connection, [memory, *memories_by_number(connection, others).values()]),
    ]
    chosen = _closure(connection, start, sources_of if with_sources else merged_in)
    to_erase = with_derived(connection, tables, chosen)
    spared = set(column(connection, sources_of, as_json(chosen))) - to_erase
    records, numbers = memories_by_number(connection, to_erase | spared), as_json(to_erase)
    return Erasure(
        memories=[memory, *(records[n] for n in sorted(to_erase - {memory.n}))],
        spared_sources=[records[n] for n in sorted(spared)],
        links=len(_links(connection, numbers)),
        versions=scalar(
            connection, f"SELECT count(*) FROM journal WHERE entity = 'memory' AND subject {_AMONG}", numbers
        ),
    )


def with_derived(connection: Connection, tables: Sequence[Table], numbers: Iterable[int]) -> set[int]:
    """Returns these memories' numbers, and those of all that was made from them."""
    return _closure(
        connection, numbers, " UNION ".join(each.made_from_erased for each in tables if each.made_from_erased)
    )


def _copies_in_forks(connection: Connection, parts: Sequence[MemoryRecord]) -> list[int]:
    """Returns the turns that repeat those of one conversation."""
    ids = [each.source_id for each in parts if each.conversation and _UNIQUE_ID.fullmatch(each.source_id or "")]
    sql = f"SELECT n FROM memory WHERE conversation IS NOT NULL AND source_id {_AMONG} AND source = ?2"
    return column(connection, sql, as_json(ids), parts[0].source) if ids else []


def _closure(connection: Connection, start: Iterable[int], step: str) -> set[int]:
    reached = frontier = set(start)
    while frontier := set(column(connection, step, as_json(frontier))) - reached:
        reached = reached | frontier
    return reached


def erase_memories(
    batch: Batch, tables: Sequence[Table], memories: Sequence[MemoryRecord], queries: LoggedQueries
) -> None:
    """Destroys them and their links, history, logged recalls and rows in every table. Then call `drop_remnants`."""
    connection = batch.connection
    to_erase = {memory.n: memory for memory in memories}
    numbers = as_json(to_erase)
    queries.erase_mentions(connection, memories)
    for link in _links(connection, numbers):
        batch.delete(link)
    every_link_it_had = column(
        connection,
        f"SELECT subject FROM journal WHERE entity = 'link' AND (before ->> 'source' {_AMONG} "
        f"OR before ->> 'target' {_AMONG})",
        numbers,
    )
    batch.destroy_history(LinkRecord, every_link_it_had)
    batch.erase(memories, tables)
    for memory in memories:
        if memory.conversation is not None:
            for digest in erasure_digests(batch.key, memory.source, memory.conversation, memory.source_id):
                connection.execute("INSERT OR IGNORE INTO erased_message VALUES (?)", (digest,))
    for orphan in select(connection, MemoryRecord, f"successor {_AMONG}", numbers):
        batch.edit(orphan, _without_successor(connection, orphan, to_erase, batch.now))
    queries.erase_vanished_words(connection, memories)


def _links(connection: Connection, numbers: str) -> list[LinkRecord]:
    return select(connection, LinkRecord, f"source {_AMONG} OR target {_AMONG}", numbers)


def _without_successor(
    connection: Connection, orphan: MemoryRecord, to_erase: dict[int, MemoryRecord], now: int
) -> MemoryRecord:
    """Returns a memory whose successor is erased. If it was merged into that, it takes its place."""
    last = orphan
    while last.reason == "merged" and last.successor in to_erase:
        last = to_erase[last.successor]
    if not last.is_live(now):
        return orphan._replace(successor=None)
    sql = "SELECT 1 FROM memory WHERE scope = ? AND path = ? AND status = 'active'"
    return orphan.revive()._replace(path=None if scalar(connection, sql, orphan.scope, orphan.path) else orphan.path)


def stored_or_undone(record_type: Erasable, field: str) -> str:
    """SQL for a table of `n` and this field."""
    table = TABLES[record_type]
    return (
        f"(SELECT n, {field} FROM {table} UNION ALL "
        f"SELECT subject, before ->> '{field}' FROM journal WHERE entity = '{table}' AND before NOT NULL)"
    )


def erase_records(
    batch: Batch, record_type: Erasable, field: str, where: str, *parameters: object, is_expiry: bool = False
) -> int:
    """Erases diary entries or references, also those that an undo has left only in the journal. Counts them."""
    sql = f"SELECT DISTINCT n FROM {stored_or_undone(record_type, field)} WHERE {where}"
    numbers = column(batch.connection, sql, *parameters)
    if not is_expiry:  # so that no restore brings them back
        ids = f"SELECT id FROM {stored_or_undone(record_type, 'id')} WHERE n {_AMONG}"
        batch.connection.execute(f"INSERT OR IGNORE INTO erased_memory {ids}", (as_json(numbers),))
    for n in numbers:  # one at a time, as each may hold a megabyte
        for record in select(batch.connection, record_type, "n = ?", n):
            batch.delete(record)
        batch.destroy_history(record_type, [n])
    return len(numbers)


def erase_record_by_id(batch: Batch, record_type: Erasable, prefix: str) -> int:
    if (erased := erase_records(batch, record_type, "id", "id >= ? AND id < ?", prefix, prefix + "g")) > 1:
        raise InvalidInput(
            "Several ids start with {prefix}. Nothing was erased.", "Give more of the id.", prefix=prefix
        )
    return erased


def drop_remnants(database: Database) -> None:
    """Drops cached words and old pages. The last step of erasing, after its transaction."""
    forget_cached_words()
    if not database.empty_write_ahead_log():
        raise StorageError(
            "It is erased, but a long read kept its encrypted pages in the write-ahead log.",
            "Lock the vault or quit Remory to drop them.",
        )
