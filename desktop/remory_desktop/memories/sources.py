"""Where a list's rows come from. Nothing here counts as using a memory, or shows in the recall log."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from remory.operations.memories import Get, ListMemories, Memory
from remory.operations.recall import Hit, Recall
from remory_desktop.engine.session import Session

Row = Memory | Hit
Criteria = Mapping[str, object]
"""Arguments of `list` or `recall`."""

EXCERPT_CHARACTERS = 240
_SEARCH_ROWS = 50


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
        paging = {"offset": offset, "limit": limit, "max_characters": EXCERPT_CHARACTERS, "derived": True}
        page = session.run(ListMemories.parse({**criteria, **paging}))
        return RowPage(offset, page.memories, page.total)

    return fetch


def search(session: Session, query: str, criteria: Criteria) -> Source:
    def fetch(offset: int, limit: int) -> RowPage:
        asked = {"query": query, "limit": _SEARCH_ROWS, "explain": True, "peek": True}
        recalled = session.run(Recall.parse({**criteria, **asked}))
        return RowPage(0, recalled.results, len(recalled.results), recalled.notice)

    return fetch


def single_memory(session: Session, memory_id: str) -> Source:
    return lambda offset, limit: RowPage(0, [get_memory(session, memory_id)], 1)


def get_memory(session: Session, memory_id: str) -> Memory:
    return session.run(Get(id=memory_id, peek=True))
