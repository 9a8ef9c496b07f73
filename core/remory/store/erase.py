"""Erasing: finding all that holds a memory's words, and destroying it."""

import hmac
import re
from collections.abc import Iterable
from dataclasses import dataclass

from remory.store.database import Connection, column, scalar
from remory.store.journal import Batch
from remory.store.records import LinkRecord, MemoryRecord, as_json, memories_by_number, select

_AMONG = "IN (SELECT value FROM json_each(?1))"
_UNIQUE_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?:#part\d+)?", re.IGNORECASE)
# A conversation's handoff also quotes its tool events, which may repeat any of its turns.
_MADE_FROM = (
    f"SELECT derived FROM provenance WHERE source {_AMONG} UNION "
    f"SELECT handoff FROM memory CROSS JOIN episode USING (conversation) WHERE memory.n {_AMONG} AND handoff NOT NULL"
)


@dataclass(frozen=True)
class Erasure:
    memories: list[MemoryRecord]
    spared_sources: list[MemoryRecord]
    links: list[LinkRecord]
    versions: int


def message_digest(journal_key: bytes, source: str | None, conversation: str | None, source_id: str | None) -> bytes:
    """All that is kept of an erased message, so that reading its source again does not bring it back."""
    return hmac.digest(journal_key, as_json((source, conversation, source_id)).encode(), "sha256")


def erasure_digests(key: bytes, source: str | None, conversation: str, source_id: str | None) -> list[bytes]:
    """A UUID names the same turn in every fork of its conversation. Any other id names it in its own alone."""
    conversations = (conversation, None) if _UNIQUE_ID.fullmatch(source_id or "") else (conversation,)
    return [message_digest(key, source, each, source_id) for each in conversations]


def plan(connection: Connection, memory: MemoryRecord, *, with_sources: bool) -> Erasure:
    # What was merged into a memory is an earlier version of it.
    merged_in = f"SELECT n FROM memory WHERE reason = 'merged' AND successor {_AMONG}"
    sources_of = f"SELECT source FROM provenance WHERE derived {_AMONG}"
    chosen = _closure(
        connection, [memory.n, *_copies_in_forks(connection, memory)], sources_of if with_sources else merged_in
    )
    doomed = _closure(connection, chosen, _MADE_FROM)
    spared = set(column(connection, sources_of, as_json(chosen))) - doomed
    records, numbers = memories_by_number(connection, doomed | spared), as_json(doomed)
    return Erasure(
        memories=[memory, *(records[n] for n in sorted(doomed - {memory.n}))],
        spared_sources=[records[n] for n in sorted(spared)],
        links=select(connection, LinkRecord, f"source {_AMONG} OR target {_AMONG}", numbers),
        versions=scalar(
            connection, f"SELECT count(*) FROM journal WHERE entity = 'memory' AND subject {_AMONG}", numbers
        ),
    )


def _copies_in_forks(connection: Connection, memory: MemoryRecord) -> list[int]:
    if memory.conversation is None or not _UNIQUE_ID.fullmatch(memory.source_id or ""):
        return []
    sql = "SELECT n FROM memory WHERE conversation IS NOT NULL AND source = ? AND source_id = ?"
    return column(connection, sql, memory.source, memory.source_id)


def _closure(connection: Connection, start: Iterable[int], step: str) -> set[int]:
    reached = frontier = set(start)
    while frontier := set(column(connection, step, as_json(frontier))) - reached:
        reached = reached | frontier
    return reached


def carry_out(batch: Batch, erasure: Erasure) -> None:
    connection = batch.connection
    doomed = {memory.n: memory for memory in erasure.memories}
    numbers = as_json(doomed)
    for link in erasure.links:
        batch.delete(link)
    every_link_it_had = column(
        connection,
        f"SELECT subject FROM journal WHERE entity = 'link' AND (before ->> 'source' {_AMONG} "
        f"OR before ->> 'target' {_AMONG})",
        numbers,
    )
    batch.destroy_history(LinkRecord, every_link_it_had)
    for memory in erasure.memories:
        batch.delete(memory)
        if memory.conversation is not None:
            for digest in erasure_digests(batch.key, memory.source, memory.conversation, memory.source_id):
                connection.execute("INSERT OR IGNORE INTO erased_message VALUES (?)", (digest,))
    batch.destroy_history(MemoryRecord, doomed)
    connection.execute(f"DELETE FROM provenance WHERE derived {_AMONG} OR source {_AMONG}", (numbers,))
    for orphan in select(connection, MemoryRecord, f"successor {_AMONG}", numbers):
        batch.edit(orphan, _without_successor(connection, orphan, doomed, batch.now))


def _without_successor(
    connection: Connection, orphan: MemoryRecord, doomed: dict[int, MemoryRecord], now: int
) -> MemoryRecord:
    """Erasing one half of a merge erases the merged memory. The other half then takes its place."""
    last = orphan
    while last.reason == "merged" and last.successor in doomed:
        last = doomed[last.successor]
    if not last.is_live(now):
        return orphan._replace(successor=None)
    sql = "SELECT 1 FROM memory WHERE scope = ? AND path = ? AND status = 'active'"
    return orphan.revive()._replace(path=None if scalar(connection, sql, orphan.scope, orphan.path) else orphan.path)
