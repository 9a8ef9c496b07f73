"""What a search knows of the memories as a whole: how many hold a word, who speaks, how long they are.

For an agent, only those in its reach count. Otherwise its scores and its corrected typos would tell it which words
the others hold.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from remory.search.index import Index
from remory.search.vector_table import Floats, Slots
from remory.store import keywords
from remory.store.database import Connection, scalar
from remory.store.records import as_json
from remory.text.terms import Analysis, count_words, stem

_READ_FOR_A_SPELLING = 200
_CENTRE_SAMPLE = 2000
_EARLY_MEMORIES = 5000  # often everyone has spoken in these
_COMMON_ANYWHERE = 5000  # reading the postings of every such word of a text would take too long


class Corpus:
    def __init__(self, index: Index, connection: Connection) -> None:
        self.index, self.connection = index, connection
        self.count, self.mean_length = index.count, index.mean_length
        self.centre_sample: Slots | None = None
        """The memories whose vectors make the centre, if not all."""

    def speakers(self) -> Iterable[str]:
        return filter(None, self.index.codes["speaker"])

    def postings(self, term: str) -> tuple[Slots, Floats]:
        return keywords.postings(self.connection, term)

    def holders(self, terms: Iterable[str]) -> dict[str, Slots]:
        return keywords.holders(self.connection, terms)

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        return keywords.frequencies(self.connection, terms)

    def visible_words(self, words: dict[str, int]) -> dict[str, int]:
        """Keeps those of the vocabulary's words that this corpus holds, each with its count here."""
        return words

    def other_frequencies(self, texts: dict[int, Analysis], terms: set[str], most: int) -> dict[str, int]:
        """Returns for each term about how many memories hold it besides these, if 1 to `most`."""
        own = count_words(texts.values())
        counted = keywords.frequencies(self.connection, terms)
        return {term: count - own[term] for term, count in counted.items() if 0 < count - own[term] <= most}


class LimitedCorpus(Corpus):
    """The statistics of the memories in one caller's reach."""

    def __init__(self, index: Index, connection: Connection, visible: NDArray[np.bool_]) -> None:
        super().__init__(index, connection)
        self._visible = visible
        self._postings: dict[str, tuple[Slots, Floats]] = {}
        self._holders: dict[str, Slots] = {}
        self._slots = np.flatnonzero(self._visible)
        self.count = len(self._slots)
        self.mean_length = max(float(index.columns.length.take(self._slots).sum()) / max(self.count, 1), 1.0)
        self.centre_sample = self._slots[:: self.count // _CENTRE_SAMPLE + 1]

    def speakers(self) -> Iterable[str]:
        return self._speakers

    @cached_property
    def _speakers(self) -> list[str]:
        """Those in reach, in the order in which they first spoke."""
        if len(names := list(self.index.codes["speaker"])) == 1:
            return []
        firsts = np.full(len(names), self.index.size)
        for slots in np.split(self._slots, [_EARLY_MEMORIES]):
            if firsts[1:].max() == self.index.size:
                np.minimum.at(firsts, self.index.columns.speaker.take(slots), slots)
        return [name for code in np.argsort(firsts) if firsts[code] < self.index.size and (name := names[code])]

    def postings(self, term: str) -> tuple[Slots, Floats]:
        if term not in self._postings:
            slots, counts = super().postings(term)
            self._postings[term] = slots[self._visible[slots]], counts[self._visible[slots]]
        return self._postings[term]

    def holders(self, terms: Iterable[str]) -> dict[str, Slots]:
        wanted = list(terms)
        for term, slots in super().holders(term for term in wanted if term not in self._holders).items():
            self._holders[term] = slots[self._visible[slots]]
        return {term: self._holders[term] for term in wanted}

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        counts = {term: len(self.postings(term)[0]) for term in super().frequencies(terms)}
        return {term: count for term, count in counts.items() if count}

    def visible_words(self, words: dict[str, int]) -> dict[str, int]:
        counts = {word: len(self.postings(word)[0]) or self._count_spelling(word) for word in words}
        return {word: count for word, count in counts.items() if count}

    def other_frequencies(self, texts: dict[int, Analysis], terms: set[str], most: int) -> dict[str, int]:
        # A term that is commoner than this stays too common without the memories that are out of reach.
        bound = min(most + self.index.count - self.count, _COMMON_ANYWHERE)
        holders = self.holders(super().other_frequencies(texts, terms, bound))
        own = Counter(term for n, text in texts.items() if self._visible[n] for term in set(text.terms.split()))
        return {term: len(slots) - own[term] for term, slots in holders.items() if 0 < len(slots) - own[term] <= most}

    def _count_spelling(self, word: str) -> int:
        """Counts the recent memories that spell a word so. Only its stem has postings."""
        holders = self.postings(stem(word))[0][-_READ_FOR_A_SPELLING:]
        sql = "SELECT count(*) FROM json_each(?) CROSS JOIN memory ON n = value WHERE instr(lower(text), ?)"
        return int(scalar(self.connection, sql, as_json(holders.tolist()), word))
