"""Taking back an import: what it stored, what its watched folders stored later, and what was learned from both."""

import os

from remory.errors import Conflict, Locked
from remory.features.capture import ingest, past_tools
from remory.features.history.handlers import is_undone, revert
from remory.features.transfer.imports.service import ImportService
from remory.operations.imports import ImportReport, ImportUndone
from remory.store import journal
from remory.store.database import Connection, column
from remory.store.effects import ROLLED_BACK
from remory.store.journal import Batch
from remory.store.origins import DREAM
from remory.store.records import MemoryRecord, as_json, select
from remory.vault.call import Call

_OWN_BATCHES = (
    "SELECT batch.n FROM import_run AS run JOIN batch ON batch.n > run.after_batch AND batch.n <= coalesce("
    "(SELECT after_batch FROM import_run WHERE n > run.n ORDER BY n LIMIT 1), 1 << 62) "
    "WHERE run.id = ? AND actor = 'import' AND operation = 'import'"
)
_BATCHES_OF_FOLDER = (
    "SELECT batch.n FROM note_file CROSS JOIN note_section ON file = note_file.n "
    "CROSS JOIN journal ON entity = 'memory' AND subject = memory CROSS JOIN batch ON batch.n = journal.batch "
    "WHERE location > ?2 AND location < ?2 || char(1114111) AND operation = 'sync_notes' "
    "AND batch.n > (SELECT after_batch FROM import_run WHERE id = ?1)"
)
_AMONG = "IN (SELECT value FROM json_each(?))"
_DERIVED = (
    f"n IN (WITH RECURSIVE reached(n) AS (SELECT derived FROM provenance WHERE source {_AMONG} "
    "UNION SELECT derived FROM provenance JOIN reached ON source = reached.n) SELECT n FROM reached) ORDER BY n"
)


def revert_import(call: Call, service: ImportService, report: ImportReport) -> ImportUndone:
    """Reverts an import's changes. Unlike undo, it skips what was changed since: one edit must not block thousands."""
    with call.read() as connection:
        batches = set(column(connection, _OWN_BATCHES, report.id))
        for folder in report.paths if report.watch else ():
            batches.update(column(connection, _BATCHES_OF_FOLDER, report.id, folder.rstrip(os.sep) + os.sep))
        waiting = [n for n in sorted(batches, reverse=True) if not is_undone(connection, n)]
    reverted: set[int] = set()
    kept: set[int] = set()
    for n in waiting:
        if service.is_closing:
            raise Locked("The vault was closed before all of the import was undone.", "Undo it again for the rest.")
        call.vault.yield_to_reads()
        with call.change() as batch:
            for entry in _whole_changes(batch.connection, n):
                try:
                    revert(call, batch, entry)
                    counted = reverted
                except Conflict:
                    counted = kept
                if entry.entity == "memory":
                    counted.add(entry.subject)
            batch.connection.execute("UPDATE batch SET undoes = ? WHERE n = ?", (n, batch.n))
    with call.change() as batch:
        _unlearn(batch, batches)
    return ImportUndone(id=report.id, reverted=len(reverted), kept=len(kept - reverted))


def _whole_changes(connection: Connection, batch: int) -> list[journal.Entry]:
    """Returns one combined change for each row, newest first: a memory's earlier versions may not fit into this
    vault."""
    changes: dict[tuple[str, int], journal.Entry] = {}
    for entry in journal.entries(connection, "batch = ? AND salt IS NOT NULL ORDER BY n DESC", batch):
        changes[entry[:2]] = changes.get(entry[:2], entry)._replace(before=entry.before)
    return list(changes.values())


def _unlearn(batch: Batch, batches: set[int]) -> None:
    """Archives what was derived from the memories that these batches brought, and brings back what those replaced.

    Active notes and summaries have followed their sources by themselves.
    """
    connection = batch.connection
    sql = f"SELECT memory.n FROM journal CROSS JOIN memory ON memory.n = subject WHERE batch {_AMONG} "
    gone = set(column(connection, f"{sql} AND +entity = 'memory' AND reason = 'undone'", as_json(batches)))
    past_tools.forget(connection, gone)
    for derived in select(connection, MemoryRecord, _DERIVED, as_json(gone)):
        sources = set(column(connection, "SELECT source FROM provenance WHERE derived = ?", derived.n))
        quotes_one = derived.origin == DREAM and derived.kind != "note" and not gone.isdisjoint(sources)
        if derived.status == "archived":
            gone |= {derived.n} if derived.reason == ROLLED_BACK else set()
        elif quotes_one or sources <= gone:
            batch.edit(derived, derived.retire(ROLLED_BACK, batch.now))
            gone.add(derived.n)
    for replaced in select(connection, MemoryRecord, f"successor {_AMONG}", as_json(gone)):
        ingest.revive(batch, replaced, replaced)
