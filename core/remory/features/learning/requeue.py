"""Having memories read again."""

from remory.errors import Locked
from remory.features.learning import enqueue
from remory.features.learning.description_workers import ModelDescriptionWorker, RuleDescriptionWorker
from remory.features.learning.note_worker import NoteWorker
from remory.features.learning.rewrite_worker import RewriteWorker
from remory.store.database import scalar
from remory.store.queue import IN_BULK, REMEMBERED
from remory.vault.vault import Vault
from remory.vault.workers import Worker

_MEMORIES_AT_ONCE = 5000
_POLL_SECONDS = 0.05


def queue_again(vault: Vault, only: int | None = None) -> int:
    """Queues every memory, or `only` one, to be read again, and returns the number of jobs.

    What was extracted before stays in use until it is replaced.
    """
    with vault.database.read() as connection:
        last = scalar(connection, "SELECT coalesce(max(n), 0) FROM memory")
    ranges = [(first, first + _MEMORIES_AT_ONCE - 1) for first in range(1, last + 1, _MEMORIES_AT_ONCE)]
    queued = 0
    for first, end in [(only, only)] if only else ranges:
        with vault.database.write() as connection:
            lane = REMEMBERED if only else IN_BULK
            queued += enqueue.add_again(connection, first, end, lane, vault.settings)
        vault.yield_to_reads()
    vault.announce()
    return queued


def wait_until_read(vault: Vault) -> None:
    """Blocks until the queues are empty. In an engine that lives for one command, this starts the workers."""
    vault.refresh_models()
    workers: list[Worker] = [
        vault.service(NoteWorker),
        vault.service(RewriteWorker),
        vault.service(RuleDescriptionWorker),
        vault.service(ModelDescriptionWorker),
    ]
    # Each hands work to the next, so they are looked at in that order.
    while any(worker.pending() for worker in workers):
        if vault.closing.wait(_POLL_SECONDS):
            raise Locked("The vault was closed before all was read.", "The rest is read when Remory next runs.")
    for worker in workers:
        if worker.error:
            raise worker.error
