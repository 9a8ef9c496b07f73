"""Finding the sections that are most like one, by the rare words that they share."""

import math
import sys
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import Any, TypeVar

from remory.store import keywords
from remory.store.database import Connection, column, scalar
from remory.store.records import MemoryRecord, as_json
from remory.text.terms import analyse
from remory.text.words import STOP_TERMS

Key = TypeVar("Key", int, str)

_RARE_WORDS = 12
_RARE_IN_AT_MOST = 50
_COMPARED = 6
_COMPARED_CHARACTERS = 4000
_MIN_SIMILARITY = 0.3
_LEAST_SHARED_WORDS = 3
_MOST_KEPT = 1_000_000
"""Terms of sections, and sections of terms."""


class SimilarSections:
    """Keeps what it has read of the index, so make one for each pass over the marked sections."""

    def __init__(self) -> None:
        self._terms: dict[int, tuple[str, ...]] = {}
        self._total_weights: dict[int, float] = {}
        self._counts: dict[str, int] = {}
        self._weights: dict[str, float] = {}
        self._holders: dict[str, tuple[int, ...]] = {}
        self._kept = 0

    def find(self, connection: Connection, sections: list[tuple[MemoryRecord, int]]) -> dict[int, dict[int, float]]:
        """Returns, for each section and its file, how alike some sections of other files are.

        Only the few that share its rarest words are compared.
        """
        if self._kept > _MOST_KEPT:
            self._kept = 0
            for kept in (self._terms, self._total_weights, self._counts, self._weights, self._holders):
                kept.clear()
        self._read(connection, [memory.n for memory, _ in sections])
        rare = {memory.n: self._rarest(memory.n) for memory, _ in sections}
        for term, holders in keywords.holders(connection, _missing(rare.values(), self._holders)).items():
            self._holders[term] = tuple(holders.tolist())
            self._kept += 10 + len(holders)
        likely = {memory.n: self._likely(connection, memory, file, rare[memory.n]) for memory, file in sections}
        self._read(connection, chain.from_iterable(likely.values()))
        return {n: self._similarities(n, others) for n, others in likely.items()}

    def _read(self, connection: Connection, numbers: Iterable[int]) -> None:
        sql = f"SELECT n, substr(text, 1, {_COMPARED_CHARACTERS}) FROM json_each(?) CROSS JOIN memory ON n = value"
        texts = connection.execute(sql, (as_json(_missing([numbers], self._terms)),)).fetchall()
        new = {n: tuple(map(sys.intern, set(analyse(text).terms.split()) - STOP_TERMS)) for n, text in texts}
        unknown = _missing(new.values(), self._counts)
        counts = dict.fromkeys(unknown, 0) | keywords.frequencies(connection, unknown)
        # Counted as in a vault of some size, or in a small one the words that two notes share would seem common.
        size = max(scalar(connection, "SELECT max(n) FROM memory") or 0, 1000)
        self._counts |= counts
        self._weights |= {term: math.log(1 + size / count) ** 2 if count else 0 for term, count in counts.items()}
        self._terms |= new
        self._total_weights |= {n: self._weight(terms) for n, terms in new.items()}
        self._kept += 10 * len(counts) + sum(map(len, new.values()))

    def _weight(self, terms: Iterable[str]) -> float:
        return sum(map(self._weights.__getitem__, terms))

    def _rarest(self, n: int) -> list[str]:
        counted = zip(map(self._counts.__getitem__, self._terms[n]), self._terms[n], strict=True)
        return [term for _, term in sorted(each for each in counted if 2 <= each[0] <= _RARE_IN_AT_MOST)[:_RARE_WORDS]]

    def _likely(self, connection: Connection, memory: MemoryRecord, file: int, rare: list[str]) -> list[int]:
        votes = Counter(chain.from_iterable(map(self._holders.__getitem__, rare)))
        if not (others := [n for n, shared in votes.most_common() if shared > 1 and n != memory.n]):
            return []
        sql = (
            "SELECT memory FROM json_each(?) CROSS JOIN note_section ON memory = value CROSS JOIN memory ON n = memory "
            "WHERE status = 'active' AND scope = ? AND file != ? ORDER BY key LIMIT ?"
        )
        return column(connection, sql, as_json(others), memory.scope, file, _COMPARED)

    def _similarities(self, n: int, others: list[int]) -> dict[int, float]:
        own, found = set(self._terms[n] if others else ()), {}
        for other in others:
            if len(shared := own.intersection(self._terms[other])) >= _LEAST_SHARED_WORDS:
                found[other] = self._weight(shared) / math.sqrt(
                    self._total_weights[n] * self._total_weights[other] or 1
                )
        return {other: similarity for other, similarity in found.items() if similarity >= _MIN_SIMILARITY}


def _missing(groups: Iterable[Iterable[Key]], known: dict[Key, Any]) -> list[Key]:
    return sorted(set(chain.from_iterable(groups)).difference(known))
