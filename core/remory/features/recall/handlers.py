"""The handlers of recall and of the recall log."""

from remory.base.clock import to_datetime
from remory.features.memories.views import status_of
from remory.features.recall.searching import log_read, order_results_by_dispute, search_filter, searcher
from remory.features.recall.settings import PASSAGE_TOKENS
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
from remory.search.searcher import Found, Outcome
from remory.store.database import scalar
from remory.store.journal import WITH_MAKERS
from remory.store.records import MemoryRecord, from_state
from remory.text.tokens import estimate_tokens
from remory.vault.call import Call
from remory.vault.feature import handles

_SHORTEST_PASSAGE = 20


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


def _show_version_at(call: Call, found: Found, as_of: int) -> None:
    """Replaces the result's memory with the version that it had at `as_of`."""
    if found.memory.updated <= as_of:
        return
    with call.read() as connection:
        state = scalar(
            connection,
            f"SELECT before FROM {WITH_MAKERS} WHERE entity = 'memory' AND subject = ? "
            "AND coalesce(made.time, batch.time) > ? AND journal.n > ? AND before IS NOT NULL "
            "ORDER BY journal.n LIMIT 1",
            found.memory.n,
            as_of,
            call.earlier_versions_since(connection, found.memory),
        )
    if state and call.caller.may_see((earlier := from_state(MemoryRecord, state)).scope):
        found.memory, found.closest_span = earlier, None


def _passages(outcome: Outcome, max_tokens: int | None, longest: int) -> list[str]:
    """Returns the text to show for each result. Under a budget the texts shrink first, then the last results go."""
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
