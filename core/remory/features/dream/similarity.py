"""Finding the memories that tell of the same thing, by stored vectors or, without them, by words."""

from collections.abc import Sequence

import numpy as np

from remory.errors import ModelError
from remory.features.dream.run import DreamRun
from remory.features.review.proposals import oldest_first
from remory.search.searcher import Searcher
from remory.search.selection import Filter, slots_within
from remory.store.reach import Reach
from remory.store.records import MemoryRecord, memories_by_number
from remory.store.vectors import first_vector
from remory.text.chunks import Vector
from remory.text.words import content_terms

_MOST_SIMILAR = 200
RELATED = 0.25
_LOOSE, _CLOSE, _VERY_CLOSE = 0.5, 0.6, 0.88
_SOME_WORDS, _MOST_WORDS = 0.3, 0.6


def shared_words(first: str, second: str) -> float:
    """Returns Dice's coefficient of two texts' terms.

    Numbers differ from one occasion to the next, and are left out.
    """
    ours, theirs = ({term for term in content_terms(text) if not term.isdigit()} for text in (first, second))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


class Similarity:
    def __init__(self, run: DreamRun) -> None:
        self._run = run
        self._vault = run.vault
        self._vectors: dict[int, Vector | None] = {}

    def vector(self, memory: MemoryRecord) -> Vector | None:
        """Returns the vector of the start of a memory's text, if it has one."""
        if memory.n not in self._vectors:
            with self._vault.database.read() as connection:
                self._vectors[memory.n] = first_vector(connection, memory.n)
        return self._vectors[memory.n]

    def rows(self, memories: Sequence[MemoryRecord]) -> Vector:
        """Returns a row for each memory: its vector, or zeros if it has none."""
        vectors = [self.vector(each) for each in memories]
        size = max((len(each) for each in vectors if each is not None), default=1)
        rows = [np.zeros(size, np.float32) if each is None else each for each in vectors]
        return np.array(rows).reshape(len(rows), size)

    def table(self, first: Sequence[MemoryRecord], second: Sequence[MemoryRecord]) -> Vector:
        """Returns the closeness of each of `first` to each of `second`. It is 0 or less for one without a vector."""
        rows = self.rows([*first, *second])
        return self._vault.index.space.likeness(rows[: len(first)] @ rows[len(first) :].T)

    def closeness(self, first: MemoryRecord, second: MemoryRecord) -> float | None:
        """The cosine, on a scale where unrelated texts get 0."""
        ours, theirs = self.vector(first), self.vector(second)
        if ours is None or theirs is None or len(ours) != len(theirs):
            return None
        return self._scaled(float(ours @ theirs))

    def relatedness(self, first: MemoryRecord, second: MemoryRecord) -> float:
        closeness = self.closeness(first, second)
        return shared_words(first.text, second.text) if closeness is None else closeness

    def are_alike(self, first: MemoryRecord, second: MemoryRecord, *, loosely: bool = False) -> bool:
        if (closeness := self.closeness(first, second)) is None:
            return shared_words(first.text, second.text) >= _MOST_WORDS
        if closeness >= _VERY_CLOSE:
            return True
        return closeness >= (_LOOSE if loosely else _CLOSE) and shared_words(first.text, second.text) >= _SOME_WORDS

    def bears_on(self, query: str, memory: MemoryRecord) -> bool:
        embedder, vector = self._vault.models.embedder, self.vector(memory)
        if embedder is None or vector is None:
            return False
        try:
            asked = embedder.embed_query(query)
        except ModelError:
            return False
        return len(asked) == len(vector) and self._scaled(float(asked @ vector)) >= RELATED

    def similar_to(self, memory: MemoryRecord, scopes: tuple[str, ...]) -> list[MemoryRecord]:
        """The live memories of these scopes that are loosely like it, itself among them, oldest first."""
        vector = self.vector(memory)
        near = self._near_in_words(memory, scopes) if vector is None else self._near(vector, scopes)
        alike = [other for other in near if other.n != memory.n and self.are_alike(memory, other, loosely=True)]
        return oldest_first((memory, *alike))

    def _scaled(self, cosine: float) -> float:
        return self._vault.index.space.likeness(cosine)

    def _near(self, vector: Vector, scopes: tuple[str, ...]) -> list[MemoryRecord]:
        index = self._vault.index
        with index.current() as connection:
            if not index.vectors.fits(vector):
                return []
            eligible = index.live(self._run.now) & index.columns.by_owner
            eligible &= slots_within(index, connection, Reach(scopes, is_agents=True))
            if len(slots := np.flatnonzero(eligible)) > _MOST_SIMILAR:
                rough = index.vectors.centred_similarities(vector, eligible)[slots]
                slots = slots[np.argpartition(-rough, _MOST_SIMILAR)[:_MOST_SIMILAR]]
            cosines = index.vectors.cosines(vector, slots).tolist()
            close = [
                slot for slot, cosine in zip(slots.tolist(), cosines, strict=True) if self._scaled(cosine) >= _LOOSE
            ]
            return list(memories_by_number(connection, close).values())

    def _near_in_words(self, memory: MemoryRecord, scopes: tuple[str, ...]) -> list[MemoryRecord]:
        searcher = Searcher(self._vault.index, self._vault.models, self._run.settings, self._run.now)
        return [found.memory for found in searcher.search(memory.text, Filter(scopes=scopes), _MOST_SIMILAR).found]
