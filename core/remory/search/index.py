"""What ranking needs to know of every memory, as arrays in RAM. A memory's slot is its row number.

The index follows the journal, so it never needs telling about a change. Slot 0 stands for "no memory".
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from remory.search.vector_table import Floats, Slots, VectorTable, grown_to
from remory.store import vectors
from remory.store.database import Connection, Database, column, scalar
from remory.store.extracted_facts import UNSURE_NOTE
from remory.store.origins import OWNERS_WORDS
from remory.store.records import as_json

ABSENT, ACTIVE, SUPERSEDED, ARCHIVED = range(4)
NEVER = 1 << 62
_ROWS_AT_ONCE = 2000
_MOST_COMPARED = 4  # comparing with so few codes is faster than looking each slot up

_Integers = NDArray[np.integer[Any]]
_Flags = NDArray[np.bool_]


@dataclass
class Columns:
    """An array for each property of the memories, indexed by slot."""

    status: _Integers
    time: _Integers
    known: _Integers  # the earlier of when it happened and when it was stored
    updated: _Integers
    expires: _Integers
    retired: _Integers
    successor: _Integers
    importance: Floats
    confidence: Floats
    priority: _Integers
    occurrences: _Integers
    by_assistant: _Flags
    by_owner: _Flags
    unsure: _Flags
    labelled: _Flags  # it has a topic or tags
    length: Floats
    mentions_time: _Flags
    asks: _Flags
    kind: _Integers
    scope: _Integers
    speaker: _Integers
    source: _Integers
    conversation: _Integers
    previous: _Integers
    next: _Integers


# Each column that is read from the vault: its SQL and its type.
_NUMBERS = {
    "status": (
        f"CASE status WHEN 'active' THEN {ACTIVE} WHEN 'superseded' THEN {SUPERSEDED} ELSE {ARCHIVED} END",
        "i1",
    ),
    "time": ("time", "i8"),
    "known": ("min(time, created)", "i8"),
    "updated": ("updated", "i8"),
    "expires": (f"coalesce(expires, {NEVER})", "i8"),
    "retired": (f"coalesce(retired, {NEVER})", "i8"),
    "successor": ("coalesce(successor, 0)", "i4"),
    "importance": ("importance", "f4"),
    "confidence": ("confidence", "f4"),
    "priority": ("priority", "i1"),
    "occurrences": ("min(occurrences, 30000)", "i2"),
    "by_owner": (OWNERS_WORDS, "?"),
    "unsure": (UNSURE_NOTE, "?"),
    "labelled": ("coalesce(topic, tags) NOT NULL", "?"),
    "by_assistant": ("lower(role) IS 'assistant'", "?"),
    "length": ("length", "f4"),
    "mentions_time": ("mentions_time", "?"),
    "asks": ("asks", "?"),
}
_NAMES = {
    "kind": "kind",
    "scope": "scope",
    "speaker": "speaker",
    "source": "source",
    "conversation": "source || char(0) || conversation",
}
_SELECT = (
    f"SELECT n, {', '.join([*(sql for sql, _ in _NUMBERS.values()), *_NAMES.values()])} "
    "FROM memory CROSS JOIN trait ON trait.memory = n"
)


class _Codes(dict[str | None, int]):
    """Numbers names as they come. None is 0."""

    def __init__(self) -> None:
        super().__init__({None: 0})

    def __missing__(self, name: str) -> int:
        self[name] = len(self)
        return self[name]


class Index:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._storage = {
            field.name: np.zeros(1, _NUMBERS[field.name][1] if field.name in _NUMBERS else "i4")
            for field in fields(Columns)
        }
        self._journal_seen: int | None = None
        self._vector_seen = 0
        self.size = 1
        self.columns = Columns(**self._storage)
        """A new object whenever memories have changed."""
        self.codes = {name: _Codes() for name in _NAMES}
        self.vectors = VectorTable()
        self.space = vectors.Space()
        self.count = 0
        self.mean_length = 1.0

    @contextmanager
    def current(self) -> Iterator[Connection]:
        """Brings the index up to date, and holds it in step with the snapshot that it yields."""
        with self._lock, self._database.read() as connection:
            for _ in self._steps(connection):
                pass
            yield connection

    def catch_up(self, stop: threading.Event) -> None:
        """Loads what has changed, unless `stop` is set meanwhile because the vault is closing."""
        with self._lock, self._database.read() as connection:
            for _ in self._steps(connection):
                if stop.is_set():
                    return

    def invalidate(self) -> None:
        """Has everything loaded again at the next use, for when derived data has changed without the journal."""
        with self._lock:
            self._journal_seen, self.vectors, self._vector_seen = None, VectorTable(), 0

    def _steps(self, connection: Connection) -> Iterator[None]:
        """Loads changes, yielding after each part. If it is left early, the next call starts that part again."""
        latest = scalar(connection, "SELECT coalesce(max(n), 0) FROM journal")
        if latest != self._journal_seen:
            yield from self._load_memories(connection)
            self._journal_seen = latest
        if (space := vectors.space(connection)).number != self.space.number:
            self.vectors, self._vector_seen = VectorTable(), 0
        self.space = space
        self.vectors.reserve(self.size)
        sql = "SELECT n, memory, length(spans), data FROM vector WHERE n > ? ORDER BY n LIMIT ?"
        while stored := connection.execute(sql, (self._vector_seen, _ROWS_AT_ONCE)).fetchall():
            self.vectors.add(stored, expected=2 * self.size)
            self._vector_seen = stored[-1][0]
            yield

    def _load_memories(self, connection: Connection) -> Iterator[None]:
        self._resize(1 + (scalar(connection, "SELECT seq FROM sqlite_sequence WHERE name = 'memory'") or 0))
        if self._journal_seen is None:
            changed = np.arange(self.size)
            cursor = connection.execute(_SELECT)
        else:
            sql = "SELECT DISTINCT subject FROM journal WHERE n > ? AND +entity = 'memory'"
            changed = np.array(column(connection, sql, self._journal_seen), np.intp)
            self._drop_outdated_vectors(connection, changed)
            cursor = connection.execute(
                f"{_SELECT} WHERE n IN (SELECT value FROM json_each(?))", (as_json(changed.tolist()),)
            )
        self.columns.status[changed] = self.columns.length[changed] = 0
        try:
            while rows := cursor.fetchmany(_ROWS_AT_ONCE):
                self._store(rows)
                yield
        finally:
            cursor.close()
        self._link_turns(self.columns.conversation[changed])
        self.count = int(np.count_nonzero(self.columns.status))
        self.mean_length = max(float(self.columns.length.sum()) / max(self.count, 1), 1.0)

    def _drop_outdated_vectors(self, connection: Connection, changed: Slots) -> None:
        self.vectors.reserve(self.size)
        sql = "SELECT coalesce(n, 0) FROM json_each(?) LEFT JOIN vector ON memory = value ORDER BY key"
        self.vectors.remove_outdated(changed, np.array(column(connection, sql, as_json(changed.tolist())), np.int64))

    def _resize(self, size: int) -> None:
        self.size = size
        self._storage = {name: grown_to(array, size) for name, array in self._storage.items()}
        self.columns = Columns(**{name: array[:size] for name, array in self._storage.items()})

    def _store(self, rows: Sequence[Sequence[Any]]) -> None:
        numbers, *values = zip(*rows, strict=True)
        slots = np.array(numbers)
        for name, each in zip((*_NUMBERS, *_NAMES), values, strict=True):
            self._storage[name][slots] = list(map(self.codes[name].__getitem__, each)) if name in _NAMES else each

    def _link_turns(self, conversations: _Integers) -> None:
        """Chain the active turns of these conversations, in the order in which they were said."""
        columns = self.columns
        touched = np.zeros(len(self.codes["conversation"]), bool)
        touched[conversations] = True
        touched[0] = False
        if not touched.any():
            return
        turns = np.flatnonzero(touched[columns.conversation])
        columns.previous[turns] = columns.next[turns] = 0
        turns = turns[columns.status[turns] == ACTIVE]
        turns = turns[np.lexsort((turns, columns.time[turns], columns.conversation[turns]))]
        follows = columns.conversation[turns[1:]] == columns.conversation[turns[:-1]]
        columns.previous[turns[1:][follows]] = turns[:-1][follows]
        columns.next[turns[:-1][follows]] = turns[1:][follows]

    def among(self, name: str, values: Sequence[str | None]) -> _Flags:
        """Which slots have one of these kinds, scopes or the like."""
        codes, own = self.codes[name], getattr(self.columns, name)
        wanted = np.zeros(len(codes), bool)
        wanted[[codes[value] for value in values if value in codes]] = True
        is_most = 2 * np.count_nonzero(wanted) > len(wanted)
        if len(fewer := np.flatnonzero(wanted != is_most)) > _MOST_COMPARED:
            return cast(_Flags, wanted.take(own))
        found = np.full(len(own), is_most)
        for code in fewer.tolist():
            found ^= own == code
        return found

    def labelled(self) -> str:
        """Returns, as JSON, the numbers of the memories with a topic or tags. SQL would read every row for them."""
        with self.current():
            return as_json(np.flatnonzero(self.columns.labelled).tolist())

    def tally(self, name: str, among: _Flags) -> dict[str, int]:
        """Counts these memories by their kind, scope or the like, the commonest first."""
        counts = np.bincount(getattr(self.columns, name)[among], minlength=len(self.codes[name])).tolist()
        found = [(value, counts[code]) for value, code in self.codes[name].items() if value and counts[code]]
        return dict(sorted(found, key=lambda each: (-each[1], each[0])))

    def live(self, now: int) -> _Flags:
        found: _Flags = (self.columns.status == ACTIVE) & (self.columns.expires > now)
        return found
