"""Building all that is derived again, beside what is in use. After an interruption it goes on where it stopped."""

from remory.errors import Locked
from remory.features.graph import verify
from remory.features.graph import worker as graph
from remory.features.learning.requeue import queue_again
from remory.operations.reindex import Reindex, Reindexed
from remory.store import indexes
from remory.store.database import Connection, scalar
from remory.store.origins import OWNERS_WORDS
from remory.store.queue import EMBEDDING
from remory.store.records import as_json
from remory.store.table import Table
from remory.store.verify.indexes import LAST_NUMBER, MALFORMED_VECTOR
from remory.vault.call import Call
from remory.vault.feature import handles
from remory.vault.vault import Vault
from remory.vault.workers import Worker

_POLL_SECONDS = 0.05
_AMONG = "memory IN (SELECT value FROM json_each(?))"


@handles(Reindex)
def reindex(call: Call, request: Reindex) -> Reindexed:
    rebuild(call.vault, wait=request.wait)
    with call.read() as connection:
        return Reindexed(memories=scalar(connection, "SELECT count(*) FROM memory"))


class Reindexing(Worker):
    """Rebuilds the indexes in steps, and queues the memories to be embedded again."""

    name = "reindexing"

    def pending(self) -> int:
        return 0 if self.is_stuck else self._left()

    def _left(self) -> int:
        with self.vault.database.read() as connection:
            if (up_to := indexes.rebuilt_up_to(connection)) is None:
                return 0
            return 1 + max(int(scalar(connection, "SELECT coalesce(max(n), 0) FROM memory")) - up_to, 0)

    def step(self) -> bool:
        if not self._left():
            return False
        with self.vault.database.write() as connection:
            numbers = indexes.rebuild_some(connection)
            EMBEDDING.add(connection, numbers)  # each old vector serves until its new one is ready
        if not numbers:
            self.vault.index.invalidate()
            self.vault.embedding.wake()
        # The write lock is not fair, so without a breath here an agent's write could wait for the whole rebuild.
        self.closing.wait(_POLL_SECONDS / 10)
        return True

    def wait(self) -> None:
        while self._left():
            if self.is_stuck and (error := self.error):
                raise error
            if self.closing.wait(_POLL_SECONDS):
                raise Locked("The vault was closed before all was indexed.", "The rest is done when Remory next runs.")


def rebuild(vault: Vault, *, wait: bool) -> None:
    with vault.database.read() as connection:
        misdescribed = [memory.n for memory in verify.misdescribed(connection, vault.checkpoint)]
        misread = [memory.n for memory in verify.misread_by_model(connection, vault.checkpoint)]
    with vault.database.write() as connection:
        _drop_unusable(connection, vault.features.tables, misdescribed, misread)
        indexes.begin_rebuilding(connection)
    vault.index.invalidate()
    reindexing = vault.service(Reindexing)
    reindexing.vault_changed()
    queue_again(vault)
    graph.rebuild(vault)
    if wait:
        reindexing.wait()


def _drop_unusable(connection: Connection, tables: list[Table], misdescribed: list[int], misread: list[int]) -> None:
    """Deletes the derived rows that reading the memories again would not replace, or would fail on."""
    strays = "SELECT item FROM review_source WHERE memory NOT IN (SELECT n FROM memory)"
    connection.execute(f"DELETE FROM review_item WHERE n IN ({strays})")
    for each in tables:
        for name in each.memory_columns:
            connection.execute(f"DELETE FROM {each.name} WHERE {name} NOT IN (SELECT n FROM memory)")
    connection.execute(f"DELETE FROM vector WHERE {MALFORMED_VECTOR}")
    connection.execute(f"DELETE FROM description WHERE {_AMONG}", (as_json(misdescribed),))
    for table in ("mention", "claim"):
        connection.execute(f"DELETE FROM {table} WHERE by_model != 0 AND {_AMONG}", (as_json(misread),))
        connection.execute(f"DELETE FROM {table} WHERE memory IN (SELECT n FROM memory WHERE NOT {OWNERS_WORDS})")
    connection.execute("DELETE FROM sqlite_sequence WHERE name = 'memory'")
    connection.execute(f"INSERT INTO sqlite_sequence VALUES ('memory', {LAST_NUMBER})")
