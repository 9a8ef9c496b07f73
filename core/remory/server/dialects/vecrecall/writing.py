"""Adding, changing, deleting and linking."""

from typing import Annotated

from pydantic import Field

from remory.errors import InvalidInput, NotFound, RemoryError
from remory.features.transfer.systems.vecrecall import session_tag
from remory.operations.base import Arguments
from remory.operations.fields import Id, Label, Share, Text, Word
from remory.server.dialects.dialect import GENERAL, Caller, Json, tool, topic_to_store
from remory.server.dialects.vecrecall.shapes import Wing, current, id_here, scope_of, scope_to_write, shown

_Session = Annotated[str, Field(max_length=150)]


class Item(Arguments, strict=False):
    content: Text
    topic: Label | None = None
    wing: Wing | None = None
    importance: Share | None = None
    session_id: _Session | None = None
    ui_summary: Label | None = None


def _add(caller: Caller, item: Item) -> str:
    stored = caller.remember(
        item.content,
        scope=scope_to_write(caller, item.wing),
        topic=topic_to_store(item.topic),
        importance=item.importance,
        title=item.ui_summary or None,
        tags=[session_tag(item.session_id)] if item.session_id else None,
    )
    if stored.status == "duplicate" and item.importance is not None:
        # Saying it again in passing must not make a vital memory one to prune.
        before = caller.history(stored.id, limit=2).versions[-1].memory.importance
        if before > item.importance:
            caller.update(stored.id, importance=before)
    return stored.id


@tool("adds")
def mp_add(
    caller: Caller,
    content: Text,
    topic: Label = GENERAL,
    wing: Wing | None = None,
    importance: Share | None = None,
    session_id: _Session | None = None,
    ui_summary: Label | None = None,
) -> Json:
    """Store a memory word for word."""
    item = Item(
        content=content, topic=topic, wing=wing, importance=importance, session_id=session_id, ui_summary=ui_summary
    )
    id = _add(caller, item)
    stored = shown(caller.whole([id])[id])
    return {name: stored[name] for name in ("id", "wing", "topic", "importance")} | {"ok": True}


@tool("adds")
def mp_add_batch(caller: Caller, items: Annotated[list[Item], Field(max_length=10_000)]) -> Json:
    """Store several memories."""
    ids: list[str] = []
    for item in items:
        try:
            ids.append(_add(caller, item))
        except RemoryError as error:
            error.message += f" That was items[{len(ids)}]; those before it were stored." if ids else ""
            raise
    return {"added": len(ids), "ids": ids}


@tool("changes")
def mp_update(
    caller: Caller,
    memory_id: Id,
    content: Text | None = None,
    topic: Label | None = None,
    importance: Share | None = None,
    ui_summary: Label | None = None,
) -> Json:
    """Change a memory's content, topic, importance or summary. The earlier version is kept."""
    memory_id, topic = id_here(caller, memory_id), "" if topic == GENERAL else topic
    try:
        id = caller.update(memory_id, text=content, topic=topic, importance=importance, title=ui_summary).id
    except RemoryError:
        current(caller.get(memory_id))
        raise
    return {"ok": True, "id": id, "importance": caller.whole([id])[id].importance}


@tool("changes")
def mp_update_importance(caller: Caller, memory_id: Id, importance: Share) -> Json:
    """Change a memory's importance, from 0 to 1."""
    return {"ok": True, "importance": mp_update(caller, memory_id, importance=importance)["importance"]}


@tool("changes")
def mp_delete(caller: Caller, memory_id: Id) -> Json:
    """Delete a memory. The owner can bring it back."""
    try:
        return {"ok": True, "deleted": caller.forget(id_here(caller, memory_id)).id}
    except NotFound:
        return {"ok": False, "deleted": None}


@tool("changes")
def mp_prune(
    caller: Caller,
    min_importance: Share | None = None,
    older_than_days: Annotated[float, Field(ge=0, le=100_000)] | None = None,
    wing: Wing | None = None,
    dry_run: bool = True,
) -> Json:
    """Delete the memories that meet every criterion given. With dry_run it only lists them."""
    if min_importance is None and older_than_days is None:
        raise InvalidInput(
            "With no criterion, everything would be pruned.", "Give `min_importance` or `older_than_days`."
        )
    pruned = caller.prune(
        below_importance=min_importance,
        older_than_days=older_than_days,
        scope=scope_of(wing),
        limit=10_000,
        apply=not dry_run,
    )
    return {"candidates": len(pruned.memories), "dry_run": dry_run, "ids": [memory.id for memory in pruned.memories]}


@tool("adds")
def mp_link(
    caller: Caller,
    source_id: Id,
    target_id: Id,
    link_type: Word = "related",
    weight: Annotated[float, Field(ge=0)] = 1.0,
) -> Json:
    """Link two memories, in one wing or across wings."""
    caller.link(id_here(caller, source_id), id_here(caller, target_id), relation=link_type, weight=min(weight, 1.0))
    return {"ok": True}
