"""The edits that operations and answered questions share: drafting, saving, superseding and merging."""

from collections.abc import Callable, Sequence
from typing import Any

from remory.base.limits import MAX_TEXT_BYTES
from remory.errors import Conflict, InvalidInput, TooLarge
from remory.operations.fields import PRIVATE
from remory.store import effects
from remory.store.boot import is_boot
from remory.store.database import Connection, column, scalar
from remory.store.journal import Batch
from remory.store.records import (
    LIVE,
    LinkRecord,
    MemoryRecord,
    as_json,
    new_id,
    pack,
    select,
    select_one,
    unpack,
    wording_of,
)
from remory.store.settings import PRIORITY_BUDGET

MaySee = Callable[[str], bool]
PIN_LIMITS = {0: 5, 1: 15}


def sees_all(scope: str) -> bool:
    return True


def blank(origin: str, now: int, scope: str, text: str) -> MemoryRecord:
    """Returns a new, unstored fact with default fields."""
    return MemoryRecord(0, new_id(), "fact", scope, origin, now, now, now, text, wording=wording_of(text))


def as_private(memory: MemoryRecord) -> MemoryRecord:
    """Returns the memory in `private`. Its project goes before its path, since another's may have the same."""
    is_shared = memory.path and memory.scope not in (PRIVATE, "global")
    return memory._replace(scope=PRIVATE, path=f"{memory.scope}/{memory.path}"[:500] if is_shared else memory.path)


def make_private(batch: Batch, before: MemoryRecord, after: MemoryRecord | None = None) -> MemoryRecord:
    """Moves a memory into `private`, as `after` if given. Its path gives way if it is taken there."""
    moved = as_private(after or before)
    if moved.path and (holder := at_path(batch, PRIVATE, moved.path)) and holder.n != moved.n:
        moved = moved._replace(path=None)
    moved = batch.edit(before, moved)
    effects.after_moving(batch, moved)
    return moved


def save(batch: Batch, before: MemoryRecord, after: MemoryRecord) -> MemoryRecord:
    check_path_and_pin(batch, after)
    return batch.edit(before, after)


def require_current(memory: MemoryRecord) -> None:
    if memory.status == "archived":
        raise Conflict(
            "The memory {id} has been forgotten.", "Remember it afresh; the owner can bring it back.", id=memory.id
        )
    if memory.status == "superseded":
        raise Conflict(
            "The memory {id} has been superseded.", "Use the one that get names as `superseded_by`.", id=memory.id
        )


def find_link(connection: Connection, link: LinkRecord) -> LinkRecord | None:
    where = "source = ? AND target = ? AND relation = ?"
    return select_one(connection, LinkRecord, where, link.source, link.target, link.relation)


def links_of(connection: Connection, numbers: set[int], relation: str | None = None) -> list[LinkRecord]:
    among = "IN (SELECT value FROM json_each(?1))"
    where = f"(source {among} OR target {among}) AND (?2 IS NULL OR relation = ?2) ORDER BY weight DESC, n"
    return select(connection, LinkRecord, where, as_json(numbers), relation)


def copy_links(batch: Batch, parts: set[int], merged: int, may_see: MaySee) -> None:
    """Copies the links of `parts` that the caller can see to the memory that takes their place."""
    for link in links_of(batch.connection, parts):
        source, target = (merged if end in parts else end for end in (link.source, link.target))
        copy = link._replace(n=0, source=source, target=target)
        scopes = column(batch.connection, "SELECT scope FROM memory WHERE n IN (?, ?)", source, target)
        if source != target and all(map(may_see, scopes)) and not find_link(batch.connection, copy):
            batch.insert(copy)


def cite(connection: Connection, derived: int, sources: Sequence[int]) -> None:
    connection.executemany("INSERT OR IGNORE INTO provenance VALUES (?, ?)", [(derived, n) for n in sources])


def merge(
    batch: Batch, parts: Sequence[MemoryRecord], text: str | None, may_see: MaySee, origin: str | None = None
) -> MemoryRecord:
    """Stores one memory in place of `parts`, with their links, and returns it."""
    if len({part.scope for part in parts}) > 1:
        raise InvalidInput("These memories are in different scopes.", "Move them into one with update first.")
    n = batch.next_number(MemoryRecord)
    for part in parts:
        require_current(part)
        batch.edit(part, part.retire("merged", batch.now, n))
    merged = joined(origin or batch.actor, batch.now, parts, text)
    check_path_and_pin(batch, merged)
    merged = batch.insert(merged)
    cite(batch.connection, merged.n, [part.n for part in parts])
    copy_links(batch, {part.n for part in parts}, merged.n, may_see)
    return merged


def joined(origin: str, now: int, parts: Sequence[MemoryRecord], text: str | None) -> MemoryRecord:
    """Returns the unstored memory that merging `parts` would make."""
    distinct: dict[str, str] = {}
    for part in parts:
        distinct.setdefault(part.text if part.scope == PRIVATE else wording_of(part.text), part.text)
    text = text or "\n\n".join(distinct.values())
    if len(text.encode()) > MAX_TEXT_BYTES:
        raise TooLarge("Together these texts are over the limit of 1 MB.", "Give a shorter `text` for the result.")
    first: dict[str, Any] = {
        name: next(filter(None, (getattr(part, name) for part in parts)), None)
        for name in ("path", "title", "topic", "cue", "anchor")
    }
    expiries = [part.expires for part in parts if part.expires is not None]
    return blank(origin, now, parts[0].scope, text)._replace(
        kind=next((part.kind for part in parts if part.kind != "message"), "note"),
        time=max(part.time for part in parts),
        expires=max(expiries) if len(expiries) == len(parts) else None,
        importance=max(part.importance for part in parts),
        confidence=max(part.confidence for part in parts),
        priority=min(part.priority for part in parts),
        occurrences=sum(part.occurrences for part in parts),
        tags=pack(tag for part in parts for tag in unpack(part.tags)),
        keywords=pack(keyword for part in parts for keyword in unpack(part.keywords)),
        **first,
    )


def pinned(connection: Connection, scope: str, priority: int, now: int) -> list[MemoryRecord]:
    """Returns the memories that count against this priority's budget, which boot memories do not."""
    numbers = "SELECT n FROM memory INDEXED BY memory_pinned WHERE priority < 2 AND scope = ? AND priority = ?"
    found = select(connection, MemoryRecord, f"n IN ({numbers} AND {LIVE}) ORDER BY n", scope, priority, now)
    return [memory for memory in found if not is_boot(memory)]


def at_path(batch: Batch, scope: str, path: str) -> MemoryRecord | None:
    return select_one(batch.connection, MemoryRecord, "scope = ? AND path = ? AND status = 'active'", scope, path)


def check_path_and_pin(batch: Batch, memory: MemoryRecord) -> None:
    """Raises Conflict if the memory's path is taken or its priority's budget is full. Call it before storing.

    An expired memory gives up its path.
    """
    if memory.status != "active":
        return
    if memory.path and (holder := at_path(batch, memory.scope, memory.path)) and holder.n != memory.n:
        if holder.is_live(batch.now):
            raise Conflict(
                "The path {path} in {scope} belongs to the memory {id}.",
                "Choose another path, or move or forget that memory first.",
                path=memory.path,
                scope=memory.scope,
                id=holder.id,
            )
        batch.edit(holder, holder.retire("expired", holder.expires or batch.now))
    if (limit := PIN_LIMITS.get(memory.priority)) and memory.is_live(batch.now) and not is_boot(memory):
        is_off = scalar(batch.connection, "SELECT value = 'false' FROM setting WHERE key = ?", PRIORITY_BUDGET.key)
        held = [] if is_off else [each.n for each in pinned(batch.connection, memory.scope, memory.priority, batch.now)]
        # One that has its place keeps it, also where the budget was exceeded while it was off.
        if memory.n not in held and len(held) >= limit:
            raise Conflict(
                "{scope} already has its {limit} memories of priority {priority}.",
                "Use a higher priority number, or unpin another with update; priorities lists them.",
                scope=memory.scope,
                limit=limit,
                priority=memory.priority,
            )
