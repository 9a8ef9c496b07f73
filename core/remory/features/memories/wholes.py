"""The file or conversation that a memory is a part of."""

from remory.operations.reading import Whole
from remory.store import conversation_titles
from remory.store.database import Connection, column, scalar
from remory.store.records import MemoryRecord, as_json
from remory.text.words import shortened

_TITLE_CHARACTERS = 120
_TURNS_BEFORE_USER = 20
_HAS_EXPIRED = "coalesce(expires <= ?, 0)"


def whole_key(connection: Connection, memory: MemoryRecord) -> str | None:
    """Returns a name for its file or conversation, or None if it stands alone."""
    if memory.kind == "message" and memory.conversation is not None:
        return f"conversation:{memory.source}:{memory.conversation}"
    file = scalar(connection, "SELECT file FROM note_section WHERE memory = ?", memory.n)
    return None if file is None else f"file:{file}"


def parts_of(connection: Connection, memory: MemoryRecord, now: int) -> list[int]:
    """Returns the numbers of the parts that are in the same state as `memory`, in their order."""
    if memory.status == "active":
        # Spelt out, so that the turns come from their index and no text is read.
        alike, values = f"status = 'active' AND {_HAS_EXPIRED} = ?", list[object]([now, memory.has_expired(now)])
    else:
        alike, values = "status != 'active' AND reason IS ?", [memory.reason]
    if memory.kind == "message" and memory.conversation is not None:
        index = "memory_by_turn" if memory.status == "active" else "memory_by_message"
        sql = f"SELECT n FROM memory INDEXED BY {index} WHERE kind = 'message' AND conversation = ? AND source IS ?"
        return column(connection, f"{sql} AND {alike} ORDER BY time, n", memory.conversation, memory.source, *values)
    sql = (
        "SELECT n FROM note_section CROSS JOIN memory ON n = memory "
        f"WHERE file = (SELECT file FROM note_section WHERE memory = ?) AND {alike} ORDER BY position, n"
    )
    return column(connection, sql, memory.n, *values) or [memory.n]


def describe_whole(connection: Connection, memory: MemoryRecord, parts: list[int]) -> Whole | None:
    if not (key := whole_key(connection, memory)):
        return None
    is_pinned = memory.status == "active" and not set(parts).isdisjoint(
        column(connection, "SELECT n FROM memory INDEXED BY memory_pinned WHERE priority < 2")
    )
    if key.startswith("file:"):
        title = scalar(connection, "SELECT coalesce(topic, title, '') FROM memory WHERE n = ?", parts[0])
        return Whole(key=key, kind="file", title=title, parts=len(parts), pinned=is_pinned)
    # The first turn holds the title that an export or the owner gave. Without any, it is what the user said first.
    title = scalar(connection, "SELECT title FROM memory WHERE n = ?", parts[0])
    title = title or conversation_titles.load(connection, memory.source, memory.conversation)
    title = title or scalar(
        connection,
        "SELECT substr(text, 1, 1000) FROM json_each(?) CROSS JOIN memory ON n = value "
        "ORDER BY scope = 'private', role != 'user', key",
        as_json(parts[:_TURNS_BEFORE_USER]),
    )
    title = shortened(" ".join(title.split()), _TITLE_CHARACTERS)
    return Whole(key=key, kind="conversation", title=title, parts=len(parts), pinned=is_pinned)
