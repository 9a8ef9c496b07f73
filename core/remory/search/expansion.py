"""Memories that share a top hit's rarest words: the other half of a question that needs two facts."""

from functools import lru_cache
from itertools import accumulate

import numpy as np

from remory.search.corpus import Corpus
from remory.search.matches import inverse_frequency
from remory.search.query import Query
from remory.search.vector_table import Floats, Slots
from remory.text.patterns import regex
from remory.text.terms import UNSPACED, analyse, phrase_of
from remory.text.words import STOP_TERMS

SEEDS = 5
_RARE_WORDS = 5
_RAREST_OF = 500  # a term in more memories than this ties nothing together
_READ_CHARACTERS = 3000
_CLOSE = 0.5
_UNSPACED = regex(f"[{UNSPACED}]")


@lru_cache(maxsize=1)
def _common_terms(speakers: tuple[str, ...]) -> frozenset[str]:
    return STOP_TERMS.union(phrase_of(" ".join(speakers)))


class SharedTerms:
    """The share of each top hit's (seed's) rarest terms that other memories have.

    One word counts for a half at most, even if the seed has no other.
    """

    def __init__(self, corpus: Corpus, seeds: Slots, query: Query, speakers: tuple[str, ...]) -> None:
        ignored = _common_terms(speakers) | {term.text for term in query.terms}
        rare = [_rarest_terms(corpus, seed, ignored) for seed in seeds.tolist()]
        holders = corpus.holders(set().union(*rare))
        self._related: Slots = np.unique(np.concatenate([seeds, *holders.values()]))
        self._shares = np.zeros((len(seeds), len(self._related)), np.float32)
        for row, seed, terms in zip(self._shares, seeds, rare, strict=True):
            worths = [inverse_frequency(len(holders[term]), corpus.count) for term in terms]
            for term, worth in zip(terms, worths, strict=True):
                row[self._related.searchsorted(holders[term])] += worth / max(sum(worths), 2 * max(worths))
            row[self._related.searchsorted(seed)] = 0

    def closest(self, most: int) -> Slots:
        """Returns up to `most` memories that have at least half of some seed's rarest terms."""
        shares = self._shares.max(axis=0)
        best = np.argsort(shares, kind="stable")[-most:]
        close: Slots = self._related[best[shares[best] >= _CLOSE]]
        return close

    def of(self, slots: Slots) -> Floats:
        """Returns the shares of these memories, with a row for each seed."""
        places = self._related.searchsorted(slots).clip(max=len(self._related) - 1)
        shares: Floats = self._shares[:, places] * (self._related[places] == slots)
        return shares


def _rarest_terms(corpus: Corpus, seed: int, ignored: frozenset[str]) -> list[str]:
    sql = (
        "SELECT n, substr(text, 1, ?1) FROM memory WHERE n = ?2 UNION ALL "
        "SELECT n, substr(text, 1, ?1) FROM lifted CROSS JOIN memory ON n = fact WHERE message = ?2"
    )
    texts = {n: analyse(text) for n, text in corpus.connection.execute(sql, (_READ_CHARACTERS, seed)).fetchall()}
    others = corpus.other_frequencies(texts, set(texts[seed].terms.split()) - ignored, _RAREST_OF)
    rarest = sorted(others, key=lambda term: (others[term], term))[: 2 * _RARE_WORDS]
    # A Chinese word makes several terms.
    words = accumulate(0.5 if _UNSPACED.match(term) else 1 for term in rarest)
    return [term for term, count in zip(rarest, words, strict=True) if count <= _RARE_WORDS]
