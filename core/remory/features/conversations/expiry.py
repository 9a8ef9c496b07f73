"""`sessions.ttl_days`: archiving, and on request erasing, the captured messages that nothing has needed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from remory.base.clock import DAY
from remory.features.conversations.settings import TTL_DAYS
from remory.store.ageing import trusted_time
from remory.store.database import Connection, column
from remory.store.erase import erase_memories
from remory.store.reads import LoggedQueries
from remory.store.records import ORDINARY_PRIORITY, MemoryRecord, as_json, select
from remory.vault.vault import Vault
from remory.vault.workers import Worker

_BATCH = 250
_BELIEVED_GAP = 30 * DAY  # archiving can be undone, so it catches up at once after a holiday
# A wait does not count the time that the machine sleeps, so one long wait for the next message due would overshoot.
_LOOK_AGAIN_SECONDS = 900

_CAPTURED = "origin = 'capture' AND kind = 'message'"
_UNCITED = """
    NOT EXISTS (SELECT 1 FROM provenance WHERE provenance.source = memory.n)
    AND NOT EXISTS (SELECT 1 FROM link WHERE link.source = memory.n)
    AND NOT EXISTS (SELECT 1 FROM link WHERE link.target = memory.n)
"""
# One that is active again after it expired or was forgotten was brought back, or its archiving undone.
_DUE = f"""
    {_CAPTURED} AND status = 'active' AND max(time, created) <= ? AND priority >= {ORDINARY_PRIORITY}
    AND NOT EXISTS (SELECT 1 FROM use WHERE use.memory = memory.n) AND {_UNCITED}
    AND NOT EXISTS (
        SELECT 1 FROM journal WHERE entity = 'memory' AND subject = memory.n
        AND before ->> 'reason' IN ('expired', 'forgotten', 'undone')
    )
"""
_ARCHIVED = f"{_CAPTURED} AND status = 'archived' AND reason = 'expired' AND {_UNCITED}"


class Step(NamedTuple):
    """One transaction of archiving or erasing."""

    batch: str
    messages: list[MemoryRecord]


def expired(vault: Vault, *, with_archived: bool = False) -> list[int]:
    """Returns the numbers of the messages that are due and, with `with_archived`, of those that have already
    expired."""
    vault.write_reads()
    sql = "SELECT n FROM memory INDEXED BY memory_captured WHERE"
    with vault.database.read() as connection:
        numbers = column(connection, f"{sql} {_DUE}", _cutoff(vault, connection))
        return sorted(numbers + (column(connection, f"{sql} {_ARCHIVED}") if with_archived else []))


def archive(vault: Vault, numbers: Sequence[int], actor: str, operation: str) -> Iterator[Step]:
    """Archives those of the messages that are still due, and yields after each short transaction."""
    for some in _in_batches(numbers):
        with vault.change(actor, operation) as batch:
            messages = _still_matching(vault, batch.connection, some, _DUE)
            for message in messages:
                batch.edit(message, message.retire("expired", batch.now))
        if messages:
            yield Step(batch.id, messages)


def erase(vault: Vault, numbers: Sequence[int], actor: str) -> Iterator[Step]:
    """Erases those of the messages that are still due or expired, and yields after each short transaction."""
    queries = LoggedQueries()
    for some in _in_batches(numbers):
        with vault.change(actor, "erase") as batch:
            messages = _still_matching(vault, batch.connection, some, f"{_DUE} OR {_ARCHIVED}")
            # None of them is cited, so nothing else goes with them and there is nothing to plan.
            erase_memories(batch, vault.features.tables, messages, queries)
        if messages:
            yield Step(batch.id, messages)


def _cutoff(vault: Vault, connection: Connection) -> int | None:
    """Returns the time up to which messages are due, or None, which matches nothing in SQL, if they never expire."""
    days, now = vault.settings[TTL_DAYS], vault.clock()
    if now - (trusted := trusted_time(connection, now)) > _BELIEVED_GAP:
        now = trusted
    return now - days * DAY if days else None


def _in_batches(numbers: Sequence[int]) -> Iterator[Sequence[int]]:
    return (numbers[start : start + _BATCH] for start in range(0, len(numbers), _BATCH))


def _still_matching(vault: Vault, connection: Connection, numbers: Sequence[int], condition: str) -> list[MemoryRecord]:
    """Returns the messages that still meet `condition`: one may have been recalled since, or the setting changed."""
    vault.flush_reads(connection)
    # IS TRUE keeps the planner to the numbers, and away from the indexes that the condition could use.
    where = f"n IN (SELECT value FROM json_each(?)) AND ({condition}) IS TRUE"
    return select(connection, MemoryRecord, where, as_json(numbers), _cutoff(vault, connection))


class Expiry(Worker):
    name = "expiry"
    wakes_on_change = False

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self._asked = 0
        self._answered: int | None = None

    def settings_changed(self) -> None:
        self._asked += 1
        self.retry_now()

    def pending(self) -> int:
        return int(bool(self.vault.settings[TTL_DAYS]) and self._answered != self._asked and not self.is_stuck)

    def step(self) -> bool:
        asked, self._answered = self._asked, None
        if not self.vault.settings[TTL_DAYS]:
            self.longest_sleep = None
            return False
        for _ in archive(self.vault, expired(self.vault), "expiry", "expire"):
            if self.closing.is_set():
                break
            self.vault.yield_to_reads()
        self._answered, self.longest_sleep = asked, _LOOK_AGAIN_SECONDS
        self.vault.announce()
        return False
