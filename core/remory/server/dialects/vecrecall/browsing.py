"""Wings, topics and pages of memories."""

from typing import Literal

from remory.operations.fields import Id, Label, Offset, Word
from remory.server.dialects.dialect import Caller, Json, RowCount, tool, topic_counts, topic_filter
from remory.server.dialects.vecrecall.shapes import Wing, current, id_here, scope_of, shown, wing_of


@tool("reads")
def mp_list_wings(caller: Caller) -> Json:
    """List the wings that hold memories."""
    return {"wings": sorted(map(wing_of, caller.stats().by_scope))}


@tool("reads")
def mp_list_topics(caller: Caller, wing: Wing | None = None) -> Json:
    """List the topics of one wing, or of all."""
    return {"topics": sorted(topic_counts(caller, scope_of(wing)))}


@tool("reads")
def mp_list_memories(
    caller: Caller,
    wing: Wing | None = None,
    topic: Label | None = None,
    limit: RowCount = 50,
    offset: Offset = 0,
    full: bool = False,
    sort: Literal["importance", "recent"] = "importance",
) -> Json:
    """Page through memories. `full` adds their whole content."""
    page = caller.list(
        scope=scope_of(wing),
        topic=topic_filter(topic),
        limit=limit,
        offset=offset,
        order="newest" if sort == "recent" else "importance",
        max_characters=None if full else 200,
    )
    memories = [shown(memory, full=full) for memory in page.memories]
    return {"memories": memories, "total": page.total, "limit": limit, "offset": offset}


@tool("reads")
def mp_browse_wing(caller: Caller, wing: Word, limit: RowCount = 20) -> Json:
    """List a wing's most important memories."""
    return {"wing": wing, "memories": mp_list_memories(caller, wing, limit=limit)["memories"]}


@tool("reads")
def mp_browse_topic(caller: Caller, topic: Word, wing: Wing | None = None, limit: RowCount = 20) -> Json:
    """List a topic's most important memories."""
    return {"memories": mp_list_memories(caller, wing, topic, limit)["memories"]}


@tool("reads")
def mp_get_memory(caller: Caller, memory_id: Id) -> Json:
    """Read a memory whole, by its id or the first 8 characters of it."""
    return shown(current(caller.get(id_here(caller, memory_id))), full=True)
