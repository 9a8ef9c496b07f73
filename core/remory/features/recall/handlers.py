"""recall, and the recall log."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from remory.base.clock import to_datetime
from remory.features.memories.views import status_of
from remory.features.recall.settings import MIN_DISPLAY_SCORE, PASSAGE_TOKENS
from remory.operations.recall import (
    Hit,
    LoggedRead,
    LoggedReads,
    LoggedResult,
    Recall,
    Recalled,
    RecallLog,
)
from remory.search.passages import fits, matching_words
from remory.search.searcher import Found, Outcome, Searcher
from remory.search.selection import Filter, Mask, select_memories
from remory.store.database import scalar
from remory.store.disputes import disputes, newer_first
from remory.store.reads import Read
from remory.store.records import MemoryRecord, from_state, memories_by_number
from remory.text.periods import parse_bounds
from remory.text.tokens import estimate_tokens
from remory.vault.call import Call
from remory.vault.feature import handles


def _dispute_order(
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


def order_memories_by_dispute(
    call: Call, memories: Sequence[MemoryRecord], wanted: Filter
) -> tuple[list[MemoryRecord], set[int]]:
    arranged, disputed = _dispute_order(call, memories, wanted)
    return [memory for memory, _ in arranged], disputed


def order_results_by_dispute(call: Call, results: Sequence[Found], wanted: Filter) -> tuple[list[Found], set[int]]:
    """A memory that moves up takes the score of the one that it goes before."""
    arranged, disputed = _dispute_order(call, [found.memory for found in results], wanted)
    if not disputed:
        return list(results), disputed
    own = {found.memory.n: found for found in results}
    return [
        replace(own.get(memory.n) or Found(memory, 0, {}), score=results[place].score) for memory, place in arranged
    ], disputed


_SHORTEST_PASSAGE = 20


def searcher(call: Call, deep: bool) -> Searcher:
    vault = call.vault
    if vault.models.embedder is None or (deep and vault.models.reranker is None):
        vault.look_for_models()
    return Searcher(vault.index, vault.models, vault.settings, call.now)


def log_read(
    call: Call,
    query: str | None,
    found: Sequence[Found],
    unscored: Sequence[MemoryRecord] = (),
    conversation: str | None = None,
) -> None:
    results: dict[int, float | None] = {each.memory.n: each.score for each in found}
    results |= {memory.n: None for memory in unscored if memory.n not in results}
    used = [each.memory.n for each in found if each.score >= call.vault.settings[MIN_DISPLAY_SCORE]]
    read = Read(call.now, call.caller.actor, call.operation, query, list(results.items()), used, conversation)
    if call.directory:
        with call.read() as connection:
            read = read._replace(scope=call.project(connection))
    call.vault.note_read(read)


@handles(Recall)
def recall(call: Call, request: Recall) -> Recalled:
    is_logged, wanted = call.is_logged(request.peek), search_filter(call, request)
    outcome = searcher(call, request.deep).search(request.query, wanted, request.limit, deep=request.deep)
    disputed: set[int] = set()
    if wanted.as_of is None:
        arranged, disputed = order_results_by_dispute(call, outcome.found, wanted)
        outcome.found = arranged[: request.limit]
    else:
        for found in outcome.found:
            _show_version_at(call, found, wanted.as_of)
    texts = _passages(outcome, request.max_tokens, call.vault.settings[PASSAGE_TOKENS])
    given = outcome.found[: len(texts)]
    if is_logged:
        log_read(call, request.query, given)
    hits = [
        _hit(call, found, text, request.explain, found.memory.n in disputed)
        for found, text in zip(given, texts, strict=True)
    ]
    for hit in hits if request.explain else ():
        hit.matched = matching_words(f"{hit.title or ''}\n{hit.text}", outcome.term_weights.keys())
    return Recalled(results=hits, notice=outcome.notice)


def search_filter(call: Call, request: Recall) -> Filter:
    scopes = None
    if request.scope:
        with call.read() as connection:
            scopes = (call.named_scope(connection, request.scope),)
    return Filter(
        visible_scopes=call.caller.scopes,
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


def _show_version_at(call: Call, found: Found, as_of: int) -> None:
    """A memory that has been changed since is shown as it was then."""
    if found.memory.updated <= as_of:
        return
    with call.read() as connection:
        state = scalar(
            connection,
            "SELECT before FROM journal JOIN batch ON batch.n = journal.batch WHERE entity = 'memory' AND subject = ? "
            "AND time > ? AND before IS NOT NULL ORDER BY journal.n LIMIT 1",
            found.memory.n,
            as_of,
        )
    if state and call.caller.may_see((earlier := from_state(MemoryRecord, state)).scope):
        found.memory, found.closest_span = earlier, None


def _passages(outcome: Outcome, max_tokens: int | None, longest: int) -> list[str]:
    """Under a budget the texts shrink first, and then the last results go."""
    if max_tokens is None:
        return [outcome.passage(found, longest) for found in outcome.found]
    needs = [
        estimate_tokens(found.memory.text) if fits(found.memory.text, max_tokens) else max_tokens
        for found in outcome.found
    ]
    while sum(min(need, _SHORTEST_PASSAGE) for need in needs) > max_tokens:
        needs.pop()
    texts: dict[int, str] = {}
    room = max_tokens
    # Shortest first, so that what a short text leaves over goes to the longer ones.
    for place in sorted(range(len(needs)), key=needs.__getitem__):
        texts[place] = outcome.passage(outcome.found[place], room // (len(needs) - len(texts)))
        room -= estimate_tokens(texts[place])
    return [texts[place] for place in range(len(needs))]


def _hit(call: Call, found: Found, text: str, explain: bool, is_disputed: bool) -> Hit:
    memory = found.memory
    parts = {name: round(part, 3) for name, part in found.parts.items() if round(part, 3)}
    return Hit.model_validate(
        {
            **memory._asdict(),
            "text": text,
            "truncated": text != memory.text,
            "disputed": is_disputed,
            "stale": found.stale,
            "time": to_datetime(memory.time),
            "status": status_of(memory, call.now),
            "score": found.score,
            "explain": parts if explain else None,
        }
    )


@handles(RecallLog)
def recall_log(call: Call, request: RecallLog) -> LoggedReads:
    call.vault.write_reads()
    with call.read() as connection:
        memory = call.memory(connection, request.id).n if request.id else None
        reads = connection.execute(
            "SELECT n, time, actor, operation, query, scope FROM read WHERE (?1 IS NULL OR actor = 'agent:' || ?1) "
            "AND (?2 IS NULL OR n IN (SELECT read FROM read_result WHERE memory = ?2)) "
            "AND (NOT ?5 OR actor GLOB 'agent:*') ORDER BY n DESC LIMIT ?3 OFFSET ?4",
            (request.agent, memory, request.limit, request.offset, request.only_agents),
        ).fetchall()
        results = (
            "SELECT id, substr(text, 1, 200), score, opened FROM read_result CROSS JOIN memory ON n = memory "
            "WHERE read = ? ORDER BY rank"
        )
        return LoggedReads(
            reads=[
                LoggedRead(
                    time=to_datetime(time),
                    actor=actor,
                    operation=operation,
                    query=query,
                    scope=scope,
                    results=[
                        LoggedResult(id=id, text=text, score=score, opened=opened)
                        for id, text, score, opened in connection.execute(results, (n,)).fetchall()
                    ],
                )
                for n, time, actor, operation, query, scope in reads
            ]
        )
