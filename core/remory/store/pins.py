"""Which changes by an agent need the owner's approval: those to boot memories, and to what the owner pinned."""

from collections.abc import Collection
from typing import NamedTuple

from remory.errors import Forbidden
from remory.store.boot import is_boot, path_for_agent
from remory.store.database import Connection
from remory.store.records import ORDINARY_PRIORITY, MemoryRecord

AGENT = "agent:"
"""What an agent's name as an actor starts with."""

_CHANGES_NEWEST_FIRST = (
    "SELECT coalesce(made.actor, batch.actor), json_extract(before, '$.priority') "
    "FROM journal CROSS JOIN batch ON batch.n = journal.batch LEFT JOIN imported_change AS made ON entry = journal.n "
    "WHERE entity = 'memory' AND subject = ? ORDER BY journal.n DESC"
)


class Step(NamedTuple):
    """All that one batch does to one memory."""

    before: MemoryRecord | None
    after: MemoryRecord


class NeedsApproval(Forbidden):
    """Rolls an agent's batch back. `review/approvals.py` catches it, and puts its steps to the owner."""

    def __init__(self, steps: Collection[Step]) -> None:
        super().__init__(
            "Only the owner may make this change to a boot memory or a pinned one. Nothing was changed.",
            "Ask them to do it in Remory's window or command line.",
        )
        self.steps = list(steps)


def check(connection: Connection, actor: str, steps: Collection[Step], now: int) -> None:
    """Raises NeedsApproval if any of an agent's steps does."""
    if any(_needs_approval(connection, actor, *step, now) for step in steps):
        raise NeedsApproval(steps)


def _needs_approval(
    connection: Connection, actor: str, before: MemoryRecord | None, after: MemoryRecord, now: int
) -> bool:
    if before and _is_only_repeated(before, after):
        return False
    own_path = path_for_agent(actor.removeprefix(AGENT))
    live = [each for each in (before, after) if each and each.is_live(now)]
    if any(is_boot(each) and each.path != own_path for each in live):
        return True
    if before and before.is_live(now) and before.priority < ORDINARY_PRIORITY:
        return _is_owners_pin(connection, before.n)
    return False


def _is_only_repeated(before: MemoryRecord, after: MemoryRecord) -> bool:
    confidence = max(before.confidence, after.confidence)
    return after == before._replace(occurrences=after.occurrences, updated=after.updated, confidence=confidence)


def _is_owners_pin(connection: Connection, n: int) -> bool:
    """Whether the owner or their import pinned the memory, or the owner has changed it since it was pinned."""
    for actor, earlier_priority in connection.execute(_CHANGES_NEWEST_FIRST, (n,)).fetchall():
        if actor == "owner":
            return True
        if earlier_priority is None or earlier_priority >= ORDINARY_PRIORITY:
            return not actor.startswith(AGENT)
    return True
