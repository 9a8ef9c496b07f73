"""The log of recalls and of what was then opened, and each memory's count of use."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

from remory.base.clock import DAY
from remory.masking import drop_private, mask
from remory.store import keywords
from remory.store.database import Connection, column
from remory.store.records import MemoryRecord, as_json
from remory.text.terms import analyse
from remory.text.words import STOP_TERMS

_MOST_WAITING = 10_000
_QUOTED_CHARACTERS = 200
_SHORTEST_QUOTE = 12


class Read(NamedTuple):
    time: int
    actor: str
    operation: str
    query: str | None
    results: Sequence[tuple[int, float | None]]
    """Each memory given, with its score if the query chose it."""
    used: Sequence[int]
    conversation: str | None = None
    """Only hooks know it."""
    scope: str | None = None
    """The reader's project."""


class ReadLog:
    """Buffers entries and writes them later in one go, so that a recall never waits for the writer or the disk."""

    def __init__(self) -> None:
        self._waiting: list[Read] = []
        self._lock = threading.Lock()

    def note(self, read: Read) -> None:
        with self._lock:
            if len(self._waiting) < _MOST_WAITING:
                self._waiting.append(read)

    def flush(self, connection: Connection, now: int, *, keep_days: int, keep_entries: int) -> None:
        with self._lock:
            reads, self._waiting = self._waiting, []
        for read in reads:
            _write(connection, read)
        first_recent = "coalesce((SELECT n FROM read WHERE time > ? ORDER BY n LIMIT 1), 1 << 62)"
        outdated = f"SELECT n FROM read WHERE n < max({first_recent}, (SELECT max(n) FROM read) + 1 - ?)"
        _delete(connection, column(connection, outdated, now - keep_days * DAY, keep_entries))


def _write(connection: Connection, read: Read) -> None:
    numbers = [n for n, _ in read.results]
    present = "SELECT count(*) FROM memory WHERE n IN (SELECT value FROM json_each(?))"
    if connection.execute(present, (as_json(numbers),)).fetchone()[0] < len(numbers):
        return  # one has been erased since, and the query may quote it
    if read.operation == "get":
        connection.execute(
            "UPDATE read_result SET opened = 1 WHERE memory = ?1 AND read = (SELECT read FROM read_result JOIN read ON "
            "n = read WHERE memory = ?1 AND actor = ?2 AND time > ?3 AND operation != 'get' ORDER BY n DESC LIMIT 1)",
            (numbers[0], read.actor, read.time - DAY),
        )
    n = connection.execute(
        "INSERT INTO read (time, actor, operation, query, conversation, scope) VALUES (?, ?, ?, ?, ?, ?)",
        (*read[:3], read.query and _masked_query(read.query), read.conversation, read.scope),
    ).lastrowid
    connection.executemany(
        "INSERT INTO read_result VALUES (?, ?, ?, ?, ?)",
        [(n, rank, memory, score, read.operation == "get") for rank, (memory, score) in enumerate(read.results)],
    )
    count_use(connection, read.used, read.time)


def count_use(connection: Connection, memories: Sequence[int], time: int) -> None:
    """Counts a use of each memory, once a day at most, so that a burst of searches or rehearsals is one use."""
    connection.executemany(
        "INSERT INTO use VALUES (?1, 1, ?2) ON CONFLICT DO UPDATE SET count = count + (?2 / ?3 > last / ?3), last = ?2",
        [(memory, time, DAY) for memory in memories],
    )


def _masked_query(query: str) -> str:
    public = drop_private(query)
    # A long query has lost its middle, and perhaps the start of a private span with it.
    if (stray := public.rfind("</private>")) >= 0:
        public = public[stray + len("</private>") :].lstrip()
    return mask(public)


class LoggedQueries:
    """The log's queries, each read once, so that thousands of memories can be erased from it in many batches."""

    def __init__(self) -> None:
        self._reads: dict[str, list[int]] = {}
        self._terms: dict[str, list[str]] = {}
        self._words: set[str] = set()
        self._all = ""
        self._last = 0

    def _load_new(self, connection: Connection) -> None:
        sql = "SELECT n, query FROM read WHERE n > ? AND query IS NOT NULL ORDER BY n"
        if rows := connection.execute(sql, (self._last,)).fetchall():
            for n, query in rows:
                self._reads.setdefault(query.lower(), []).append(n)
                self._words.update(query.lower().split())
            self._all, self._last = "\0".join(self._reads), rows[-1][0]

    def erase_mentions(self, connection: Connection, memories: Sequence[MemoryRecord]) -> None:
        """Drop the reads that returned one of them, and those whose query quotes one."""
        self._load_new(connection)
        sql = "SELECT DISTINCT read FROM read_result WHERE memory IN (SELECT value FROM json_each(?))"
        reads = column(connection, sql, as_json(memory.n for memory in memories))
        # A secret that a memory keeps is masked in a query.
        texts = {text for memory in memories for text in (memory.text, mask(memory.text))}
        for quote in {text[:_QUOTED_CHARACTERS].strip().lower() for text in texts}:
            reads += self._quoting(quote)
        _delete(connection, reads)

    def erase_vanished_words(self, connection: Connection, erased: Sequence[MemoryRecord]) -> None:
        """After erasing: drop the queries that hold a word which no memory has any more."""
        terms = {term for memory in erased for term in keywords.analyse_memory(memory).terms.split() if len(term) > 1}
        vanished = terms - keywords.frequencies(connection, terms).keys() - STOP_TERMS
        holding = (reads for query, reads in self._reads.items() if not vanished.isdisjoint(self._terms_of(query)))
        _delete(connection, [n for reads in holding for n in reads] if vanished else [])

    def _terms_of(self, query: str) -> list[str]:
        if query not in self._terms:
            self._terms[query] = analyse(query).terms.split()
        return self._terms[query]

    def _quoting(self, quote: str) -> list[int]:
        if len(quote) < _SHORTEST_QUOTE:  # "yes" and "ok" would take most of the log with them
            return self._reads.get(quote, [])
        if not self._words.issuperset(quote.split()[1:-1]) or quote not in self._all:
            return []
        return [n for query, reads in self._reads.items() if quote in query for n in reads]


def _delete(connection: Connection, reads: Sequence[int]) -> None:
    connection.execute("DELETE FROM read_result WHERE read IN (SELECT value FROM json_each(?))", (as_json(reads),))
    connection.execute("DELETE FROM read WHERE n IN (SELECT value FROM json_each(?))", (as_json(reads),))
