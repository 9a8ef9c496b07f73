"""The handler of erase, which destroys a memory and what was made from it."""

from remory.features.memories.views import memory_preview
from remory.features.memories.wholes import parts_of
from remory.operations.memories import Erase, Erased
from remory.store import erase as erasing
from remory.store import reads
from remory.store.database import Connection
from remory.vault.call import Call
from remory.vault.feature import handles


@handles(Erase)
def erase(call: Call, request: Erase) -> Erased:
    def plan(connection: Connection) -> erasing.Erasure:
        memory = call.memory(connection, request.id)
        others = parts_of(connection, memory, call.now) if request.whole else []
        return erasing.plan(connection, tables, memory, with_sources=request.sources, others=others)

    tables = call.vault.features.tables
    if request.preview:
        with call.read() as connection:
            return _report(plan(connection))
    with call.change() as batch:
        erasure = plan(batch.connection)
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
