"""What is derived from the memories, against the memories."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from remory.operations.backup import Problem
from remory.phrase import Phrase
from remory.store import descriptions, indexes, vectors
from remory.store.database import Checkpoint, Connection, scalar
from remory.store.records import MemoryRecord
from remory.store.table import Table
from remory.store.vectors import SPAN_BYTES
from remory.store.withheld import HIDDEN
from remory.text.terms import Analysis, count_words

_WIDTH = f"length(data) * 1.0 / (length(spans) / {SPAN_BYTES})"
MALFORMED_VECTOR = (
    f"data = zeroblob(length(data)) OR typeof(data) != 'blob' "
    f"OR coalesce(length(data) % (length(spans) / {SPAN_BYTES}), 1) "
    f"OR {_WIDTH} != (SELECT {_WIDTH} FROM vector GROUP BY 1 ORDER BY count(*) DESC, 1 DESC LIMIT 1)"
)
LAST_NUMBER = (
    "max((SELECT coalesce(max(n), 0) FROM memory), "
    "(SELECT coalesce(max(subject), 0) FROM journal WHERE entity = 'memory' AND typeof(subject) = 'integer'))"
)
"""SQL for the highest number that a memory has had. The search index is sized by SQLite's note of it."""

_TOKEN = re.compile(rb'[^\x00-\x20"\x7f]+')  # as the index's tokenizer cuts them
_SUM_BITS = (1 << 64) - 1
_COUNTED_AT_ONCE = 200_000
_LACKING = {
    "has no entry among the search traits": "n NOT IN (SELECT memory FROM trait)",
    "has no vector, and none is being made": "n NOT IN (SELECT memory FROM vector) "
    f"AND NOT EXISTS (SELECT 1 FROM job WHERE job.memory = memory.n) AND NOT {HIDDEN}",
    "has a malformed vector": f"n IN (SELECT memory FROM vector WHERE {MALFORMED_VECTOR})",
}
_OUT_OF_ORDER = {
    "The keyword index was set to keep the words of erased memories.": (
        "NOT EXISTS (SELECT 1 FROM keyword_config WHERE k = 'secure-delete' AND v = 1)"
    ),
    "The count that numbers the memories is wrong.": (
        f"coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'memory'), 0) != {LAST_NUMBER}"
    ),
}


def index_problems(connection: Connection, tables: Iterable[Table], checkpoint: Checkpoint) -> Iterator[Problem]:
    yield from _keyword_problems(connection, checkpoint)
    for fault, condition in _LACKING.items():
        for (id,) in connection.execute(f"SELECT id FROM memory WHERE {condition}"):
            yield out_of_step(id, fault)
    reported = {table.name: table.memory_columns for table in tables if table.reports_strays}
    for table, columns in {"trait": ("memory",), **reported}.items():
        for name in columns:
            sql = f"SELECT DISTINCT {name} FROM {table} WHERE {name} NOT IN (SELECT n FROM memory)"
            for (n,) in connection.execute(sql):
                yield _stray(f"The table {table} has a row for the memory numbered {n}, which does not exist.")
    try:
        vectors.space(connection)
    except (TypeError, ValueError):
        yield Problem(check="indexes", kind="edited", message="The note of which model made the vectors was edited.")
    yield from (_stray(fault) for fault, sql in _OUT_OF_ORDER.items() if scalar(connection, f"SELECT {sql}"))


def out_of_step(id: object, fault: str) -> Problem:
    return Problem(
        check="indexes",
        kind="out_of_step",
        message=Phrase("The memory {id} {fault}.", id=id, fault=fault),
        memory_id=str(id),
    )


def _keyword_problems(connection: Connection, checkpoint: Checkpoint) -> Iterator[Problem]:
    """The index is in the order of terms and the texts are not, so each memory gets a sum of its terms' hashes."""
    count = scalar(connection, "SELECT count(*) FROM memory")
    # The place after the last memory takes the postings of those that do not exist.
    numbers, sums = np.full(count + 1, np.iinfo(np.int64).max), np.zeros(count + 1, np.uint64)
    words = _WordCounts()
    for place, (memory, analysis, traits) in enumerate(_analysed(connection)):
        checkpoint()
        numbers[place] = memory.n
        if analysis:
            sums[place] = sum(map(hash, _TOKEN.findall(analysis.terms.encode().lower()))) & _SUM_BITS
            words.add(analysis)
            if traits not in (indexes.traits_of(memory, analysis), (None, None, None)):
                yield out_of_step(memory.id, "has search traits that are not those of its text")
    first_stray = None
    for term, listed in connection.execute(
        "SELECT CAST(term AS BLOB), group_concat(doc) FROM keyword_instance GROUP BY term ORDER BY term"
    ):
        holders = np.fromstring(listed, dtype=np.int64, sep=",")
        places = np.searchsorted(numbers, holders)
        if (strays := numbers[places] != holders).any():
            first_stray, places[strays] = first_stray or holders[strays][0], count
        np.subtract.at(sums, places, np.uint64(hash(term) & _SUM_BITS))
    for place in np.flatnonzero(sums[:count]).tolist():
        id = scalar(connection, "SELECT id FROM memory WHERE n = ?", int(numbers[place]))
        yield out_of_step(id, "is not in the keyword index with the words that it has")
    if first_stray is not None:
        yield _stray(f"The keyword index has words of memories that do not exist, such as number {first_stray}.")
    if not sums.any() and not words.equal(connection.execute("SELECT word, CAST(memories AS INTEGER) FROM vocabulary")):
        yield _stray("The counts of words, which weigh a search and correct its spelling, are not the memories' own.")


def _analysed(connection: Connection) -> Iterator[tuple[MemoryRecord, Analysis | None, tuple[object, ...]]]:
    """Each memory with its stored traits. A row that Remory did not write may have no analysis."""
    columns = ", ".join(MemoryRecord._fields)
    sql = f"SELECT {columns}, length, mentions_time, asks FROM memory LEFT JOIN trait ON memory = n ORDER BY n"
    for row in connection.execute(sql):
        memory = MemoryRecord(*row[:-3])
        try:
            analysis = indexes.analysis_of(memory, descriptions.load_one(connection, memory.n))
        except (TypeError, ValueError, AttributeError):
            analysis = None
        yield memory, analysis, row[-3:]


class _WordCounts:
    """A sum over the words' hashes, so that the vocabulary need not fit in RAM."""

    def __init__(self) -> None:
        self._waiting: list[Analysis] = []
        self._characters = self._sum = 0

    def add(self, analysis: Analysis) -> None:
        self._waiting.append(analysis)
        self._characters += len(analysis.terms)
        if self._characters > _COUNTED_AT_ONCE:
            self._count()

    def equal(self, counts: Iterable[tuple[str, int]]) -> bool:
        self._count()
        return self._sum == _weighed(counts)

    def _count(self) -> None:
        self._sum += _weighed(count_words(self._waiting).items())
        self._waiting, self._characters = [], 0


def _weighed(counts: Iterable[tuple[str, int]]) -> int:
    return sum(hash(word) * count for word, count in counts)


def _stray(message: str) -> Problem:
    return Problem(check="indexes", kind="out_of_step", message=message)
