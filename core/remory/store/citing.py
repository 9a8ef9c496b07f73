"""What a dream wrote quotes its sources, so it must not stay in view when one of them is taken out of it."""

from remory.store.journal import Batch
from remory.store.origins import DREAM
from remory.store.records import MemoryRecord, select

_CITING = f"n IN (SELECT derived FROM provenance WHERE source = ?) AND +origin = '{DREAM}' AND +status = 'active'"


def follow_source(batch: Batch, source: MemoryRecord) -> None:
    """In the batch that forgot or moved it. A procedure outlasts its parts, and a summary is trimmed instead."""
    for derived in select(batch.connection, MemoryRecord, _CITING, source.n):
        is_moved = derived.scope != source.scope and derived.kind != "note"
        if is_moved if source.status == "active" else derived.kind == "insight":
            batch.edit(derived, derived.retire("forgotten", batch.now))
