"""The query's terms against the keyword index: BM25, and exact paths and keywords."""

import math

import numpy as np

from remory.search.corpus import Corpus
from remory.search.query import Query
from remory.search.selection import Mask
from remory.search.vector_table import Floats, Slots
from remory.store import keywords
from remory.store.database import Connection, column

_K1, _B = 0.9, 0.75
_LITERAL_SCAN = 20_000


def inverse_frequency(holders: int, memories: int) -> float:
    return math.log(1 + (max(memories - holders, 0) + 0.5) / (holders + 0.5))


class Matches:
    """Every memory's BM25 score for a query, and whether it has all its words or matches it exactly."""

    def __init__(self, corpus: Corpus, query: Query, searchable: Mask) -> None:
        self.corpus, index, connection = corpus, corpus.index, corpus.connection
        self._postings: list[tuple[Slots, Floats]] = []
        self.holders: list[int] = []
        self.bm25: Floats = np.zeros(index.size, np.float32)
        self.named: Mask = np.zeros(index.size, bool)
        held = np.zeros(index.size, np.uint8)
        weights = []
        for term in query.terms:
            slots, counts = corpus.postings(term.text)
            self.holders.append(len(slots))
            weights.append(term.weight * inverse_frequency(len(slots), corpus.count))
            kept = searchable[slots]
            slots, counts = slots[kept], counts[kept]
            damping = _K1 * (1 - _B + _B / corpus.mean_length * index.columns.length[slots])
            saturation = (counts * (_K1 + 1) / (counts + damping)).astype(np.float32)
            self._postings.append((slots, saturation))
            self.bm25[slots] += weights[-1] * saturation
            if term.is_name:
                self.named[slots] = True
            elif not term.optional:
                held[slots] += 1
        self.weights: Floats = np.array(weights, np.float32)
        required = sum(not (term.is_name or term.optional) for term in query.terms)
        self.all_words: Mask = held == required if 0 < required < 256 else np.zeros(index.size, bool)
        if not query.phrase:
            literal = _literal_matches(connection, query.text)
            self.all_words[literal] = searchable[literal]
        # The floor keeps a weak best match weak.
        self.best = max(float(self.bm25.max()), inverse_frequency(0, corpus.count))
        self.exact = {slot: share for slot, share in _exact(connection, query).items() if searchable[slot]}

    def table(self, slots: Slots) -> Floats:
        """Returns how fully each of these memories holds each term, with a row for each term."""
        table = np.zeros((len(self._postings), len(slots)), np.float32)
        for row, (holders, saturation) in zip(table, self._postings, strict=True):
            if len(holders):
                places = np.searchsorted(holders, slots).clip(max=len(holders) - 1)
                row[:] = saturation[places] * (holders[places] == slots)
        return table


def _literal_matches(connection: Connection, punctuation: str) -> Slots:
    """Returns the recent memories that hold this punctuation, which makes no term and so is not indexed."""
    sql = "SELECT n FROM memory WHERE n > (SELECT max(n) FROM memory) - ? AND instr(text, ?)"
    return np.array(column(connection, sql, _LITERAL_SCAN, punctuation), np.intp)


def _exact(connection: Connection, query: Query) -> dict[int, float]:
    """Scores memories: 1 where the query is the path or one of the keywords, and a half where it holds one."""
    found: dict[int, float] = {}
    spaced = f" {' '.join(query.phrase)} "
    for phrase, slot in keywords.phrases_starting(connection, set(query.phrase)):
        if f" {' '.join(phrase)} " in spaced:
            found[slot] = max(found.get(slot, 0), 1 if len(phrase) == len(query.phrase) else 0.5)
    return found
