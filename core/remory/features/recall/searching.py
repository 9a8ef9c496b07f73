"""What the operations that search share: the searcher, its filter, the order of disputes, and logging a read."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from remory.features.recall.settings import MIN_DISPLAY_SCORE
from remory.operations.recall import Recall
from remory.search.searcher import Found, Searcher
from remory.search.selection import Filter, Mask, select_memories
from remory.store.disputes import disputes, newer_first
from remory.store.reads import Read
from remory.store.records import MemoryRecord, memories_by_number
from remory.text.periods import parse_bounds
from remory.vault.call import Call


def _dispute_order(
    call: Call, memories: Sequence[MemoryRecord], wanted: Filter
) -> tuple[list[tuple[MemoryRecord, int]], set[int]]:
    """Returns each memory with the place that it takes, newer sides of disputes first, and the disputed numbers."""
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


def order_memories_by_dispute(
    call: Call, memories: Sequence[MemoryRecord], wanted: Filter
) -> tuple[list[MemoryRecord], set[int]]:
    """Returns the memories with the newer side of each dispute first, and the numbers of the disputed."""
    arranged, disputed = _dispute_order(call, memories, wanted)
    return [memory for memory, _ in arranged], disputed


def order_results_by_dispute(call: Call, results: Sequence[Found], wanted: Filter) -> tuple[list[Found], set[int]]:
    """As `order_memories_by_dispute`. A result that moves up takes the score of the one that it goes before."""
    arranged, disputed = _dispute_order(call, [found.memory for found in results], wanted)
    if not disputed:
        return list(results), disputed
    own = {found.memory.n: found for found in results}
    return [
        replace(own.get(memory.n) or Found(memory, 0, {}), score=results[place].score) for memory, place in arranged
    ], disputed


def searcher(call: Call, deep: bool) -> Searcher:
    """Returns a searcher for this call, first looking for any model that it lacks."""
    vault = call.vault
    if vault.models.embedder is None or (deep and vault.models.reranker is None):
        vault.refresh_models()
    return Searcher(vault.index, vault.models, vault.settings, call.now)


def log_read(
    call: Call,
    query: str | None,
    found: Sequence[Found],
    unscored: Sequence[MemoryRecord] = (),
    conversation: str | None = None,
) -> None:
    """Adds an entry to the recall log. Only results that score enough to be displayed count as used."""
    results: dict[int, float | None] = {each.memory.n: each.score for each in found}
    results |= {memory.n: None for memory in unscored if memory.n not in results}
    used = [each.memory.n for each in found if each.score >= call.vault.settings[MIN_DISPLAY_SCORE]]
    read = Read(call.now, call.caller.actor, call.operation, query, list(results.items()), used, conversation)
    if call.directory:
        with call.read() as connection:
            read = read._replace(scope=call.project(connection))
    call.vault.log_read(read)


def search_filter(call: Call, request: Recall) -> Filter:
    scopes = None
    if request.scope:
        with call.read() as connection:
            scopes = (call.named_scope(connection, request.scope),)
    return Filter(
        visible_scopes=call.caller.scopes,
        for_owner=call.caller.is_owner,
        scopes=scopes,
        kind=request.kind,
        topic=request.topic,
        tag=request.tag,
        anchor=request.anchor,
        path=request.path,
        conversation=request.conversation,
        since=parse_bounds("since", request.since, call.now)[0] if request.since else None,
        until=parse_bounds("until", request.until, call.now)[1] if request.until else None,
        as_of=parse_bounds("as_of", request.as_of, call.now)[1] - 1 if request.as_of else None,
        archived=request.archived,
    )
