"""What must hold of the active memories, however one comes to be among them."""

from remory.errors import Conflict
from remory.store.boot import is_boot
from remory.store.database import Connection, scalar
from remory.store.journal import Batch
from remory.store.records import LIVE, MemoryRecord, select, select_one
from remory.store.settings import PRIORITY_BUDGET

PIN_LIMITS = {0: 5, 1: 15}


def pinned(connection: Connection, scope: str, priority: int, now: int) -> list[MemoryRecord]:
    """Those that count against the budget, which boot memories do not."""
    numbers = "SELECT n FROM memory INDEXED BY memory_pinned WHERE priority < 2 AND scope = ? AND priority = ?"
    found = select(connection, MemoryRecord, f"n IN ({numbers} AND {LIVE}) ORDER BY n", scope, priority, now)
    return [memory for memory in found if not is_boot(memory)]


def at_path(batch: Batch, scope: str, path: str) -> MemoryRecord | None:
    return select_one(batch.connection, MemoryRecord, "scope = ? AND path = ? AND status = 'active'", scope, path)


def make_room(batch: Batch, memory: MemoryRecord) -> None:
    """Call before storing `memory`. An expired memory gives up its path; anything else in the way is an error."""
    if memory.status != "active":
        return
    if memory.path and (holder := at_path(batch, memory.scope, memory.path)) and holder.n != memory.n:
        if holder.is_live(batch.now):
            raise Conflict(
                f"The path {memory.path} in {memory.scope} belongs to the memory {holder.id}.",
                "Choose another path, or move or forget that memory first.",
            )
        batch.edit(holder, holder.retire("expired", holder.expires or batch.now))
    if (limit := PIN_LIMITS.get(memory.priority)) and memory.is_live(batch.now) and not is_boot(memory):
        is_off = scalar(batch.connection, "SELECT value = 'false' FROM setting WHERE key = ?", PRIORITY_BUDGET.key)
        held = [] if is_off else [each.n for each in pinned(batch.connection, memory.scope, memory.priority, batch.now)]
        # One that has its place keeps it, also where the budget was exceeded while it was off.
        if memory.n not in held and len(held) >= limit:
            raise Conflict(
                f"{memory.scope} already has its {limit} memories of priority {memory.priority}.",
                "Use a higher priority number, or unpin another with update; priorities lists them.",
            )
