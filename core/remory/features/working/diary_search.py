"""Searching a diary. Its words and vectors are in no index, where another agent's search could meet them."""

import math
import time
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from remory.errors import ModelError
from remory.models.base import Embedder
from remory.store import vectors
from remory.text.chunks import Vector
from remory.text.terms import analyse
from remory.text.words import content_terms
from remory.vault.services import Service
from remory.vault.vault import Vault

_NEAR = 0.25  # of the way from unrelated texts to equal ones
_EMBEDDED_CHARACTERS = 2000
_AT_ONCE = 8
_PATIENCE_SECONDS = 2


class Entry(NamedTuple):
    topic: str
    text: str


class DiarySearch(Service):
    """An entry is embedded when it is first searched, and its vectors stay in RAM."""

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self._embedded: tuple[Embedder | None, dict[int, Vector]] = None, {}

    def drop_vectors(self) -> None:
        self._embedded = None, {}

    def search(self, query: str, entries: Mapping[int, Entry]) -> tuple[list[int], str | None]:
        """The entries that hold a word of the query or are near it in meaning, best first, and a notice."""
        scores = _by_words(query, entries)
        try:
            likeness, notice = self._by_meaning(query, entries)
        except ModelError as error:
            likeness, notice = {}, f"Searched by keywords alone. {error}"
        found = [n for n in entries if n in scores or likeness.get(n, 0) >= _NEAR]
        return sorted(found, key=lambda n: -scores.get(n, 0) - likeness.get(n, 0)), notice

    def _by_meaning(self, query: str, entries: Mapping[int, Entry]) -> tuple[dict[int, float], str | None]:
        if self.vault.embedding.embedder is None:
            self.vault.look_for_models()
        if (embedder := self.vault.embedding.embedder) is None or not entries:
            return {}, None
        asked = embedder.embed_query(query)
        known = self._embed(embedder, entries, len(asked))
        with self.vault.database.read() as connection:
            space = vectors.space(connection)
        likeness = {n: max(space.likeness(float((known[n] @ asked).max())), 0) for n in entries if n in known}
        left = len(entries) - len(likeness)
        return likeness, f"Older entries ({left:,}) were searched by keywords alone, so far." if left else None

    def _embed(self, embedder: Embedder, entries: Mapping[int, Entry], dimension: int) -> dict[int, Vector]:
        """In the order given, for as long as a search can wait. The next search goes on from there."""
        made_by, known = self._embedded
        # An endpoint can come to serve another model under the same name.
        if made_by is not embedder or any(known[n].shape[1] != dimension for n in entries if n in known):
            self._embedded = _, known = embedder, {}
        missing = [n for n in entries if n not in known]
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for start in range(0, len(missing), _AT_ONCE):
            some = missing[start : start + _AT_ONCE]
            texts = [entries[n].text.strip()[:_EMBEDDED_CHARACTERS] for n in some]
            for n, chunks in zip(some, embedder.embed_texts(texts), strict=True):
                known[n] = np.stack([chunk.vector for chunk in chunks])
            if time.monotonic() >= deadline:
                break
        return known


def _by_words(query: str, entries: Mapping[int, Entry]) -> dict[int, float]:
    """The share of the query that an entry holds, in which rare words count for more."""
    asked = set(content_terms(query)) or set(analyse(query).terms.split())
    held = {n: asked.intersection(analyse(" ".join(entry)).terms.split()) for n, entry in entries.items()}
    holders = Counter(term for terms in held.values() for term in terms)
    worth = {term: math.log(1 + len(held) / max(holders[term], 1)) for term in asked}
    whole = math.fsum(worth.values())
    return {n: math.fsum(worth[term] for term in terms) / whole for n, terms in held.items() if terms}
