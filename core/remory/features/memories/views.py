"""Stored rows as callers see them."""

from collections.abc import Sequence
from typing import Any

from remory.base.clock import to_datetime
from remory.operations.memories import Glimpse, Memory
from remory.store.database import Connection
from remory.store.disputes import disputes
from remory.store.records import MemoryRecord, unpack
from remory.text.words import shortened
from remory.vault.call import Call

_PREVIEW_CHARACTERS = 200
_TIMES = ("time", "created", "updated", "expires")


def status_of(memory: MemoryRecord, now: int) -> Any:
    return "archived" if memory.status == "active" and memory.has_expired(now) else memory.status


def memory_view(call: Call, connection: Connection, memory: MemoryRecord, max_characters: int | None = None) -> Memory:
    fields: dict[str, Any] = memory._asdict()
    fields |= {name: to_datetime(fields[name]) for name in _TIMES if fields[name] is not None}
    fields |= {"tags": unpack(memory.tags), "keywords": unpack(memory.keywords)}
    if (status := status_of(memory, call.now)) != memory.status:
        fields |= {"status": status, "reason": "expired"}
    if max_characters is not None and len(memory.text) > max_characters:
        fields |= {"text": memory.text[:max_characters], "truncated": True}
    if memory.successor is not None:
        successor = connection.execute("SELECT id, scope FROM memory WHERE n = ?", (memory.successor,)).fetchone()
        if successor and call.caller.may_see(successor[1]):
            fields["superseded_by"] = successor[0]
    return Memory.model_validate(fields)


def memory_views(
    call: Call, connection: Connection, memories: Sequence[MemoryRecord], max_characters: int | None = None
) -> list[Memory]:
    """Returns views of memories as they stand now, marked if they are disputed."""
    disputed = disputes(connection, (memory.n for memory in memories), call.now, call.caller.may_see)
    views = [memory_view(call, connection, memory, max_characters) for memory in memories]
    for memory, view in zip(memories, views, strict=True):
        view.disputed = memory.n in disputed
    return views


def memory_preview(memory: MemoryRecord) -> Glimpse:
    text = shortened(memory.text, _PREVIEW_CHARACTERS)
    return Glimpse.model_validate({"id": memory.id, "kind": memory.kind, "text": text})
