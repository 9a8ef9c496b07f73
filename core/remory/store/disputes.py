"""Memories with an open conflict: both sides stay recallable, the newer first."""

from collections.abc import Callable, Iterable, Sequence

from remory.store.database import Connection
from remory.store.editing import MaySee
from remory.store.records import as_json

Disputes = dict[int, list[int]]
"""Each disputed memory, with the newer ones that dispute it, newest first."""
OPEN = "(answer IS NULL AND stale = 0 AND (review_item.expires IS NULL OR review_item.expires > ?))"
"""SQL for an item whose status is pending; takes the time."""


def disputes(connection: Connection, numbers: Iterable[int], now: int, may_see: MaySee) -> Disputes:
    rows = connection.execute(
        "SELECT own.memory, other.memory, other.place > own.place, memory.scope FROM json_each(?) "
        "CROSS JOIN review_source AS own ON own.memory = value CROSS JOIN review_item ON review_item.n = own.item "
        "CROSS JOIN review_source AS other ON other.item = own.item CROSS JOIN memory ON memory.n = other.memory "
        f"WHERE review_item.kind = 'conflict' AND {OPEN} AND own.place != other.place "
        "ORDER BY time DESC, memory.n DESC",
        (as_json(numbers), now),
    ).fetchall()
    found: Disputes = {}
    for own, other, is_newer, scope in rows:
        if may_see(scope):
            found.setdefault(own, []).extend([other] * is_newer)
    return found


def newer_first(numbers: Sequence[int], disputed: Disputes, may_add: Callable[[int], bool]) -> dict[int, int]:
    """Puts the newer side of each dispute first, and maps each memory to the place in `numbers` that it takes.

    A newer side that was not among them comes in, since it may share no word with the query: "I moved to Berlin" for
    "where do I live".
    """
    places: dict[int, int] = {}
    given = set(numbers)
    for place, n in enumerate(numbers):
        waiting = [n]
        while waiting:
            rivals = (each for each in disputed.get(waiting[-1], ()) if each not in places and each not in waiting)
            if newer := next((each for each in rivals if each in given or may_add(each)), None):
                waiting.append(newer)
            else:
                places.setdefault(waiting.pop(), place)
    return places
