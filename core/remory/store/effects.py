"""All that follows when a memory changes, in the order in which it happens.

For each row, in the same transaction, SQLite runs these triggers on `memory`:

- `episode_goes_on`: a captured turn opens or prolongs its conversation's episode.
- `episode_is_revised`: a changed turn has its episode summarised again.
- `graph_after_edit`: a new text loses the old one's entities and claims.
- `review_follows_edits`: a question about the memory is withdrawn, or asked again.
- `role_is_corrected`: a turn that was stored under the wrong role is read again.

`Batch` calls `on_insert`, `on_update` and `on_erase`, and `Vault.change` ends each batch with `at_end_of_batch`,
which rolls an agent's back if it needs the owner's approval.

After the commit, the search index catches up with the journal, and so do the workers with these cursors:

- `extraction`: describes the memory, by rules and then by the chat model.
- `graph-4`: reads its entities and claims.
- `learning`: takes notes from a message.
- `review`: looks for conflicts and duplicates.
- `review_vectors`: does so again once it has a new vector.
- `rewriting`: has the chat model make a new note stand alone.
- `tasks`: closes the tasks that a turn says are done.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from remory.store import extracted_facts, indexes, pins, summaries, withheld
from remory.store.database import Connection, scalar
from remory.store.origins import DREAM, OWNERS_WORDS
from remory.store.records import MemoryRecord, as_json, select, select_one, wording_of
from remory.store.table import ERASED, Table

if TYPE_CHECKING:
    from remory.store.journal import Batch

ROLLED_BACK = "rolled_back"


def on_insert(connection: Connection, memories: Sequence[MemoryRecord]) -> None:
    indexes.add(connection, memories)


def on_update(connection: Connection, before: MemoryRecord, after: MemoryRecord) -> None:
    indexes.change(connection, before, after)


def on_erase(connection: Connection, tables: Sequence[Table], memories: Sequence[MemoryRecord]) -> None:
    """Clears every table of the memories, as it declares, just before their own rows are deleted."""
    numbers = (as_json(memory.n for memory in memories),)
    for memory in memories:
        indexes.remove(connection, memory)
    for sql in (sql for table in tables for sql in table.before_erasing):
        connection.execute(sql, numbers)
    for table in tables:
        for column in table.memory_columns:
            connection.execute(f"DELETE FROM {table.name} WHERE {column} IN {ERASED}", numbers)
    for sql in (sql for table in tables for sql in table.after_erasing):
        connection.execute(sql)


def at_end_of_batch(batch: Batch) -> None:
    """Notes follow their messages, and then summaries their fragments. Undoing the batch takes that back too.

    Last, what would give a forgotten or private memory away is withheld from agents.
    """
    extracted_facts.follow_messages(batch)
    summaries.follow_fragments(batch)
    withheld.follow_batch(batch.connection, batch.n)
    pins.check(batch.connection, batch.actor, batch.steps.values(), batch.now)


# What follows below depends on why a memory changed, which its row does not say: an undo or an import that leaves the
# same row must not cause it. So the caller chooses one of these.


def forget(batch: Batch, *memories: MemoryRecord) -> list[MemoryRecord]:
    """Archives them, and the insights that quote them. A procedure outlasts its parts, and a summary is trimmed.
    Anything else that a dream wrote goes with the last of the owner's words behind it.

    A merge that holds one is archived too, and its other parts stand by themselves again.
    """
    forgotten = [_archive(batch, memory) for memory in memories]
    for memory in memories:
        _take_out_of_merges(batch, memory)
    return forgotten


def _archive(batch: Batch, memory: MemoryRecord) -> MemoryRecord:
    forgotten = batch.edit(memory, memory.retire("forgotten", memory.retired or batch.now))
    for derived in _dreamt_from(batch, memory):
        if derived.kind == "insight" or (
            derived.kind not in ("procedure", "note") and not _is_still_said(batch, derived)
        ):
            batch.edit(derived, derived.retire("forgotten", batch.now))
    return forgotten


def _is_still_said(batch: Batch, derived: MemoryRecord) -> bool:
    sql = "SELECT 1 FROM provenance CROSS JOIN memory ON n = provenance.source WHERE derived = ? AND status = 'active'"
    return bool(scalar(batch.connection, f"{sql} AND {OWNERS_WORDS}", derived.n))


def _take_out_of_merges(batch: Batch, part: MemoryRecord) -> None:
    connection, wording = batch.connection, wording_of(part.text)
    others: list[MemoryRecord] = []
    was_live = False
    while part.reason == "merged" and (merge := select_one(connection, MemoryRecord, "n = ?", part.successor)):
        if merge.reason == "forgotten":
            break
        where = "n IN (SELECT source FROM provenance WHERE derived = ?1) AND reason = 'merged' AND successor = ?1"
        others += select(connection, MemoryRecord, where, merge.n)
        _archive(batch, merge)
        part, was_live = merge, merge.is_live(batch.now)
    for other in others if was_live else ():
        if wording_of(other.text) != wording:
            sql = "SELECT 1 FROM memory WHERE scope = ? AND path = ? AND status = 'active'"
            is_taken = scalar(connection, sql, other.scope, other.path)
            batch.edit(other, other.revive()._replace(path=None if is_taken else other.path))


def after_moving(batch: Batch, moved: MemoryRecord) -> None:
    """Archives what a dream wrote from it in another scope, which would go on quoting it there."""
    for derived in _dreamt_from(batch, moved):
        if derived.scope != moved.scope and derived.kind != "note":
            batch.edit(derived, derived.retire("forgotten", batch.now))


def take_back(batch: Batch, before: MemoryRecord, after: MemoryRecord) -> None:
    """Stores that a transcript or a file no longer says `before`, and archives all that was derived from it."""
    batch.edit(before, after)
    for derived in derived_from(batch, before):
        if derived.status == "active":
            batch.edit(derived, derived.retire(ROLLED_BACK, batch.now))


def derived_from(batch: Batch, memory: MemoryRecord) -> list[MemoryRecord]:
    where = (
        "n IN (WITH RECURSIVE reached(n) AS (SELECT derived FROM provenance WHERE source = ? "
        "UNION SELECT derived FROM provenance JOIN reached ON source = reached.n) SELECT n FROM reached) ORDER BY n"
    )
    return select(batch.connection, MemoryRecord, where, memory.n)


def _dreamt_from(batch: Batch, source: MemoryRecord) -> list[MemoryRecord]:
    where = f"n IN (SELECT derived FROM provenance WHERE source = ?) AND +origin = '{DREAM}' AND +status = 'active'"
    return select(batch.connection, MemoryRecord, where, source.n)
