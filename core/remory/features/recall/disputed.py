"""Putting the newer side of an open conflict before the older, in recall and in contexts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from remory.search.searcher import Found
from remory.search.selection import Filter, Mask, select_memories
from remory.store.disputes import disputes, newer_first
from remory.store.records import MemoryRecord, memories_by_number
from remory.vault.call import Call


def _arranged(
    call: Call, memories: Sequence[MemoryRecord], wanted: Filter
) -> tuple[list[tuple[MemoryRecord, int]], set[int]]:
    """Each memory with the place that it takes, and those that are disputed."""
    known = {memory.n: memory for memory in memories}
    numbers = list(known)
    with call.read() as connection:
        disputed = disputes(connection, numbers, call.now, call.caller.may_see)
        while absent := {n for newer in disputed.values() for n in newer} - known.keys():
            known |= memories_by_number(connection, absent)
            disputed |= disputes(connection, absent, call.now, call.caller.may_see)

    @cache
    def returnable() -> Mask:
        with call.vault.index.current() as connection:
            return select_memories(call.vault.index, connection, wanted, call.now).returnable

    places = newer_first(numbers, disputed, lambda n: bool(returnable()[n]))
    return [(known[n], place) for n, place in places.items()], set(disputed)


def arrange_memories(
    call: Call, memories: Sequence[MemoryRecord], wanted: Filter
) -> tuple[list[MemoryRecord], set[int]]:
    arranged, disputed = _arranged(call, memories, wanted)
    return [memory for memory, _ in arranged], disputed


def arrange_found(call: Call, results: Sequence[Found], wanted: Filter) -> tuple[list[Found], set[int]]:
    """A memory that moves up takes the score of the one that it goes before."""
    arranged, disputed = _arranged(call, [found.memory for found in results], wanted)
    if not disputed:
        return list(results), disputed
    own = {found.memory.n: found for found in results}
    return [
        replace(own.get(memory.n) or Found(memory, 0, {}), score=results[place].score) for memory, place in arranged
    ], disputed
