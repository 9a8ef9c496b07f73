"""Where a list's rows come from. Nothing here counts as using a memory, or shows in the recall log."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from remory.operations.fields import PRIVATE
from remory.operations.memories import Get, Glimpse, ListMemories, Memory
from remory.operations.reading import Browse, Entry
from remory.operations.recall import Hit, Recall
from remory_desktop.concealing import conceal
from remory_desktop.engine.session import Session
from remory_desktop.memories.row import READ_CHARACTERS, Row
from remory_desktop.widgets.markdown import as_plain_text

Criteria = Mapping[str, object]
"""Arguments of `browse` or `recall`."""

_SEARCH_HITS = 100
_SEARCH_ROWS = 50
_RELEVANT = 0.5
_SHARE_OF_THE_BEST = 0.4
"""A row that scores less, and has none of the words, would only pad the list."""


@dataclass(frozen=True)
class RowPage:
    offset: int
    rows: Sequence[Row]
    total: int
    notice: str | None = None


Source = Callable[[int, int], RowPage]
"""Takes an offset and a limit, and blocks."""


def listing(session: Session, criteria: Criteria) -> Source:
    def fetch(offset: int, limit: int) -> RowPage:
        paging = {"offset": offset, "limit": limit, "max_characters": READ_CHARACTERS, "derived": True}
        page = session.run(Browse.parse({**criteria, **paging}))
        is_by_date = criteria.get("order") != "importance"
        return RowPage(offset, [Row(entry, is_dated=is_by_date) for entry in page.entries], page.total)

    return fetch


def search(session: Session, query: str, criteria: Criteria) -> Source:
    """Searches. All the hits in one file or conversation make one row, which is that of the best."""

    def fetch(offset: int, limit: int) -> RowPage:
        asked = {"query": query, "limit": _SEARCH_HITS, "explain": True, "peek": True}
        recalled = session.run(Recall.parse({**criteria, **asked}))
        entries = _entries(session, [hit.id for hit in recalled.results])
        grouped: dict[object, list[Hit]] = {}
        for hit in recalled.results:
            if entry := entries.get(hit.id):
                grouped.setdefault((entry.whole.key, entry.reason) if entry.whole else hit.id, []).append(hit)
        least = max((hit.score for hit in recalled.results), default=0) * _SHARE_OF_THE_BEST
        rows = [
            Row(entries[best.id], [best, *(hit for hit in others if hit.score >= _RELEVANT)])
            for best, *others in list(grouped.values())[:_SEARCH_ROWS]
            if best.score >= least or best.matched
        ]
        return RowPage(0, rows, len(rows), recalled.notice)

    return fetch


def search_inactive(session: Session, query: str) -> Source:
    """Finds forgotten and replaced memories by the words in them or, failing that, by meaning."""

    def fetch(offset: int, limit: int) -> RowPage:
        page = listing(session, {"inactive": True, "containing": query[:500]})(offset, limit)
        if page.total or not query:
            return page
        found = search(session, query, {"archived": True})(0, limit).rows
        rows = [row for row in found if row.status != "active" and row.hits[0].score >= _RELEVANT]
        return RowPage(0, rows, len(rows))

    return fetch


def single_memory(session: Session, memory_id: str) -> Source:
    def fetch(offset: int, limit: int) -> RowPage:
        rows = [Row(entry) for entry in _entries(session, [get_memory(session, memory_id).id]).values()]
        return RowPage(0, rows, len(rows))

    return fetch


def get_memory(session: Session, memory_id: str) -> Memory:
    return session.run(Get(id=memory_id, peek=True))


def conceal_private(session: Session, glimpses: Sequence[Glimpse]) -> set[str]:
    """Makes plain words of their texts, with dots for the secrets of those that are private. Returns those ids."""
    ids = [each.id for each in glimpses[:1000]]
    asked = ListMemories(ids=ids, scope=PRIVATE, status="any", limit=1000, max_characters=1)
    titles = {memory.id: memory.title for memory in session.run(asked).memories} if ids else {}
    for each in glimpses:
        each.text = as_plain_text(conceal(each.text, titles[each.id]) if each.id in titles else each.text)
    return set(titles)


def _entries(session: Session, ids: list[str]) -> dict[str, Entry]:
    found = session.run(Browse(ids=ids, limit=_SEARCH_HITS, max_characters=READ_CHARACTERS))
    return {entry.id: entry for entry in found.entries}
