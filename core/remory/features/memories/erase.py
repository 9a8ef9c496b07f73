"""erase."""

from remory.errors import StorageError
from remory.features.memories.views import glimpse
from remory.operations.memories import Erase, Erased
from remory.store import erase as erasing
from remory.store import reads
from remory.text.terms import forget_cached_words
from remory.vault.call import Call
from remory.vault.feature import handles
from remory.vault.vault import Vault


@handles(Erase)
def erase(call: Call, request: Erase) -> Erased:
    if request.preview:
        with call.read() as connection:
            return _report(erasing.plan(connection, call.memory(connection, request.id), with_sources=request.sources))
    with call.change() as batch:
        memory = call.memory(batch.connection, request.id)
        erasure = erasing.plan(batch.connection, memory, with_sources=request.sources)
        call.vault.flush_reads(batch.connection)
        queries = reads.LoggedQueries(batch.connection)
        queries.erase_mentions(batch.connection, erasure.memories)
        erasing.carry_out(batch, erasure)
        queries.erase_vanished_words(batch.connection, erasure.memories)
    drop_remnants(call.vault)
    return _report(erasure, batch.id)


def drop_remnants(vault: Vault) -> None:
    """The last step of erasing, after its transaction."""
    forget_cached_words()
    if not vault.database.empty_write_ahead_log():
        raise StorageError(
            "It is erased, but a long read kept its encrypted pages in the write-ahead log.",
            "Lock the vault or quit Remory to drop them.",
        )


def _report(erasure: erasing.Erasure, batch: str | None = None) -> Erased:
    return Erased(
        batch=batch,
        memories=[glimpse(memory) for memory in erasure.memories],
        sources=[glimpse(memory) for memory in erasure.spared_sources],
        versions=erasure.versions,
        links=len(erasure.links),
    )
