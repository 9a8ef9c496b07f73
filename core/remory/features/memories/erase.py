"""The handler of erase, which destroys a memory and what was made from it."""

from remory.features.memories.views import memory_preview
from remory.operations.memories import Erase, Erased
from remory.store import erase as erasing
from remory.store import reads
from remory.vault.call import Call
from remory.vault.feature import handles


@handles(Erase)
def erase(call: Call, request: Erase) -> Erased:
    tables = call.vault.features.tables
    if request.preview:
        with call.read() as connection:
            memory = call.memory(connection, request.id)
            return _report(erasing.plan(connection, tables, memory, with_sources=request.sources))
    with call.change() as batch:
        memory = call.memory(batch.connection, request.id)
        erasure = erasing.plan(batch.connection, tables, memory, with_sources=request.sources)
        call.vault.flush_reads(batch.connection)
        erasing.erase_memories(batch, tables, erasure.memories, reads.LoggedQueries())
    erasing.drop_remnants(call.vault.database)
    return _report(erasure, batch.id)


def _report(erasure: erasing.Erasure, batch: str | None = None) -> Erased:
    return Erased(
        batch=batch,
        memories=[memory_preview(memory) for memory in erasure.memories],
        sources=[memory_preview(memory) for memory in erasure.spared_sources],
        versions=erasure.versions,
        links=erasure.links,
    )
